"""Faults of format: what is wrong with a program's lines, apart from the squares that they show."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from game.checking.output_format import OutputFormat, PrintedRow
from game.engine.rules import Game, Move
from game.formats.outputs import floor_line, header_line
from game.wording import counted

HEADER = re.compile(r"block|dropped|position|rotation", re.IGNORECASE)
FLOOR = re.compile(r"\s*\S?([-=_~*#\u2500\u2550]|- )\1+-?\S?\s*$|\+-\+$")


class Part(Enum):
    """The part of an output that a fault is in."""

    SIZE = auto()
    CHARACTERS = auto()
    SPACING = auto()  # These are the walls and spaces in a row.
    FRAME = auto()  # These are the floor, the header and the blank line.
    STRAY = auto()
    ENDING = auto()
    WELLS = auto()  # This is how many wells there are.


class FormatFault(NamedTuple):
    part: Part
    kind: str  # This sentence is the same for all faults of one kind.
    line: int
    expected: str | None = None  # It is None where no line should be.
    actual: str | None = None  # It is None where the line is missing.
    # There are too many boards or too few, which need not be the printing's fault.
    is_of_count: bool = False


class PrintedLine(NamedTuple):
    number: int
    text: str
    row: PrintedRow | None


def between(
    game: Game, lines: list[PrintedLine], end: int, after_board: bool, next_move: Move | None
) -> Iterator[FormatFault]:
    """Match the lines between two boards with the floor, blank line and header wanted there."""
    lines = list(lines)
    if after_board and game.output.wall:
        floor = next((line for line in lines if FLOOR.match(line.text)), None)
        yield from _expect(lines, floor, floor_line(game), "The floor", end)
    if after_board and game.output.every_drop and (next_move or lines):
        blank = next((line for line in lines if not line.text.strip()), None)
        place = lines[0].number if lines else end
        yield from _expect(lines, blank, "", "The blank line after a board", place)
    if next_move:
        wanted = header_line(next_move)
        written = [line for line in lines if line.text.strip() and line.number <= end]
        header = max(
            reversed(written),
            key=lambda line: (wanted in line.text, len(HEADER.findall(line.text))),
            default=None,
        )
        yield from _expect(lines, header, wanted, "A header", end)
    yield from strays(lines)


def _expect(
    lines: list[PrintedLine], found: PrintedLine | None, wanted: str, name: str, place: int
) -> Iterator[FormatFault]:
    if found is None:
        yield FormatFault(Part.FRAME, f"{name} is missing.", place, wanted)
        return
    lines.remove(found)
    if found.text != wanted:
        kind = _padding_kind(found.text, wanted) or f"{name} is wrong."
        yield FormatFault(Part.FRAME, kind, found.number, wanted, found.text)


def strays(lines: list[PrintedLine]) -> Iterator[FormatFault]:
    for line in lines:
        stray = "There is stray text, such as a prompt or a debugging line."
        kind = stray if line.text.strip() else "There is a blank line too many."
        yield FormatFault(Part.STRAY, kind, line.number, None, line.text)


def _padding_kind(actual: str, wanted: str) -> str:
    """Return what is wrong with a line that is right but for something at its ends."""
    if wanted not in actual:
        return ""
    before, _, after = actual.partition(wanted) if wanted else ("", "", actual)
    if (before + after).strip():
        return "There is stray text on the same line, such as a prompt with no newline."
    return "A line has trailing spaces." if after else "A line starts with extra spaces."


def row_faults(
    game: Game, output_format: OutputFormat, lines: list[PrintedLine]
) -> Iterator[FormatFault]:
    height, wall = game.grid.height, game.output.wall
    if len(lines) != height:
        kind = f"A board has {counted(len(lines), 'row')}, not {height}."
        yield FormatFault(Part.SIZE, kind, lines[0].number)
    for number, text, row in lines:
        assert row
        cells = _cells(game, row.columns)
        if text != wall + cells + wall:
            yield FormatFault(
                *_row_fault(game, output_format, text, row, cells),
                number,
                wall + cells + wall,
                text,
            )


@lru_cache(512)
def _cells(game: Game, filled: frozenset[int]) -> str:
    return "".join(game.filled if x in filled else game.empty for x in range(game.grid.width))


def _row_fault(
    game: Game, output_format: OutputFormat, text: str, row: PrintedRow, cells: str
) -> tuple[Part, str]:
    if len(row.marks) != game.grid.width:
        return Part.SIZE, f"A row has {counted(len(row.marks), 'square')}, not {game.grid.width}."
    if output_format.stride == 1 and "".join(row.marks) != cells:
        empty = "a space" if game.empty == " " else f"`{game.empty}`"
        kind = f"The characters are wrong: print `{game.filled}` for filled, {empty} for empty."
        return Part.CHARACTERS, kind
    return Part.SPACING, _spacing_kind(game, output_format, text, cells)


def _spacing_kind(game: Game, output_format: OutputFormat, text: str, cells: str) -> str:
    wall = game.output.wall
    if output_format.stride > 1:
        return "There are spaces between the squares, or a square is more than one character."
    around = text.replace(cells, "", 1)
    if "\0" in around:
        return "A row has a zero byte, which does not show. It ends a string, and is not printed."
    if re.fullmatch(r"\W*(?:[Rr]ow *)?\d+\W*", around):
        return "The rows are numbered. Print only their squares."
    if padding := _padding_kind(text, wall + cells + wall):
        is_walled = not wall and output_format.wall
        return "The rows have walls. Print only their squares." if is_walled else padding
    if output_format.wall == wall and output_format.margin:
        return "There are spaces between the walls and the squares."
    return f"Each row needs `{wall}` at both ends." if wall else "A row is not whole."


def count_faults(found: int, wanted: int, end: int) -> Iterator[FormatFault]:
    if found == wanted:
        return
    if not found:
        kind = "There is no whole board. Is this all that your program printed?"
    elif found < wanted:
        kind = f"The output stops early, after {found:,} of {wanted:,} boards."
    else:
        kind = f"The output has {counted(found, 'board')}, not {wanted:,}."
    yield FormatFault(Part.WELLS, kind, end, is_of_count=True)
