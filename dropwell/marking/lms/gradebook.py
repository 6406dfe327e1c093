"""Filling one column of a lecturer's own Canvas or Moodle export."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.sheets import Sheet
from dropwell.marking.lms.systems import System
from game.errors import InputError
from game.wording import listed, quoted

_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.S)
_PARTICIPANT = re.compile(r"\D+?(\d+)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_IDENTIFYING = ("SIS User ID", "SIS Login ID", "Email address", "ID number", "Username")


class Enrolled(NamedTuple):
    row: int
    name: str
    id: str
    points: str  # that the assignment is out of
    aliases: set[str]  # to match by, where the download is not from this system
    is_late: bool | None = None


class Unmatched(NamedTuple):
    submissions: list[str]
    students: list[str]


class Gradebook:
    def __init__(self, content: bytes, column: str | None) -> None:
        """Raises InputError if it is neither system's, or the column is in doubt."""
        self._sheet = Sheet(content)
        self._header = self._sheet.rows[0]
        self._numbers = [n for n, row in enumerate(self._sheet.rows) if n and any(row)]
        first_cells = [self._sheet.cell(n, 0) for n in self._numbers]
        if "ID" in self._header:
            self._system, self._students = System.CANVAS, self._in_canvas(column)
        elif first_cells and all(map(_PARTICIPANT.fullmatch, first_cells)):
            self._system, self._students = System.MOODLE, self._in_moodle(column)
        else:
            raise InputError(
                "this is neither Canvas's gradebook export, which has a column `ID`, nor Moodle's "
                "grading worksheet, whose rows start like `Participant 12`."
            )
        if not all(_NUMBER.fullmatch(student.points) for student in self._students):
            title = quoted(self._header[self._column])
            raise InputError(f"this does not say how many points {title} is out of.")

    def fill(
        self, marks: Sequence[tuple[Submission, float]], system: System
    ) -> tuple[list[Submission], Unmatched]:
        """The submissions come back with any lateness that only the export knows of."""
        by_key: dict[str, list[Enrolled]] = defaultdict(list)
        for student in self._students:
            for key in {_key(student.id)} if system is self._system else student.aliases:
                by_key[key].append(student)
        claims: dict[int, list[int]] = defaultdict(list)
        for index, (handed, _) in enumerate(marks):
            names = [handed.id] if system is self._system else [handed.id, handed.student]
            found = next(filter(None, (by_key.get(_key(name)) for name in names)), [])
            for student in found if len({each.id for each in found}) == 1 else ():
                claims[student.row].append(index)

        rows, matched, without = [each for each, _ in marks], set(), []
        for student in self._students:
            if len(claims[student.row]) != 1:
                without.append(f"{student.name} ({student.id})")
                continue
            (index,) = claims[student.row]
            matched.add(index)
            self._put(student, marks[index][1])
            if student.is_late is not None:
                rows[index] = rows[index]._replace(is_late=student.is_late)
        strays = [row for index, row in enumerate(rows) if index not in matched]
        return rows, Unmatched([f"{each.student} ({each.id})" for each in strays], without)

    def to_bytes(self) -> bytes:
        return self._sheet.to_bytes()

    def _put(self, student: Enrolled, mark: float) -> None:
        scaled = f"{mark * float(student.points.replace(',', '.')) / 100:.2f}"
        in_own_style = scaled.replace(".", ",") if "," in student.points else scaled
        self._sheet.put(student.row, self._column, in_own_style)

    def _in_canvas(self, column: str | None) -> list[Enrolled]:
        sheet, ids = self._sheet, self._header.index("ID")
        self._choose(column, [title for title in self._header if _ASSIGNMENT.fullmatch(title)])
        heads = (sheet.cell(n, self._column) for n in self._numbers if not sheet.cell(n, ids))
        points = next(filter(_NUMBER.fullmatch, heads), "")
        # The name is in one column or in two, before the ID.
        names = [self._header.index("Student")] if "Student" in self._header else range(ids)
        return [
            self._enrolled(
                n,
                ", ".join(sheet.cell(n, place) for place in names),
                sheet.cell(n, ids).removesuffix(".0"),  # as a spreadsheet may save it
                points,
            )
            for n in self._numbers
            if sheet.cell(n, ids)
        ]

    def _in_moodle(self, column: str | None) -> list[Enrolled]:
        """Headers follow the site's language, but the most points always follow the grade."""
        self._choose(column, ["Grade"] if "Grade" in self._header else self._header)
        header, students = self._header, []
        most = header.index("Maximum Grade") if "Maximum Grade" in header else self._column + 1
        for n in self._numbers:
            cells = dict(zip(header, self._sheet.rows[n], strict=False))
            identifier = self._sheet.cell(n, 0)
            name, number = cells.get("Full name", identifier), _PARTICIPANT.findall(identifier)[0]
            is_late = bool(re.search(r"\blate\b", cells["Status"])) if "Status" in cells else None
            student = self._enrolled(n, name, number, self._sheet.cell(n, most))
            students.append(student._replace(is_late=is_late))
        return students

    def _enrolled(self, row: int, name: str, student_id: str, points: str) -> Enrolled:
        others = [
            self._sheet.cell(row, n)
            for n, title in enumerate(self._header)
            if title in _IDENTIFYING
        ]
        aliases = {name, student_id, *others, *(other.partition("@")[0] for other in others)}
        return Enrolled(row, name, student_id, points, set(map(_key, aliases)) - {""})

    def _choose(self, column: str | None, titles: Sequence[str]) -> None:
        def is_meant(title: str) -> bool:
            parts = _ASSIGNMENT.fullmatch(title)
            return column is None or column in (title, *(parts.groups() if parts else ()))

        if not titles:
            raise InputError("this export has no assignment's column, such as `HW2 (1234)`.")
        if len(chosen := list(filter(is_meant, titles))) != 1:
            choices = listed(map(quoted, titles), "or")
            raise InputError(f"which column is this assignment's? Give `--column` with {choices}.")
        self._column = self._header.index(chosen[0])


def _key(name: str) -> str:
    """The same for `Lovelace, Ada` and `ada_lovelace`."""
    return " ".join(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))
