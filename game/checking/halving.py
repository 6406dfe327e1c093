"""Finding the first wrong drop of a program that prints only the last well."""

from typing import NamedTuple

from game.checking.verdict import Verdict
from game.engine.rules import Move, tidy_line
from game.engine.well import Well
from game.replay.runs import Run


class Halving(NamedTuple):
    """A search whose program is right after `right` moves, and wrong after `wrong` moves.

    If the file is not tidy, one move past the last stands for the file as it was written. A program
    can be right on every tidy file, and still be stopped by a comment.
    """

    right: int
    wrong: int
    seen: Well | None = None  # This is the wrong well, if one was printed.

    @classmethod
    def start(cls, run: Run, verdict: Verdict) -> "Halving":
        return cls(0, len(verdict.moves) + (not run.is_tidy), next(iter(verdict.wells), None))

    @property
    def is_done(self) -> bool:
        return self.wrong - self.right <= 1

    @property
    def middle(self) -> int:
        return (self.right + self.wrong) // 2

    @property
    def tries_left(self) -> int:
        return (self.wrong - self.right - 1).bit_length()

    def after(self, verdict: Verdict) -> "Halving":
        if verdict.boards_are_right:
            return self._replace(right=len(verdict.moves))
        return Halving(self.right, len(verdict.moves), next(iter(verdict.wells), None))


def tidy_moves(run: Run, count: int | None = None) -> list[Move]:
    """Return a run's first moves, spelt as a C program can read them."""
    moves = (drop.move for drop in run.legal_drops[:count])
    return [move._replace(text=tidy_line(run.game, move)) for move in moves]
