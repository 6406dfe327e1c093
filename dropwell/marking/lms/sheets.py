"""A CSV file in which single cells can be changed, with every other byte kept as it was."""

import re

from game.formats.decoding import to_text


class Sheet:
    """Not the csv module, which would quote every cell its own way when writing."""

    def __init__(self, content: bytes) -> None:
        text, self._encoding = to_text(content)
        header = re.sub('"[^"]*"', "", re.split("[\r\n]", text.lstrip(), maxsplit=1)[0])
        self.delimiter = max(",;\t", key=header.count)

        cell = rf'("(?:[^"]|"")*")?([^{self.delimiter}\r\n]*)({self.delimiter}|\r\n?|\n|\Z)'
        self._rows: list[list[list[str]]] = [[]]  # each cell as it is written, and what ends it
        for quoted, plain, end in re.findall(cell, text):
            self._rows[-1].append([quoted + plain, end])
            if end != self.delimiter:
                self._rows.append([])
        self.rows = [[_unquoted(written) for written, _ in row] for row in self._rows]

    def cell(self, row: int, column: int) -> str:
        return "".join(self.rows[row][column : column + 1])

    def put(self, row: int, column: int, text: str) -> None:
        cells = self._rows[row]
        while len(cells) <= column:  # a spreadsheet may leave out empty cells at the end
            cells.append(["", cells[-1][1]])
            cells[-2][1] = self.delimiter
        needs_quotes = cells[column][0].startswith('"') or self.delimiter in text
        cells[column][0] = f'"{text}"' if needs_quotes else text

    def to_bytes(self) -> bytes:
        text = "".join(written + end for row in self._rows for written, end in row)
        return text.encode(self._encoding)


def _unquoted(written: str) -> str:
    return re.sub(r'^"(.*)"$', r"\1", written.strip(), flags=re.S).replace('""', '"').strip()
