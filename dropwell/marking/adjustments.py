"""`adjustments.csv`, the only home of the lecturer's own decisions."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from dropwell.marking.decisions import EXCUSED, Adjustment
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.sheets import Sheet, as_text, from_text
from dropwell.writing import write_whole
from game.errors import InputError
from game.wording import listed, quoted

FILE_NAME = "adjustments.csv"
_ADDED_LATER = ("program_mark", "approved")  # An older folder's file gains these columns.
_COLUMNS = ("id", "student", "mark", "extra", "comment", "late_waived", *_ADDED_LATER)
_OPTIONAL = ("student", *_ADDED_LATER)
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d+)?|[.,]\d+)")
_OUT_OF = re.compile(r"(\d+(?:[.,]\d+)?) of ([1-9]\d*(?:[.,]\d+)?)")
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"no", "n", "false", "0", ""}


class Adjustments:
    def __init__(self, path: Path, students: Sequence[Submission]) -> None:
        """Read the file of adjustments, and raise InputError at its first bad cell."""
        # The byte-order mark tells Excel that the file is UTF-8.
        new = ("\ufeff" + ",".join(_COLUMNS) + "\r\n").encode()
        self._path = path
        self._content = path.read_bytes() if path.exists() else b""
        self._sheet = sheet = Sheet(self._content or new, is_header=lambda cells: "id" in cells)
        self._header = [re.sub(r"\W+", "_", title) for title in sheet.header]
        self._check_header()
        self._students, self._is_changed = students, False
        self._by_digits: dict[str, list[Submission]] = defaultdict(list)
        for student in students:
            for digits in set(map(_as_saved, student.ids)):
                self._by_digits[digits].append(student)
        self._rows: dict[str, list[int]] = defaultdict(list)  # The keys are the submissions' ids.
        self._decided: dict[str, Adjustment] = {}
        self.notes = self._unknown_columns()
        for row in sheet.body:
            try:
                self._take(row)
            except InputError as error:
                raise InputError(str(error), sheet.line_of(row)) from None

    def of(self, student: Submission) -> Adjustment:
        return self._decided.get(student.id, Adjustment())

    def set_mark(self, student: Submission, text: str) -> None:
        # A spreadsheet that writes semicolons would take 92.5 for a date.
        if self._sheet.delimiter == ";":
            text = text.replace(".", ",")
        for row in self._rows[student.id] or [self._new_row(student)]:
            self._put(row, "mark", text)
        self._decided[student.id] = self.of(student)._replace(
            mark=_mark(text), is_excused=text == EXCUSED
        )

    def withdraw_approval(self, student: Submission) -> None:
        for row in self._rows[student.id]:
            self._put(row, "approved", "")
        self._decided[student.id] = self.of(student)._replace(is_approved=False)

    def save(self) -> None:
        """Write the file with a row for every student and with every column.

        A file that already has those is left as it is.
        """
        for student in self._students:
            if not self._rows[student.id]:
                self._new_row(student)
        for name in _ADDED_LATER:
            if name not in self._header:
                self._header.append(name)
                self._put(self._sheet.header_row, name, name)
        if self._path.exists() and self._path.read_bytes() != self._content:
            raise InputError(f"{FILE_NAME} was saved while this ran. Run the same command again.")
        if self._is_changed:
            for row in self._sheet.rows[self._sheet.header_row :]:
                row += [""] * (len(self._header) - len(row))
            self._content = self._sheet.to_bytes(self._sheet.rows)
            write_whole(self._path, self._content)
            self._is_changed = False

    def _new_row(self, student: Submission) -> int:
        row = len(self._sheet.rows)
        self._sheet.rows.append([])
        self._rows[student.id].append(row)
        for name, text in (("id", student.id), ("student", student.name)):
            if name in self._header:
                self._put(row, name, as_text(text))
        return row

    def _put(self, row: int, name: str, text: str) -> None:
        self._sheet.put(row, self._header.index(name), text)
        self._is_changed = True

    def _check_header(self) -> None:
        line = self._sheet.line_of(self._sheet.header_row)
        if missing := [name for name in _COLUMNS if name not in (*self._header, *_OPTIONAL)]:
            raise InputError(f"the header has no {listed(map(quoted, missing), 'or')}.", line)
        if twice := [name for name in _COLUMNS if self._header.count(name) > 1]:
            raise InputError(f"the header has {listed(map(quoted, twice))} twice.", line)

    def _unknown_columns(self) -> list[str]:
        sheet = self._sheet
        return [
            f"No effect: the column {quoted(sheet.header[n] or str(n + 1))} in {FILE_NAME}."
            for n, name in enumerate(self._header)
            if name not in _COLUMNS and any(sheet.cell(row, n) for row in sheet.body)
        ]

    def _take(self, row: int) -> None:
        """Read one row as a decision for its student, or raise InputError if it is unclear."""
        texts = self._sheet.cells(row)
        if any(texts[len(self._header) :]):
            raise InputError(
                "this row has more cells than the header. Put text with commas in quotes."
            )
        if any(self._holds_a_row(text) for text in texts):
            raise InputError('a `"` in this row is not closed, so its cell takes in the next row.')
        cells = dict.fromkeys(_COLUMNS, "") | dict(
            zip(self._header, map(from_text, texts), strict=False)
        )
        new, owners = _adjustment(cells), self._owners(cells["id"], cells["student"])
        if len(owners) == 1:
            self._rows[owners[0].id].append(row)
        if new == Adjustment():
            return
        if not cells["id"]:
            raise InputError("this row has no `id`, so it is for nobody.")
        if not owners:
            self.notes.append(
                f"No effect: the id {quoted(cells['id'])} in {FILE_NAME}, which nobody has."
            )
        elif len(owners) > 1:
            choices = listed((quoted(each.id) for each in owners), "or")
            raise InputError(
                f"this row could be for {choices}, since a spreadsheet drops an id's first zeros. "
                "Write its id in full, and delete the other row."
            )
        elif self._decided.setdefault(owners[0].id, new) != new:
            raise InputError(
                f"an earlier row for the id {quoted(cells['id'])} says something else."
            )

    def _holds_a_row(self, text: str) -> bool:
        """Return whether a later line of this cell starts with a student's id, as a row does."""
        place = self._header.index("id")
        lines = (line.split(self._sheet.delimiter) for line in text.splitlines()[1:])
        return any(
            len(each) > place + 1 and _as_saved(each[place]) in self._by_digits for each in lines
        )

    def _owners(self, student_id: str, name: str) -> list[Submission]:
        """Return the students whom a row may be for.

        A spreadsheet saves the id `007` as `7`, so the name may have to tell them apart.
        """
        alike = self._by_digits.get(_as_saved(student_id), [])
        exact = [
            each for each in alike if {student_id, student_id.removesuffix(".0")} & set(each.ids)
        ]
        if re.match(r"0\d", student_id) or alike == exact:
            return exact
        is_nameless = _as_saved(name) in ("", _as_saved(student_id))
        if not is_nameless:
            return [each for each in alike if name in (each.name, each.student)] or exact
        written = [self._sheet.cell(row, self._header.index("id")) for row in self._sheet.body]
        return exact if exact and written.count(student_id) == 1 else alike


