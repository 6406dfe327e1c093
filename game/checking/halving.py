"""Finding the first wrong drop of a program that prints only the last well."""

from typing import NamedTuple

from game.replay.runs import Run


class Halving(NamedTuple):
    """The program is right after `right` moves, and wrong after `wrong`."""

    right: int
    wrong: int

    @property
    def is_done(self) -> bool:
        return self.wrong - self.right <= 1

    @property
    def middle(self) -> int:
        return (self.right + self.wrong + 1) // 2

    @property
    def tries_left(self) -> int:
        return (self.wrong - self.right - 1).bit_length()

    def after(self, moves: int, is_right: bool) -> "Halving":
        return self._replace(right=moves) if is_right else self._replace(wrong=moves)


def shortened_text(run: Run, moves: int) -> str:
    """The file up to a move, as it was written: how a line is read may be the mistake."""
    return "".join(f"{line}\n" for line in run.text.split("\n")[: run.drops[moves - 1].line])
