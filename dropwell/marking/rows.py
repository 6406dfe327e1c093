"""Each student's mark, and the table of them."""

import csv
import io
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from dropwell.marking.decisions import Adjustment
from dropwell.marking.doubts import doubts_about
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.sheets import as_text
from dropwell.marking.marks import Cause, Mark, flags_of, mark_of
from dropwell.marking.pool import Tried
from dropwell.marking.records import BriefFinding, Record
from dropwell.marking.rubric import Rubric
from dropwell.marking.working import points
from dropwell.programs.standing import Standing
from game.wording import first_few, listed

_NAMES_LISTED = 5


class MarkStatus(StrEnum):
    MARKED = "marked"
    NEEDS_A_LOOK = "needs a look"
    WAITS = "waits"
    WARNINGS = "warnings"
    DOES_NOT_BUILD = "does not build"
    NO_PROGRAM = "no program"
    EXCUSED = "excused"


class Row(NamedTuple):
    tried: Tried
    own_mark: Mark  # This comes before lateness and the lecturer's decisions.
    mark: Mark
    adjustment: Adjustment
    notices: list[str]  # The student sees these flags too.
    unbuilt: MarkStatus | None = None
    findings: Sequence[BriefFinding] = ()  # Their pictures are left out, to save memory.
    cases: tuple[int, int] | None = None  # These count the passed cases, and all of them.
    private_flags: Sequence[str] = ()  # These may name other students.
    doubts: Sequence[str] = ()  # These say why the mark is not sure.
    foreign_cell: str = ""  # The export has this for the student, and Dropwell did not write it.

    @property
    def submission(self) -> Submission:
        return self.tried.submission

    @property
    def total(self) -> float | None:
        """Return the final mark, or None for an excused student or an unmarked program."""
        if self.adjustment.is_final:
            return self.adjustment.mark
        is_unmarked = self.tried.is_unmarkable and self.adjustment.program_mark is None
        return None if is_unmarked else self.mark.total

    @property
    def waits(self) -> bool:
        """Return whether the mark is only a proposal, which the lecturer has yet to decide on."""
        return self.total is not None and bool(self.doubts) and not self.adjustment.settles_doubts

    @property
    def flags(self) -> list[str]:
        """Return the reasons why the mark waits or needs a look, until the lecturer has decided."""
        is_decided = self.adjustment.settles_doubts and self.total is not None
        if is_decided or self.adjustment.is_excused:
            return []
        mismatch = [self.submission.mismatch] if self.submission.mismatch else []
        return [*self.doubts, *self.notices, *mismatch, *self.private_flags]

    @property
    def only_line(self) -> int:
        """Return the line on which one change would pass everything, or 0."""
        return max((finding.only_line for finding in self.findings), default=0)

    @property
    def status(self) -> MarkStatus:
        if self.adjustment.is_excused:
            return MarkStatus.EXCUSED
        if self.unbuilt:
            return self.unbuilt
        if self.waits:
            return MarkStatus.WAITS
        return MarkStatus.NEEDS_A_LOOK if self.flags else MarkStatus.MARKED

    @property
    def report_name(self) -> str:
        return f"{self.submission.file_stem}.html"

    def flagged(self, flag: str) -> "Row":
        return self._replace(private_flags=(*self.private_flags, flag))

    def doubted(self, doubt: str) -> "Row":
        return self._replace(doubts=(*self.doubts, doubt))

    def adjusted(self, adjustment: Adjustment, rubric: Rubric) -> "Row":
        mark = adjustment.applied_to(self.own_mark, late_cost_of(self.submission, rubric))
        return self._replace(mark=mark, adjustment=adjustment)


def late_cost_of(submission: Submission, rubric: Rubric) -> float:
    return rubric.late_cost if submission.is_late else 0


def row_of(tried: Tried, record: Record | None, rubric: Rubric) -> Row:
    """Return a student's row as it is before any decision of the lecturer's."""
    standing = record.standing if record else Standing({})
    own, unbuilt = mark_of(rubric, standing, tried.has_wrong_name), None
    if not (record or tried.is_unmarkable):
        unbuilt = MarkStatus.NO_PROGRAM
    elif not standing.builds:
        unbuilt = MarkStatus.WARNINGS if standing.has_only_warnings else MarkStatus.DOES_NOT_BUILD
    findings = (
        [finding._replace(picture="", slides="") for finding in record.findings] if record else []
    )
    notices = [*tried.flags, *(record.flags if record else ()), *flags_of(standing, own)]
    cases = (standing.cases_passed, standing.cases) if record else None
    doubts = list(doubts_about(rubric, standing))
    if unbuilt is MarkStatus.NO_PROGRAM and tried.submission.name_in_download:
        doubts.append("No program was found in what was handed in.")
    row = Row(tried, own, own, Adjustment(), notices, unbuilt, findings, cases, doubts=doubts)
    return row.adjusted(Adjustment(), rubric)


def with_copies_flagged(rows: Sequence[Row]) -> list[Row]:
    """Return the rows, with a flag on each whose program another student has handed in too.

    A team's members share one submission, which is no copy.
    """
    handers: dict[str, dict[str, str]] = {}
    for row in rows:
        name = row.submission.team or row.submission.name
        handers.setdefault(row.tried.code_digest, {})[row.submission.name_in_download] = name

    def flagged(row: Row) -> Row:
        same: Mapping[str, str] = handers[row.tried.code_digest] if row.tried.code_digest else {}
        others = [name for key, name in same.items() if key != row.submission.name_in_download]
        others = first_few(others, _NAMES_LISTED)
        return (
            row.flagged(f"The program is identical to that of {listed(others)}.") if others else row
        )

    return list(map(flagged, rows))


def marks_csv(rows: Sequence[Row], rubric: Rubric) -> bytes:
    """Return the table of marks, with the byte-order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        ["student", "id", "mark", "status", "late", *rubric.weights,
         "first_finding", "mark_if_built", "needs_a_look", "report",
         "cases_passed", "cases", *Cause, "waits"]
    )  # fmt: skip
    for row in rows:
        student, student_id, is_late, *_ = row.submission
        cells = [
            student,
            student_id,
            "" if row.total is None else f"{row.total:g}",
            row.status,
            {True: "yes", False: "no", None: ""}[is_late],
            *(
                "" if row.tried.is_unmarkable else points(each, 2)
                for each in row.mark.by_stage.values()
            ),
            row.findings[0].summary if row.findings else "",
            "" if row.mark.if_built is None else points(row.mark.if_built),
            " ".join(row.flags),
            f"reports/{row.report_name}",
        ]
        costs = (
            sum(each.points for each in row.mark.changes if each.cause is cause) for cause in Cause
        )
        counts = row.cases or ("", "")
        waits = "yes" if row.waits else "no"
        table.writerow([*map(as_text, cells), *counts, *map(points, costs), waits])
    return text.getvalue().encode("utf-8-sig", "replace")