def _adjustment(cells: Mapping[str, str]) -> Adjustment:
    return Adjustment(
        _mark(cells["mark"]),
        _number("extra", cells["extra"], -100) or 0,
        cells["comment"],
        _is_yes("late_waived", cells["late_waived"]),
        _number("program_mark", cells["program_mark"], 0),
        cells["mark"].upper() == EXCUSED,
        _is_yes("approved", cells["approved"]),
    )


def _is_yes(name: str, cell: str) -> bool:
    if cell.lower() not in _YES | _NO:
        raise InputError(f"`{name}` must be `yes`, `no` or empty, not {quoted(cell)}.")
    return cell.lower() in _YES


def _mark(cell: str) -> float | None:
    if points := _OUT_OF.fullmatch(cell.replace(",", ".")):
        return round(100 * float(points[1]) / float(points[2]), 4)
    return None if cell.upper() == EXCUSED else _number("mark", cell, 0)


def _number(name: str, cell: str, least: int) -> float | None:
    text = cell.replace("\N{MINUS SIGN}", "-").removesuffix("%").strip()
    if not text:
        return None
    if not _NUMBER.fullmatch(text) or not least <= float(text.replace(",", ".")) <= 100:
        raise InputError(f"`{name}` must be a number from {least} to 100, not {quoted(cell)}.")
    return float(text.replace(",", "."))


def _as_saved(student_id: str) -> str:
    """Return an id in a form that survives a spreadsheet: `7` for `007`, `7` and `7.0`."""
    number = re.fullmatch(r"0*(\d+)([.,]0+)?", student_id)
    return number[1] if number else student_id.strip()
