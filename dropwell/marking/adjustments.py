"""The lecturer's own decisions, in `adjustments.csv`. Dropwell only ever adds rows to it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dropwell.marking.lms.sheets import Sheet, as_text, from_text
from dropwell.marking.marks import Mark
from dropwell.writing import write_whole
from game.errors import InputError
from game.wording import listed, quoted

FILE_NAME = "adjustments.csv"
_COLUMNS = ("id", "student", "mark", "extra", "comment", "late_waived")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d+)?|[.,]\d+)")
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"no", "n", "false", "0", ""}


class Adjustment(NamedTuple):
    mark: float | None = None
    extra: float = 0
    comment: str = ""
    is_late_waived: bool = False

    def applied_to(self, mark: Mark, late_cost: float) -> Mark:
        mark = mark.plus("Handed in late", 0 if self.is_late_waived else -late_cost)
        if self.mark is not None:
            return mark.plus("Your lecturer has set the mark", self.mark - mark.total)
        return mark.plus("From your lecturer", self.extra)


class Adjustments:
    def __init__(self, path: Path) -> None:
        """Raises InputError at the first bad cell."""
        new = ("\ufeff" + ",".join(_COLUMNS) + "\r\n").encode()  # the mark tells Excel of UTF-8
        self._path, self._content = path, path.read_bytes() if path.exists() else b""
        self._sheet = Sheet(self._content or new, is_header=lambda cells: "id" in cells)
        self._header = [re.sub(r"\W+", "_", title) for title in self._sheet.header]
        if missing := [name for name in _COLUMNS if name != "student" and name not in self._header]:
            line = self._sheet.line_of(self._sheet.header_row)
            raise InputError(f"the header has no {listed(map(quoted, missing), 'or')}.", line)
        self._by_id: dict[str, Adjustment] = {}
        for row in self._sheet.body:
            cells = {
                name: from_text(self._sheet.cell(row, n)) for n, name in enumerate(self._header)
            }
            try:
                if any(self._sheet.rows[row][len(self._header) :]):
                    raise InputError(
                        "this row has more cells than the header. Put text with commas in quotes."
                    )
                self._take(cells)
            except InputError as error:
                raise InputError(str(error), self._sheet.line_of(row)) from None

    def of(self, *ids: str) -> Adjustment:
        """That of a student who goes by any of these ids."""
        found = (self._by_id.get(_key(each), Adjustment()) for each in ids)
        return next((each for each in found if each != Adjustment()), Adjustment())

    def for_nobody_in(self, ids: list[str]) -> list[str]:
        """The ids of the rows that hold a decision, and are not among these."""
        known = set(map(_key, ids))
        return [
            key for key, each in self._by_id.items() if each != Adjustment() and key not in known
        ]

    def add_rows(self, students: Mapping[str, str]) -> None:
        """For those of these ids, with their names, that have none."""
        if self._path.exists() and self._path.read_bytes() != self._content:
            raise InputError(f"{FILE_NAME} was saved while this ran. Run the same command again.")
        for student_id, name in students.items():
            if _key(student_id) not in self._by_id:
                cells = {"id": as_text(student_id), "student": as_text(name)}
                self._sheet.append([cells.get(title, "") for title in self._header])
        if (content := self._sheet.to_bytes()) != self._content:
            write_whole(self._path, content)

    def _take(self, cells: Mapping[str, str]) -> None:
        waived = cells["late_waived"].lower()
        if waived not in _YES | _NO:
            raise InputError(f"`late_waived` must be `yes`, `no` or empty, not {quoted(waived)}.")
        mark, extra = _number(cells, "mark", 0), _number(cells, "extra", -100)
        new, key = Adjustment(mark, extra or 0, cells["comment"], waived in _YES), _key(cells["id"])
        if new == Adjustment():
            self._by_id.setdefault(key, new)
        elif not key:
            raise InputError("this row has no `id`, so it is for nobody.")
        elif self._by_id.get(key, new) not in (new, Adjustment()):
            raise InputError(
                f"an earlier row for the id {quoted(cells['id'])} says something else."
            )
        else:
            self._by_id[key] = new


def _number(cells: Mapping[str, str], name: str, least: int) -> float | None:
    text = cells[name].replace("\N{MINUS SIGN}", "-").removesuffix("%").strip()
    if not text:
        return None
    if not _NUMBER.fullmatch(text) or not least <= float(text.replace(",", ".")) <= 100:
        raise InputError(
            f"`{name}` must be a number from {least} to 100, not {quoted(cells[name])}."
        )
    return float(text.replace(",", "."))


def _key(student_id: str) -> str:
    """The same for an id and for what a spreadsheet makes of it: `007`, `7` and `7.0`."""
    number = re.fullmatch(r"0*(\d+)([.,]0+)?", student_id)
    return number[1] if number else student_id.strip()
