"""The shortest moves file that shows a given mistake."""

from collections.abc import Iterator
from contextlib import suppress

from game.assessment.inputs.shrinking import shrink
from game.assessment.known.catalogue import Form
from game.assessment.known.simulator import Behaviour, EdgeReachedError, would_print
from game.engine.rules import Game, Move, make_move
from game.engine.searching import Searcher
from game.replay.playback import right_wells

# How many files of each kind are tried.
_SINGLE_MOVES = 200
_RANDOM_FILES = 150
_ATTEMPTS = 4  # Each of these sets of full rows is searched for so many times.
_FILLINGS = ([0], [1], [2], [0, 1], [1, 2])


def smallest_example(game: Game, form: Form) -> list[Move]:
    """Return the fewest moves that show a mistake, or none if none are found.

    No piece leaves the well, so the mistake alone shows.
    """

    def shows(moves: list[Move]) -> bool:
        with suppress(EdgeReachedError):
            return not would_print(game, moves, Behaviour(**form), right_wells(game, moves))
        return False

    moves = next(filter(shows, _candidates(game)), None)
    return shrink(game, moves, shows) if moves else []


def _candidates(game: Game) -> Iterator[list[Move]]:
    """Yield files that are likely to show one mistake or another, shortest first."""
    searcher = Searcher(game, 0)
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
