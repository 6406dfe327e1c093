"""What can be known of a program from inside it, as plain facts."""

from collections.abc import Sequence
from typing import NamedTuple

from game.assessment.findings import Finding
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.engine.rules import Move
from game.observing.observer import Observer


class BadAccess(NamedTuple):
    """What a sanitizer stops at."""

    line: int
    what: str  # the rest of a sentence that starts with the line
    pattern: Pattern = Pattern.CRASH
    remarks: tuple[str, ...] = ()  # further sentences


class EndlessLoop(NamedTuple):
    line: int
    sentence: str
    fills_memory: bool


class Facts(NamedTuple):
    """What a recorded run shows, on a fault's own input."""

    stage: Stage | None = None  # that it is at, where it crashes or never goes on
    endless_loop: EndlessLoop | None = None
    pause: int | None = None  # its line
    own_path: int | None = None  # the line that opens a file in a folder
    writing_test: int | None = None  # the line of a test that fills a square
    rise: int = 0  # rows above its place that the last piece is put, whole but out of sight
    is_cleared_too_soon: bool = False
    is_cleared_wrongly: bool = False
    is_array_right: bool = False  # although the output is not


class Evidence:
    """None, as for a program whose source is not at hand."""

    def unset_variable(self) -> Finding | None:
        return None

    def stray_access(self, observer: Observer) -> Finding | None:
        """Find a bad index on an input whose wells are right."""
        return None

    def bad_access(self, moves: Sequence[Move]) -> BadAccess | None:
        return None

    def are_strays_harmless(self, moves: Sequence[Move]) -> bool:
        """Return whether the output is the same whatever a bad index reads."""
        return False

    def facts(self, fault: Finding) -> Facts | None:
        return None

    def has_no_code_left(self, files: Sequence[Sequence[Move]], that_prints: bool) -> bool:
        """Whether these files between them run every statement that works on an array."""
        return False

    def row_numbers(self) -> Sequence[int]:
        """The program's own indexes for the well's rows, from the top. Empty if not known."""
        return ()
