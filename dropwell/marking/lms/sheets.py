"""A CSV file as a spreadsheet saves it, which can be changed and written back in the same style."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from game.errors import InputError
from game.formats.decoding import to_text

# A spreadsheet that expects another delimiter starts a new cell inside ours, whatever the quotes.
_CELL_START = r"(^|[;,\t\r\n])"
_FORMULA = r'(?=[\s"]*[=+\-@])'
_LINES_ABOVE_A_HEADER = 10

csv.field_size_limit(2**24)  # Moodle's worksheet holds whatever a student typed.


class Sheet:
    def __init__(self, content: bytes, is_header: Callable[[list[str]], bool]) -> None:
        """Read a table, and raise InputError at a quotation mark that is out of place.

        The header is the first row whose cells, in lower case, satisfy `is_header`, or else the
        first row of all.
        """
        text, self._encoding, has_mark = to_text(content)
        self._mark = "\ufeff" if has_mark else ""
        top = re.split("[\r\n]+", re.sub('"[^"]*"', "", text), maxsplit=_LINES_ABOVE_A_HEADER)
        self.delimiter = max(
            ",;\t", key=lambda mark: sum(line.count(mark) for line in top[:-1] or top)
        )
        if declared := re.match(r'"?sep=([^"\r\n])', text):
            self.delimiter = declared[1]
        self._line_end = "\r\n" if "\r" in text else "\n"
        self.rows: list[list[str]] = []
        lines = io.StringIO(text, newline="")
        try:
            self.rows += csv.reader(
                lines, delimiter=self.delimiter, skipinitialspace=True, strict=True
            )
        except csv.Error:
            raise InputError(
                'a cell that starts with `"` must end with one. Write any `"` inside it twice.',
                self.line_of(len(self.rows)),
            ) from None
        self.rows = self.rows or [[]]
        firsts = range(min(len(self.rows), _LINES_ABOVE_A_HEADER))
        self.header_row = next((n for n in firsts if is_header(self._lowered(n))), 0)
        self.header = self._lowered(self.header_row)
        self.body = [n for n in range(self.header_row + 1, len(self.rows)) if any(self.cells(n))]

    def cells(self, row: int) -> list[str]:
        return [cell.strip() for cell in self.rows[row]]

    def cell(self, row: int, column: int) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column < len(cells) else ""

    def line_of(self, row: int) -> int:
        """Return the number that a spreadsheet shows for this row."""
        return row + 1

    def put(self, row: int, column: int, text: str) -> None:
        cells = self.rows[row]
        # A spreadsheet may leave out a row's last empty cells.
        cells += [""] * (column + 1 - len(cells))
        cells[column] = text

    def to_bytes(self, rows: Iterable[Sequence[str]]) -> bytes:
        """Encode the rows as this file was encoded, or in UTF-8 if that lacks a character."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self._line_end).writerows(rows)
        try:
            return (self._mark + text.getvalue()).encode(self._encoding)
        except UnicodeEncodeError:
            return text.getvalue().encode("utf-8-sig")

    def _lowered(self, row: int) -> list[str]:
        return [cell.casefold() for cell in self.cells(row)]


def as_text(cell: str) -> str:
    """Return the cell in a form of which no spreadsheet will take any part for a formula."""
    return re.sub(_CELL_START + _FORMULA, r"\1'", cell)


def from_text(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", cell)
