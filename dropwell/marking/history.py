"""The marks of earlier runs: which have changed, and why."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from dropwell.marking.decisions import Adjustment
from dropwell.marking.folder import DamagedError, Folder
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.gradebook import number_in
from dropwell.marking.lms.sheets import Sheet, from_text
from dropwell.marking.rows import Row
from game.errors import InputError
from game.wording import quoted

_FILE = "history"
# The digests of earlier formats still compare, since these fields are left out of them.
_LATER_FIELDS = (", is_approved=False", ", program_mark=None, is_excused=False")
_OF_THE_PROGRAMS_MARK = ("program", "game", "seed", "rubric", "compiler")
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
    """Each student's marks so far, with a digest of everything that the last one depended on."""

    def __init__(
        self, folder: Folder, students: Sequence[Submission], settings: Mapping[str, Any]
    ) -> None:
        """Load the history. `settings` has this run's game, seed, rubric and compiler."""
        self._folder, self._settings, stored = folder, settings, None
        with suppress(DamagedError):
            stored = folder.load(_FILE)
        self._students: dict[str, dict[str, Any]] = stored or _from_outputs(folder, students)

    @property
    def has_another_game(self) -> bool:
        game = _digest(self._settings["game"])
        bases = [each["basis"] for each in self._students.values() if "basis" in each]
        return bool(bases) and all(basis["game"] != game for basis in bases)

    def is_lowered_by_the_game(self, row: Row) -> bool:
        before = self._students.get(row.submission.id, {})
        if "basis" not in before or before["basis"]["game"] == _digest(self._settings["game"]):
            return False
        return row.own_mark.total < (before.get("best", before["marks"][-1]) or 0)

    def with_any_fall_doubted(self, row: Row) -> Row:
        """Return the row with a doubt if its mark has fallen for no known reason.

        A new release of Dropwell can do that.
        """
        if (best := self._best(row)) <= row.own_mark.total or row.tried.is_unmarkable:
            return row
        return row.doubted(
            f"It had {best:g} before, and no change of program or settings accounts for that."
        )

    def is_new_proposal(self, row: Row) -> bool:
        """Return whether the lecturer was last shown another proposal than this one."""
        shown = self._students.get(row.submission.id, {}).get("proposal")
        if not (shown and row.doubts):
            return False
        *marked, foreign_cell = _proposal(row)
        return marked != shown[:-1] or foreign_cell not in ("", shown[-1])

    def _best(self, row: Row) -> float:
        """Return the highest earlier mark of this same program with these same settings, or 0."""
        before, basis = self._students.get(row.submission.id, {}), _basis(row, self._settings)
        undecided = row.adjusted(Adjustment(), self._settings["rubric"])
        old = before.get("basis", _basis(undecided, self._settings))
        if not before or any(old[name] != basis[name] for name in _OF_THE_PROGRAMS_MARK):
            return 0
        if "best" in before:
            return float(before["best"])
        # Formats 1 to 3 kept only the total, so what the decisions added is taken off again.
        for same in (row, undecided):
            is_known = _basis(same, self._settings) == old and not same.adjustment.needs_no_program
            if is_known and (total := before["marks"][-1]) is not None:
                return round(float(total) - same.mark.total + row.own_mark.total, 1)
        return 0

    def marks_of(self, student_id: str) -> list[float]:
        return [
            mark for mark in self._students.get(student_id, {}).get("marks", []) if mark is not None
        ]

    def update(self, rows: Sequence[Row]) -> list[str]:
        """Store these marks, and return a line for each one that is new or has changed."""
        lines, notes, is_first = [], [], not self._students
        for row in rows:
            basis, before = _basis(row, self._settings), self._students.get(row.submission.id, {})
            marks = before.get("marks", [])
            who = row.submission.who
            shown = _shown(row.total)
            was_excused, is_excused = before.get("is_excused", False), row.adjustment.is_excused
            if is_excused:
                shown = "excused"
            if row.waits:
                shown += " (waits)"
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
                "best": max(self._best(row), row.own_mark.total),
                "proposal": _proposal(row) if row.doubts or row.adjustment.is_approved else None,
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
    """Return a digest of each thing that a mark depends on, by which to tell why it changes."""
    own = {
        "program": row.tried.code_digest,
        "adjustment": row.adjustment._replace(comment="", is_approved=False),
        "lateness": bool(row.submission.is_late),
    }
    return {name: _digest(value) for name, value in (own | dict(settings)).items()}


def _digest(value: object) -> str:
    text = repr(value)
    for field in _LATER_FIELDS:
        text = text.replace(field, "")
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _proposal(row: Row) -> list[object]:
    """Return what a lecturer approves: this program, its mark, and the cell that it replaces."""
    return [row.tried.code_digest, row.own_mark.total, row.foreign_cell]


def _why(before: Mapping[str, str] | None, now: Mapping[str, str], mark: float | None) -> str:
    """Name what has changed between two runs, as the reason for a new mark."""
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
    """Rebuild the history from the reports and marks.csv, for a folder of format 1, which has none.

    The table may have been edited since it was written.
    """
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
    """Return the mark of each id in marks.csv, as far as that file can be read."""
    with suppress(FileNotFoundError, InputError, ValueError):
        sheet = Sheet((folder.path / "marks.csv").read_bytes(), lambda cells: "id" in cells)
        ids, marks = sheet.header.index("id"), sheet.header.index("mark")
        return {from_text(sheet.cell(n, ids)): sheet.cell(n, marks) for n in sheet.body}
    return {}
