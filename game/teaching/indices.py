"""The indices that are shown for the trace's rows, with row 0 at the top or at the bottom."""

from typing import NamedTuple

from game.engine.rules import Game
from game.teaching.algorithm import Array, Moment


class Indices(NamedTuple):
    game: Game
    from_top: bool

    def of_well(self, row: int) -> int:
        from_top = row - self.game.headroom
        return from_top if self.from_top else self.game.grid.height - 1 - from_top

    def is_in_well(self, row: int) -> bool:
        """Return whether a row is in the well, and not among the spare rows above it."""
        return row >= self.game.headroom

    def of_piece(self, piece: Array, i: int) -> int:
        return i if self.from_top else len(piece) - 1 - i

    def row(self, moment: Moment) -> int:
        """Return the well's row that holds the piece's row 0."""
        return self.of_well(moment.row + self.of_piece(moment.piece, 0))

    def square(self, moment: Moment) -> tuple[int, int]:
        return self.of_piece(moment.piece, moment.square[0]), moment.square[1]
