"""Rows that the last move of a file completes, to try a program's clearing with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.engine.rules import Game, Move
from game.engine.searching import Searcher
from game.wording import counted

_MOST_ROWS_AT_ONCE = 4
_SEARCHED_SQUARES = 3_600  # A small well gets many attempts, and a large one gets a single one.
_MOST_ATTEMPTS = 12


class Filling(NamedTuple):
    name: str
    rows: Sequence[int]
    has_top_square: bool = False  # Then the top row has a square, which a clear must move down too.
    gap: int | None = None  # This column is left empty, so that no row is full.

    def find(self, searcher: Searcher, most_attempts: int = _MOST_ATTEMPTS) -> list[Move] | None:
        """Search for moves that make this filling.

        If it must, it settles for no square in the top row, or for a gap in the second row.
        """
        grid = searcher.game.grid
        attempts = max(1, min(most_attempts, _SEARCHED_SQUARES // (grid.width * grid.height)))
        choices = [(self.rows, self.has_top_square)]
        if self.has_top_square:
            choices.append((self.rows, False))
        if self.gap is not None:
            choices.append(([1], False))
        found = (searcher.filling(*each, self.gap) for each in choices for _ in range(attempts))
        return next(filter(None, found), None)


def fillings(game: Game) -> Iterator[Filling]:
    width, height = game.grid.width, game.grid.height
    verb = "clears" if game.clears_rows else "keeps"
    for count in range(1, min(_MOST_ROWS_AT_ONCE, game.headroom) + 1):
        name = f"{verb} {counted(count, 'full row')}"
        yield Filling(f"{name} low", range(count))
        yield Filling(f"{name} high", range(height - 1 - count, height - 1), has_top_square=True)
    yield Filling(f"{verb} the top row", [height - 1])
    yield Filling(f"{verb} two rows apart", [1, 3])
    if game.clears_rows:
        for gap in dict.fromkeys((0, width // 2, width - 1)):
            yield Filling(f"keeps a row with a gap in column {gap}", [0], gap=gap)
