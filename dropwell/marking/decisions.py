"""What a lecturer can decide about one student's mark, and what that does to it."""

from collections.abc import Iterator
from typing import NamedTuple

from dropwell.marking.marks import Cause, Mark

EXCUSED = "EX"


class Adjustment(NamedTuple):
    mark: float | None = None
    extra: float = 0
    comment: str = ""
    is_late_waived: bool = False
    program_mark: float | None = None
    is_excused: bool = False
    is_approved: bool = False

    @property
    def is_final(self) -> bool:
        """Return whether the lecturer has set the mark itself, or excused the student."""
        return self.mark is not None or self.is_excused

    @property
    def needs_no_program(self) -> bool:
        return self.is_final or self.program_mark is not None

    @property
    def settles_doubts(self) -> bool:
        return self.needs_no_program or self.is_approved

    @property
    def decides_points(self) -> bool:
        return self.needs_no_program or bool(self.extra)

    def applied_to(self, mark: Mark, late_cost: float) -> Mark:
        if self.mark is not None:
            return mark.set_to(Cause.DECISION, "Your lecturer has set the mark", self.mark)
        if self.program_mark is not None:
            reason = "Your lecturer has set the program's mark"
            mark = mark.set_to(Cause.DECISION, reason, self.program_mark)
        mark = mark.plus(Cause.LATE, "Handed in late", 0 if self.is_late_waived else -late_cost)
        return mark.plus(Cause.DECISION, "From your lecturer", self.extra)

    def without_effect(self, mark: Mark | None, late_cost: float) -> Iterator[tuple[str, str]]:
        """Yield each column that changes nothing, with the reason.

        `mark` is None if the program has none.
        """
        given = {
            "program_mark": self.program_mark is not None,
            "extra": bool(self.extra),
            "late_waived": self.is_late_waived,
            "approved": self.is_approved,
        }
        columns = [name for name, is_given in given.items() if is_given]
        if self.is_final:
            yield from ((name, "`mark` overrules it") for name in columns)
        elif mark is None and self.program_mark is None:
            yield from ((name, "there is no mark to change") for name in columns)
        else:
            mark = mark or Mark({})
            total = self.applied_to(mark, late_cost).total
            if self.extra and total == self._replace(extra=0).applied_to(mark, late_cost).total:
                yield "extra", f"the mark is {total:g} already"
            if self.is_late_waived and not late_cost:
                yield "late_waived", "lateness costs this student nothing"
