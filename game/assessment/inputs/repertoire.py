"""Inputs made only of moves that a faulty program can make.

Most programs in a class can make the same ones, so what each search finds is remembered.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from game.assessment.inputs.contacts import Way, contacts, drops_like
from game.assessment.inputs.fillings import Filling
from game.assessment.inputs.piles import meeting_piles
from game.engine.rules import Game, Move
from game.engine.searching import DropTest, Searcher

_ATTEMPTS = 3  # Each filling is searched for so many times.
_PILES = 3


class Repertoire(NamedTuple):
    game: Game
    moves: tuple[Move, ...]
    # If only some pairs fall right, they are these.
    right_pairs: tuple[tuple[Move, ...], ...] | None = None


@lru_cache(16)
def pairs_of(game: Game, moves: tuple[Move, ...]) -> dict[Way, tuple[Move, ...]]:
    """Return a pair of these moves for each way in which one piece can meet another."""
    return {way: tuple(pair) for way, pair in contacts(Searcher(game, 0, moves)).items()}


@lru_cache(16)
def reliable_drops(repertoire: Repertoire) -> DropTest | None:
    """Return a test for the drops that the program should get right, or None for all."""
    game, _, pairs = repertoire
    return None if pairs is None else drops_like(game.grid, pairs)


def files_filling(repertoire: Repertoire, filling: Filling) -> Iterator[Sequence[Move]]:
    """Yield a few files that make this filling. Each is searched for only when it is wanted."""
    unnamed = filling._replace(name="", rows=tuple(filling.rows))
    return filter(None, (_found(repertoire, unnamed, seed) for seed in range(_ATTEMPTS)))


@lru_cache(32)
def long_game(repertoire: Repertoire, length: int, seed: int) -> Sequence[Move]:
    return Searcher(repertoire.game, seed, repertoire.moves).long_game(length)


@lru_cache(1_024)
def _found(repertoire: Repertoire, filling: Filling, seed: int) -> Sequence[Move] | None:
    searcher = Searcher(repertoire.game, seed, repertoire.moves, reliable_drops(repertoire))
    return filling.find(searcher, 1)


@lru_cache(16)
def piles_of(repertoire: Repertoire) -> list[list[Move]]:
    return list(islice(meeting_piles(Searcher(repertoire.game, 0), repertoire.moves), _PILES))
