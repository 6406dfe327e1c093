"""The shortest moves file that shows a given mistake."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import tee

from game.diagnosis.behaviour import EdgeReachedError, would_print
from game.diagnosis.explaining import Explanation, Suspect
from game.diagnosis.shrinking import shrink
from game.engine.rules import Game, Move, make_move
from game.engine.searching import Searcher
from game.replay.playback import right_wells

_SINGLE_MOVES = 200
_RANDOM_FILES = 150
_FILLINGS = ([0], [1], [2], [0, 1], [1, 2])
_ATTEMPTS = 4


class Exposer:
    def __init__(self, game: Game, seed: int = 0) -> None:
        self._game = game
        # Made only as far as needed, and then kept for the next mistake.
        self._candidates, _ = tee(_candidates(game, seed))

    def smallest_file(self, suspect: Suspect) -> list[Move]:
        """Empty if none is found. No piece reaches an edge, so the mistake alone shows."""
        game, behaviour = self._game, Explanation((suspect,)).behaviour

        def shows(moves: list[Move]) -> bool:
            with suppress(EdgeReachedError):
                return not would_print(game, moves, behaviour, right_wells(game, moves))
            return False

        for moves in copy(self._candidates):
            if shows(moves):
                return shrink(game, moves, shows)
        return []


def _candidates(game: Game, seed: int) -> Iterator[list[Move]]:
    """Files that are likely to show one mistake or another, shortest first."""
    searcher = Searcher(game, seed)
    moves = searcher.every_move
    singles = moves[:: 1 + len(moves) // _SINGLE_MOVES]
    yield from ([move] for move in singles)
    if game.notation.counts_turns:
        yield [moves[0]._replace(text=moves[0].text.lower())]
        for piece, turns, column, *_ in singles:
            yield [make_move(game, piece, turns + 3 * len(game.pieces[piece]), column)]
    yield from (searcher.at_random(2) for _ in range(_RANDOM_FILES))
    for rows in _FILLINGS:
        found = (searcher.filling(rows) for _ in range(_ATTEMPTS))
        yield from sorted(filter(None, found), key=len)
    yield from (searcher.at_random(10) for _ in range(_RANDOM_FILES))
