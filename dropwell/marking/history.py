"""The marks of earlier runs: which have changed, and why."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from dropwell.marking.folder import DamagedError, Folder
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.gradebook import number_in
from dropwell.marking.lms.sheets import Sheet, from_text
from dropwell.marking.rows import Row
from game.errors import InputError
from game.wording import quoted

_FILE = "history"
_NOT_IN_FORMAT_2 = ", program_mark=None, is_excused=False"  # so its digests still compare
_HEADLINE = re.compile(rb"<h1>.*: ([\d.]+) out of 100</h1>")
_REASONS = {
    "program": "a new program",
    "adjustment": "adjustments.csv",
    "lateness": "its lateness",
    "game": "another game",
    "seed": "another seed",
    "rubric": "another rubric",
    "compiler": "another compiler",
}


class History:
    """For each student: every mark so far, and a digest of each thing that the last rests on."""

    def __init__(self, folder: Folder, students: Sequence[Submission]) -> None:
        self._folder, stored = folder, None
        with suppress(DamagedError):
            stored = folder.load(_FILE)
        self._students: dict[str, dict[str, Any]] = stored or _from_outputs(folder, students)

    def marks_of(self, student_id: str) -> list[float]:
        return [
            mark for mark in self._students.get(student_id, {}).get("marks", []) if mark is not None
        ]

    def update(self, rows: Sequence[Row], settings: Mapping[str, object]) -> list[str]:
        """Stores these marks, and returns a line for each that is new or has changed."""
        lines, notes, is_first = [], [], not self._students
        for row in rows:
            basis, before = _basis(row, settings), self._students.get(row.submission.id, {})
            marks, who, shown = before.get("marks", []), row.submission.who, _shown(row.total)
            was_excused, is_excused = before.get("is_excused", False), row.adjustment.is_excused
            shown = "excused" if is_excused else shown
            if not (marks or is_first):
                lines.append(f"New: {who}: {shown}")
            elif marks and (marks[-1], was_excused) != (row.total, is_excused):
                was = "excused" if was_excused else _shown(marks[-1])
                why = _why(before.get("basis"), basis, marks[-1])
                lines.append(f"Changed: {who}: {was} to {shown}, because of {why}")
            if (
                row.adjustment.needs_no_program
                and before.get("basis", basis)["program"] != basis["program"]
            ):
                notes.append(
                    f"{who} has a new program, but your decision in adjustments.csv stands."
                )
            marks = [*(mark for mark in marks if mark != row.total), row.total]
            self._students[row.submission.id] = {
                "marks": marks,
                "basis": basis,
                "is_excused": is_excused,
            }
        self._folder.store(_FILE, self._students)
        if not (lines or is_first):
            lines.append("No mark has changed.")
        return [*lines, *notes, *self._edited_marks(rows)]

    def _edited_marks(self, rows: Sequence[Row]) -> Iterator[str]:
        table = _marks_table(self._folder)
        for row in rows:
            cell = table.get(row.submission.id)
            if cell and number_in(cell) not in self.marks_of(row.submission.id):
                yield (
                    f"No effect: {quoted(cell)} for {row.submission.who} in marks.csv. "
                    "Decisions go in adjustments.csv."
                )


def _basis(row: Row, settings: Mapping[str, object]) -> dict[str, str]:
    own = {
        "program": row.tried.code_digest,
        "adjustment": row.adjustment._replace(comment=""),
        "lateness": bool(row.submission.is_late),
    }
    return {
        name: hashlib.sha256(repr(value).replace(_NOT_IN_FORMAT_2, "").encode()).hexdigest()[:12]
        for name, value in (own | dict(settings)).items()
    }


def _why(before: Mapping[str, str] | None, now: Mapping[str, str], mark: float | None) -> str:
    if not before:
        return (
            "this release's way of marking, or other flags: the folder does not say what they were"
        )
    reasons = [words for name, words in _REASONS.items() if before.get(name) != now[name]]
    otherwise = (
        "a new try" if mark is None else "another release of Dropwell, or a program that varies"
    )
    return " and ".join(reasons) or otherwise


def _shown(mark: float | None) -> str:
    return "no mark" if mark is None else f"{mark:g}"


def _from_outputs(folder: Folder, students: Sequence[Submission]) -> dict[str, dict[str, Any]]:
    """For a folder with no history, as one of format 1 has none. Its table may have been edited."""
    table = _marks_table(folder)
    found: dict[str, dict[str, Any]] = {}
    for student in students:
        report = folder.path / f"reports/{student.file_stem}.html"
        if headline := report.is_file() and _HEADLINE.search(report.read_bytes()):
            found[student.id] = {"marks": [float(headline[1])]}
        elif student.id in table:
            found[student.id] = {"marks": [number_in(table[student.id])]}
    return found


def _marks_table(folder: Folder) -> dict[str, str]:
    """The cell for each id in marks.csv, as far as that can be read."""
    with suppress(FileNotFoundError, InputError, ValueError):
        sheet = Sheet((folder.path / "marks.csv").read_bytes(), lambda cells: "id" in cells)
        ids, marks = sheet.header.index("id"), sheet.header.index("mark")
        return {from_text(sheet.cell(n, ids)): sheet.cell(n, marks) for n in sheet.body}
    return {}
