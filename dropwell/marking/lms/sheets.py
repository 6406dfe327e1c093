"""A CSV file in which single cells can be changed, with every other byte kept as it was."""

import re
from collections.abc import Callable, Collection, Sequence

from game.formats.decoding import to_text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_LINES_ABOVE_A_HEADER = 10


class Sheet:
    """Not the csv module, which would quote every cell its own way when writing."""

    def __init__(self, content: bytes, is_header: Callable[[list[str]], bool]) -> None:
        """`is_header` is given a row's cells in lower case. Without such a row, the first is it."""
        text, self._encoding = to_text(content)
        top = re.split("[\r\n]+", re.sub('"[^"]*"', "", text), maxsplit=_LINES_ABOVE_A_HEADER)
        self.delimiter = max(
            ",;\t", key=lambda mark: sum(line.count(mark) for line in top[:-1] or top)
        )
        if declared := re.match(r'"?sep=(.)', text):
            self.delimiter = declared[1]

        between = re.escape(self.delimiter)
        cell = rf'( *"(?:[^"]|"")*")?([^{between}\r\n]*)({between}|\r\n?|\n|\Z)'
        self._rows: list[list[list[str]]] = [[]]  # each cell as it is written, and what ends it
        for quoted, plain, end in re.findall(cell, text):
            self._rows[-1].append([quoted + plain, end])
            if end != self.delimiter:
                self._rows.append([])
        self.rows = [[_unquoted(written) for written, _ in row] for row in self._rows]
        lowered = ([cell.casefold() for cell in row] for row in self.rows[:_LINES_ABOVE_A_HEADER])
        self.header_row = next((n for n, row in enumerate(lowered) if is_header(row)), 0)
        self.header = [cell.casefold() for cell in self.rows[self.header_row]]
        self.body = [n for n, row in enumerate(self.rows) if n > self.header_row and any(row)]

    def cell(self, row: int, column: int) -> str:
        return "".join(self.rows[row][column : column + 1])

    def line_of(self, row: int) -> int:
        """The row's number in a spreadsheet."""
        return row + 1

    def put(self, row: int, column: int, text: str) -> None:
        cells = self._rows[row]
        while len(cells) <= column:  # a spreadsheet may leave out empty cells at the end
            cells.append(["", cells[-1][1]])
            cells[-2][1] = self.delimiter
        cells[column][0] = self._written(text, cells[column][0].startswith('"'))

    def append(self, texts: Sequence[str]) -> None:
        end = self._rows[self.header_row][-1][1] or "\r\n"
        self._rows = [row for row in self._rows if any(map(any, row))]
        self._rows[-1][-1][1] = self._rows[-1][-1][1] or end
        self._rows.append([[self._written(text), self.delimiter] for text in texts])
        self._rows[-1][-1][1] = end

    def to_bytes(self, first_row: int = 0, columns: Collection[int] | None = None) -> bytes:
        """In the file's own encoding, or in UTF-8 if that lacks a character."""
        text = "".join(
            self.delimiter.join(
                cell for n, (cell, _) in enumerate(row) if not columns or n in columns
            )
            + row[-1][1]
            for row in self._rows[first_row:]
            if row
        )
        try:
            return text.encode(self._encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8-sig")

    def _written(self, text: str, is_quoted: bool = False) -> str:
        needs_quotes = is_quoted or any(mark in text for mark in f'{self.delimiter}"\r\n')
        return '"{}"'.format(text.replace('"', '""')) if needs_quotes else text


def as_text(cell: str) -> str:
    """The cell, in a form that a spreadsheet will not take for a formula."""
    is_formula = cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def _unquoted(written: str) -> str:
    return re.sub(r'^"(.*)"$', r"\1", written.strip(), flags=re.S).replace('""', '"').strip()
