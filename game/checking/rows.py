"""Telling the rows of a well from the other lines that a program printed, however they look."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from game.engine.rules import Game

_WALLED = re.compile(r"\|([^|]*)\|")
_EMPTY_MARKS = " ._-0o\0"
_FILLED_MARKS = "#Xx*@1O\N{FULL BLOCK}"


class PrintedRow(NamedTuple):
    columns: frozenset[int]  # the filled ones
    cells: str  # one character a square, as printed


def find_rows(game: Game, lines: Sequence[str]) -> list[PrintedRow | None]:
    """For each line, the row that it draws, if it draws one."""
    width, distinct = game.grid.width, set(lines)
    walled = {line: found[1] for line in distinct if (found := _WALLED.search(line))}
    is_walled = sum(line in walled for line in lines) > game.grid.height // 2
    if "|" in (game.filled, game.empty):
        is_walled = bool(game.output.wall)
        walled = {line: line.strip()[1:-1] for line in distinct if line.strip().startswith("|")}
    drawn = walled if is_walled else {line: _unframed(game, line) for line in distinct}
    drawn = {line: _unspaced(cells, width) for line, cells in drawn.items()}

    marks = Counter(mark for line in lines for mark in set(drawn.get(line, "")))
    whole = {mark for cells in drawn.values() if len(cells) == width for mark in cells}
    empty = _mark_in_use(game.empty, _EMPTY_MARKS.replace(game.filled, ""), marks, whole)
    filled = _mark_in_use(game.filled, _FILLED_MARKS.replace(empty, ""), marks, whole)
    allowed = {empty, filled, *game.pieces}

    def read(cells: str) -> PrintedRow | None:
        if abs(len(cells) - width) > (width // 2 if is_walled else min(2, width // 3)):
            return None
        if not (is_walled or allowed.issuperset(cells)):
            return None
        squares = enumerate(cells[:width])
        return PrintedRow(frozenset(x for x, mark in squares if mark not in (empty, "\0")), cells)

    rows = {line: read(cells) for line, cells in drawn.items()}
    return [rows.get(line) for line in lines]


def _unframed(game: Game, line: str) -> str:
    """Without the spaces at its ends, unless they may be squares."""
    if " " not in (game.empty, game.filled):
        return line if len(line) == game.grid.width else line.strip(" \t")
    return line[: game.grid.width] + line[game.grid.width :].rstrip(" \t")


def _unspaced(cells: str, width: int) -> str:
    """Undo a space printed after or before every square."""
    if width > 1 and 2 * width - 1 <= len(cells) <= 2 * width + 1:
        for start in (0, 1):
            if not cells[1 - start :: 2].strip() and len(cells[start::2]) >= width:
                return cells[start::2][:width]
    return cells


def _mark_in_use(right: str, others: str, lines_with: Counter[str], whole: set[str]) -> str:
    """The character that the program uses where it should use `right`."""
    if right in whole:
        return right
    return max(sorted(whole & set(others)), key=lambda mark: lines_with[mark], default=right)
