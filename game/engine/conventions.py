"""What an exercise agrees on besides its rules: how moves are written, printed and built."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

PIECE, ROTATION, COLUMN = "piece", "rotation", "column"


class Notation(NamedTuple):
    fields: tuple[str, ...]
    labels: tuple[str, ...]  # These are the exercise's own words for the fields.
    first_rotation: int
    counts_turns: bool  # Any count of turns is allowed, whereas a rotation's number must exist.
    read: Callable[[Sequence[str]], tuple[str, int, int]]
    write: Callable[[str, int, int], str]
    describe: Callable[[int], str]

    @property
    def pattern(self) -> str:
        return " ".join(self.labels)

    @property
    def column_word(self) -> str:
        return self.labels[self.fields.index(COLUMN)]


class OutputStyle(NamedTuple):
    every_drop: bool  # Otherwise only the last well is printed.
    wall: str


class BuildSettings(NamedTuple):
    """How the exercise builds and runs a student's program."""

    source_file: str  # It is empty if any name will do.
    gcc_flags: tuple[str, ...]
    input_file: str  # It is empty if the program takes the file's name as its argument.
