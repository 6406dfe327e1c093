"""The marks of earlier runs: which have changed and why, and which cells were Dropwell's."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from dropwell.marking.folder import DamagedError, Folder
from dropwell.marking.lms.gradebook import number_in
from dropwell.marking.lms.sheets import Sheet, from_text
from dropwell.marking.rows import Row

_FILE = "history"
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

    def __init__(self, folder: Folder) -> None:
        self._folder, stored = folder, None
        with suppress(DamagedError):
            stored = folder.load(_FILE)
        self._students: dict[str, dict[str, Any]] = stored or dict(_from_marks_csv(folder))

    def marks_of(self, student_id: str) -> list[float]:
        return [
            mark for mark in self._students.get(student_id, {}).get("marks", []) if mark is not None
        ]

    def update(self, rows: Sequence[Row], settings: Mapping[str, object]) -> list[str]:
        """Stores these marks, and returns a line for each that is new or has changed."""
        lines, is_first = [], not self._students
        for row in rows:
            own = {
                "program": row.tried.code_digest,
                "adjustment": row.adjustment._replace(comment=""),
                "lateness": bool(row.submission.is_late),
            }
            basis = {
                name: hashlib.sha256(repr(value).encode()).hexdigest()[:12]
                for name, value in (own | dict(settings)).items()
            }
            before = self._students.get(row.submission.id, {"marks": []})
            marks, who = before["marks"], f"{row.submission.name} ({row.submission.id})"
            if not (marks or is_first):
                lines.append(f"New: {who}: {_shown(row.total)}")
            elif marks and marks[-1] != row.total:
                why = _why(before.get("basis"), basis, marks[-1])
                lines.append(
                    f"Changed: {who}: {_shown(marks[-1])} to {_shown(row.total)}, because of {why}"
                )
            marks = [*(mark for mark in marks if mark != row.total), row.total]
            self._students[row.submission.id] = {"marks": marks, "basis": basis}
        self._folder.store(_FILE, self._students)
        return lines or ["No mark has changed."] * (not is_first)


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


def _from_marks_csv(folder: Folder) -> Iterator[tuple[str, dict[str, Any]]]:
    """For a folder with no history, as one of format 1 has none. Edited tables are passed over."""
    paths = sorted(folder.path.glob("marks*.csv"), key=lambda path: path.stat().st_mtime)
    for path in (path for path in paths if path.is_file() and not folder.is_edited(path)):
        sheet = Sheet(path.read_bytes(), lambda cells: "id" in cells)
        for cells in (dict(zip(sheet.header, sheet.rows[n], strict=False)) for n in sheet.body):
            yield from_text(cells["id"]), {"marks": [number_in(cells["mark"])]}
