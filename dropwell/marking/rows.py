"""Each student's mark, and the table of them."""

import csv
import hashlib
import io
import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from dropwell.marking.lms.downloads import Submission
from dropwell.marking.pool import Tried
from dropwell.marking.records import BriefFinding, Record
from dropwell.marking.rubric import Mark, Rubric, mark_of
from game.diagnosis.findings import Status
from game.scoring.stages import Stage
from game.wording import listed

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class MarkStatus(StrEnum):
    MARKED = "marked"
    NEEDS_A_LOOK = "needs a look"
    WARNINGS = "warnings"
    DOES_NOT_BUILD = "does not build"
    NO_PROGRAM = "no program"


class Row(NamedTuple):
    submission: Submission
    fingerprint: str
    mark: Mark
    status: MarkStatus
    flags: list[str]
    stages: Mapping[Stage, Status] = {}
    findings: Sequence[BriefFinding] = ()  # without their pictures

    @property
    def report_name(self) -> str:
        """Safe on any file system, and its own even where two names differ only in case."""
        student, student_id = self.submission[:2]
        stem = re.sub(r"\W+", "-", student).strip("-")[:40] or "student"
        if not re.fullmatch("[0-9]{1,20}", student_id):
            student_id = hashlib.sha256(student_id.encode()).hexdigest()[:8]
        return f"{stem}-{student_id}.html"


def row_of(tried: Tried, record: Record | None, rubric: Rubric) -> Row:
    submission, fingerprint, flags, has_wrong_name = tried
    if not record:
        status = MarkStatus.NEEDS_A_LOOK if fingerprint else MarkStatus.NO_PROGRAM
        return Row(
            submission, fingerprint, Mark(0, dict.fromkeys(rubric.weights, 0)), status, flags
        )

    standing, flags = record.standing, list(flags)
    mark = mark_of(rubric, standing, has_wrong_name)
    unjudged = [stage for stage, each in standing.stages.items() if each is Status.NOT_REACHED]
    if unjudged and (standing.builds or mark.if_built):
        flags.append(f"Another fault hides {listed(unjudged)}, which earned nothing.")
    if standing.passes_every_case and any(
        finding.stage != Stage.BUILDING for finding in record.findings
    ):
        flags.append("It passes every case, and loses a stage for a fault that they do not show.")
    if standing.builds:
        status = MarkStatus.NEEDS_A_LOOK if flags else MarkStatus.MARKED
    else:
        status = MarkStatus.WARNINGS if standing.has_only_warnings else MarkStatus.DOES_NOT_BUILD
    findings = [finding._replace(picture="") for finding in record.findings]
    return Row(submission, fingerprint, mark, status, flags, standing.stages, findings)


def marks_csv(rows: Sequence[Row], rubric: Rubric) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        ["student", "id", "mark", "status", "late", *rubric.weights,
         "first_finding", "mark_if_built", "needs_a_look", "report"]
    )  # fmt: skip
    for row in rows:
        student, student_id, is_late, *_ = row.submission
        cells = [
            student,
            student_id,
            f"{row.mark.total:g}",
            row.status,
            {True: "yes", False: "no", None: ""}[is_late],
            *(f"{points:g}" for points in row.mark.by_stage.values()),
            row.findings[0].summary if row.findings else "",
            "" if row.mark.if_built is None else f"{row.mark.if_built:g}",
            " ".join(row.flags),
            f"reports/{row.report_name}",
        ]
        table.writerow(map(_as_text, cells))
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: str) -> str:
    is_formula = cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
