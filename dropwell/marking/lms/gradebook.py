"""A lecturer's own Canvas or Moodle export: its students, and one column to fill."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dropwell.marking.lms.sheets import Sheet, as_text
from dropwell.marking.lms.systems import System
from game.errors import InputError
from game.wording import listed, quoted

_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.S)
_PARTICIPANT = re.compile(r"[^\W\d]\D*?(\d+)")
_NUMBER = re.compile(r"(\d+(?:[.,' \xa0\u202f]\d{3})*?)(?:([.,])(\d\d?|\d{4,}))?")
_LOGINS = ("sis user id", "sis login id", "email address", "id number", "username")
_COMMENTS = "feedback comments"
_CANVAS_IDENTIFYING = (
    "student",
    "lastname",
    "firstname",
    "id",
    *_LOGINS[:2],
    "integration id",
    "root account",
    "section",
)


class Enrolled(NamedTuple):
    row: int
    name: str
    id: str
    points: str  # The assignment is out of this many, as the export writes it.
    cell: str  # The export has this for the assignment.
    logins: Sequence[str] = ()
    groups: Sequence[str] = ()  # These cells could name the student's team.
    is_late: bool | None = None

    def scaled(self, mark: float) -> str:
        """Return a mark out of 100 as this gradebook writes it, out of its own points."""
        text = f"{mark * (number_in(self.points) or 0) / 100:.2f}"
        return text.replace(".", ",") if re.search(r",\d\d?$", self.points) else text

    def mark_for(self, cell: str) -> float | None:
        """Return the shortest mark that `scaled` turns into this cell, if it is a number."""
        most = number_in(self.points) or 0
        if cell.endswith("%"):
            return number_in(cell.removesuffix("%").strip())
        # Out of fewer than 1,000 points, three digits after the mark are decimals.
        is_fine = most < 1_000 and re.fullmatch(r"\d+[.,]\d{3}", cell)
        number = number_in(f"{cell}0" if is_fine else cell)
        if number is None or not most:
            return None
        marks = [round(100 * number / most, digits) for digits in range(5)]
        return next((mark for mark in marks if is_same(self.scaled(mark), cell)), marks[-1])


def is_same(cell: str, other: str) -> bool:
    """Return whether two cells are the same, but for what saving in a spreadsheet changes."""
    number = number_in(cell)
    return cell.casefold() == other.casefold() or (
        number is not None and number == number_in(other)
    )


def number_in(cell: str) -> float | None:
    """Return the number in a cell such as `1,000.00`, `1.000,00` or `20,5`, or None.

    A point or a comma with exactly three digits after it separates thousands.
    """
    found = _NUMBER.fullmatch(cell)
    return float(f"{re.sub('[^0-9]', '', found[1])}.{found[3] or 0}") if found else None


class Gradebook:
    def __init__(self, content: bytes, column: str | None) -> None:
        """Read a Canvas or Moodle export.

        Raise InputError if it is neither, or if the assignment's column is in doubt.
        """
        self._sheet = sheet = Sheet(content, lambda cells: len(list(filter(None, cells))) > 2)
        self._titles = sheet.cells(sheet.header_row)
        firsts = [_PARTICIPANT.fullmatch(sheet.cell(n, 0)) for n in sheet.body]
        has_assignments = any(map(_ASSIGNMENT.fullmatch, self._titles))
        if firsts and all(firsts) and not has_assignments and "id" not in sheet.header[1:]:
            self.system, self.students = System.MOODLE, self._in_moodle(column)
        elif "id" in sheet.header:
            self.system, self.students = System.CANVAS, self._in_canvas(column)
        else:
            raise InputError(
                "this is neither Canvas's gradebook export, which has a column `ID`, nor Moodle's "
                "grading worksheet, whose rows start like `Participant 12`."
            )
        if any(number_in(student.points) is None for student in self.students):
            raise InputError(f"this does not say how many points {quoted(self.title)} is out of.")

    @property
    def title(self) -> str:
        return self._titles[self._column]

    @property
    def column(self) -> str:
        """Return what names this column in any export.

        For Canvas that is its number, which stays the same when the title is changed.
        """
        return found[2] if (found := _ASSIGNMENT.fullmatch(self.title)) else self.title

    def other_cells(self, student: Enrolled) -> dict[str, str]:
        """Return the student's cells in the other columns, by title."""
        cells = zip(self._titles, self._sheet.cells(student.row), strict=False)
        return {title: cell for title, cell in cells if title != self.title}

    def to_import(self, cells: Mapping[str, str], is_update: bool = False) -> bytes:
        """Return a file that sets these cells, which are given by id.

        It holds nothing else, so that importing it cannot undo newer work.
        """
        sheet, columns = self._sheet, self._columns_to_import(is_update)
        students = {student.row: student for student in self.students}
        rows = []
        for n in (sheet.header_row, *sheet.body):
            row = {place: sheet.cell(n, place) for place in columns}
            if student := students.get(n):
                if student.id not in cells:
                    continue
                row = {
                    place: as_text(c) if len(c) > 1 and c in student.name else c
                    for place, c in row.items()
                }
                row[self._column] = cells[student.id]
            rows.append(list(row.values()))
        return sheet.to_bytes(rows)

    def _columns_to_import(self, is_update: bool) -> list[int]:
        """Return the numbers of the columns that a file to import should have."""
        header = list(enumerate(self._sheet.header))
        if self.system is System.CANVAS:
            return [n for n, title in header if n == self._column or title in _CANVAS_IDENTIFYING]
        # In any language, Moodle's comments follow "Last modified (grade)". A blank erases one.
        dates = [n for n, title in header if n > self._column and title.endswith((")", "\uff09"))]
        last = max(dates, default=len(header))
        return [n for n, title in header if not is_update or (n <= last and title != _COMMENTS)]

    def _in_canvas(self, column: str | None) -> list[Enrolled]:
        """Return the students in a Canvas export."""
        sheet, ids = self._sheet, self._sheet.header.index("id")
        self._choose(column, [title for title in self._titles if _ASSIGNMENT.fullmatch(title)])
        heads = (sheet.cell(n, self._column) for n in sheet.body if not sheet.cell(n, ids))
        points = next(filter(_NUMBER.fullmatch, heads), "")
        # The name is in one column or in two, before the ID.
        names = [sheet.header.index("student")] if "student" in sheet.header else range(ids)
        return [
            self._enrolled(
                n,
                ", ".join(sheet.cell(n, place) for place in names),
                sheet.cell(n, ids).removesuffix(".0"),  # A spreadsheet may save an id as a decimal.
                points,
            )
            for n in sheet.body
            if sheet.cell(n, ids)
        ]

    def _in_moodle(self, column: str | None) -> list[Enrolled]:
        """Return the students in a Moodle export.

        The headers are in the site's language, but the most points always come after the grade.
        """
        sheet, header = self._sheet, self._sheet.header
        values = [{sheet.cell(n, place) for n in sheet.body} for place in range(len(header))]
        constant = [
            n for n, cells in enumerate(values) if n and len(cells) == 1 and number_in(*cells)
        ]
        if "grade" in header:
            self._choose(column, [self._titles[header.index("grade")]])
        else:
            self._choose(
                column,
                [self._titles[constant[-1] - 1]] if constant and not column else self._titles,
            )
        most = header.index("maximum grade") if "maximum grade" in header else self._column + 1
        students = []
        for n in sheet.body:
            cells, identifier = dict(zip(header, sheet.cells(n), strict=False)), sheet.cell(n, 0)
            # An anonymous assignment has no names. In any language, they come second.
            other_name = sheet.cell(n, 1) if "grade" not in header and self._column > 2 else ""
            name = cells.get("full name") or other_name or identifier
            student = self._enrolled(
                n, name, _PARTICIPANT.findall(identifier)[0], sheet.cell(n, most)
            )
            groups = (
                [cells.get("group", "")] if "grade" in header else sheet.cells(n)[2 : self._column]
            )
            students.append(
                student._replace(groups=groups, is_late=_is_late(cells.get("status", "")))
            )
        return students

    def _enrolled(self, row: int, name: str, student_id: str, points: str) -> Enrolled:
        sheet = self._sheet
        logins = [sheet.cell(row, n) for n, title in enumerate(sheet.header) if title in _LOGINS]
        return Enrolled(row, name, student_id, points, sheet.cell(row, self._column), logins)

    def _choose(self, column: str | None, titles: Sequence[str]) -> None:
        """Pick the assignment's column among these titles, or raise InputError if in doubt."""

        def is_meant(title: str) -> bool:
            parts = _ASSIGNMENT.fullmatch(title)
            names = (title, *(parts.groups() if parts else ()))
            return column is None or column.casefold() in map(str.casefold, names)

        if not titles:
            raise InputError("this export has no assignment's column, such as `HW2 (1234)`.")
        if len(chosen := list(filter(is_meant, titles))) != 1:
            choices = listed(map(quoted, titles), "or")
            raise InputError(f"which column is this assignment's? Give `--column` with {choices}.")
        self._column = self._titles.index(chosen[0])


def _is_late(status: str) -> bool | None:
    """Return whether Moodle's status says late, or None if it is not in English."""
    is_english = re.match("submitted|no submission|draft|reopened", status, re.IGNORECASE)
    return bool(re.search(r"\blate\b", status, re.IGNORECASE)) if is_english else None
