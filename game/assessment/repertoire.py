"""Inputs made only of moves that a faulty program can make.

Most programs in a class can make the same ones, so what each search finds is remembered.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from game.assessment.contacts import Way, contacts, drops_like
from game.assessment.probes import Filling
from game.engine.rules import Game, Move
from game.engine.searching import DropTest, Searcher

Moves = tuple[Move, ...]

_ATTEMPTS = 3  # for each filling


class Repertoire(NamedTuple):
    game: Game
    moves: Moves
    right_pairs: tuple[Moves, ...] | None = None  # those that fall right, if some do not


@lru_cache(16)
def pairs_of(game: Game, moves: Moves, bases: Moves) -> Mapping[Way, Moves]:
    """One of the moves on one of the bases, for each way in which they can meet."""
    searcher = Searcher(game, 0, moves, bases=bases)
    return {way: tuple(pair) for way, pair in contacts(searcher).items()}


@lru_cache(16)
def reliable_drops(repertoire: Repertoire) -> DropTest | None:
    """Tells the drops that the program should get right. None if that is all of them."""
    game, _, pairs = repertoire
    return None if pairs is None else drops_like(game.grid, pairs)


def files_filling(repertoire: Repertoire, filling: Filling, seed: int) -> Iterator[Sequence[Move]]:
    """A few files that make this filling, each searched for only when it is wanted."""
    unnamed = filling._replace(name="", rows=tuple(filling.rows))
    seeds = range(seed * _ATTEMPTS, (seed + 1) * _ATTEMPTS)
    return filter(None, (_found(repertoire, unnamed, each) for each in seeds))


@lru_cache(32)
def long_game(repertoire: Repertoire, length: int, seed: int) -> Sequence[Move]:
    return Searcher(repertoire.game, seed, repertoire.moves).long_game(length)


@lru_cache(1_024)
def _found(repertoire: Repertoire, filling: Filling, seed: int) -> Sequence[Move] | None:
    searcher = Searcher(repertoire.game, seed, repertoire.moves, reliable_drops(repertoire))
    return filling.find(searcher, 1)
