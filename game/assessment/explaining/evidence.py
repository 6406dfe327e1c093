"""What can be known of a program from inside it, as plain facts."""

from collections.abc import Sequence
from typing import NamedTuple

from game.assessment.faults import Fault
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.engine.rules import Move
from game.observing.observer import Observer
from game.observing.runs import Runs


class BadAccess(NamedTuple):
    """A use of memory at which a sanitizer has stopped the program."""

    line: int
    what: str  # This ends a sentence that starts with the line. It has none of the student's names.
    pattern: Pattern = Pattern.CRASH
    remarks: tuple[str, ...] = ()  # These are further sentences.
    array: str = ""  # It is empty if the array's name is not known.

    @property
    def quote(self) -> str:
        return f"The array is `{self.array}`." if self.array else ""

    @property
    def sentence(self) -> str:
        return f"Line {self.line} {self.what}. {self.quote}".strip()


class EndlessLoop(NamedTuple):
    line: int
    sentence: str
    fills_memory: bool


class Facts(NamedTuple):
    """What a recorded run shows, on a fault's own input."""

    stage: Stage | None = None  # The program is at this stage when it crashes or gets stuck.
    endless_loop: EndlessLoop | None = None
    pause: int | None = None  # It pauses on this line.
    writing_test: int | None = None  # The test on this line fills a square.
    rise: int = 0  # The last piece is whole but out of sight, so many rows above its place.
    is_cleared_too_soon: bool = False
    is_cleared_wrongly: bool = False
    is_array_right: bool = False  # The array is right, although the output is not.


class Evidence:
    """What can be learnt from inside a program.

    This base class learns nothing, which suits a command whose source is not at hand.
    """

    def unset_variable(self, files: Sequence[Sequence[Move]]) -> Fault | None:
        """Find a variable with no value, on which the output for one of these files depends."""
        return None

    def zeroed_runs(self) -> Runs | None:
        """Return the runs of a build in which every variable starts at 0."""
        return None

    def own_path(self) -> int | None:
        """Return the line on which the source opens a file in some folder."""
        return None

    def stray_access(self, observer: Observer, files: Sequence[Sequence[Move]]) -> Fault | None:
        """Find a bad index on one of these files whose wells are right."""
        return None

    def bad_access(self, moves: Sequence[Move]) -> BadAccess | None:
        return None

    def are_strays_harmless(self, moves: Sequence[Move]) -> bool:
        """Return whether the output is the same whatever a bad index reads."""
        return False

    def facts(self, fault: Fault) -> Facts | None:
        return None

    def row_numbers(self) -> Sequence[int]:
        """Return the program's own indexes for the well's rows from the top, if they are known."""
        return ()
