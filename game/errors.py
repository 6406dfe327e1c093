"""What can be wrong with a user's input."""

from typing import NamedTuple

from game.wording import quoted


class Problem(NamedTuple):
    """A remark about one line of a file, or about the whole file if `line` is None."""

    cause: str
    line: int | None = None
    text: str = ""

    @property
    def message(self) -> str:
        return f"{quoted(self.text)}: {self.cause}" if self.text else self.cause

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


class InputError(ValueError):
    """The input cannot be used. The message names the cause and is fit to show to the user."""

    def __init__(self, cause: str, line: int | None = None, text: str = "") -> None:
        self.problem = Problem(cause, line, text)
        super().__init__(str(self.problem))


class UnreadableMoveError(InputError):
    """The line is not written in the game's notation."""


class IllegalMoveError(InputError):
    """The line can be read, but the game does not allow that move."""
