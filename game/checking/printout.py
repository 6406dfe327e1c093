"""Reading what a program printed: its boards, and the lines around them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from game import limits
from game.checking.format_faults import (
    FLOOR,
    HEADER,
    FormatFault,
    Part,
    PrintedLine,
    between,
    count_faults,
    row_faults,
    strays,
)
from game.checking.output_format import OutputFormat, uncoloured
from game.engine.rules import Game, Move
from game.engine.well import Well, to_bits
from game.errors import InputError
from game.formats.decoding import split_lines
from game.formats.outputs import floor_line, row_pattern

NumberedLine = tuple[int, str]

# A program that is run hundreds of times prints the same few rows again and again.
_read_row = lru_cache(512)(OutputFormat.read)


class Printout(NamedTuple):
    wells: list[Well]
    faults: list[FormatFault]
    whole_rows: int  # These have the right width, in boards of the right height.
    size: tuple[int, int]  # The last board has so many columns and rows.


class _Board(NamedTuple):
    # These are the lines since the last board, and any strays among this one's rows.
    before: list[PrintedLine]
    rows: list[PrintedLine]


def lines_of(game: Game, moves: Sequence[Move], text: str) -> list[NumberedLine]:
    """Return an output's lines with their numbers, without the newlines at its end.

    Raise InputError if it is past a limit.
    """
    text = text.rstrip("\n")
    boards = len(moves) if game.output.every_drop else 1
    if text.count("\n") > boards * (game.grid.height + 2) + limits.EXTRA_OUTPUT_LINES:
        raise InputError(
            f"This output has over {limits.EXTRA_OUTPUT_LINES:,} lines too many, which is the "
            "limit. Look for a loop that never ends, or take out the debugging lines."
        )
    lines = enumerate(split_lines(text), 1) if text else ()
    return [(number, part) for number, line in lines for part in _rows_apart(game, line)]


def _rows_apart(game: Game, line: str) -> list[str]:
    """Split a line that holds a whole well, or the last row and the floor, into its parts."""
    floor = floor_line(game)
    if game.output.wall and len(line) == 2 * len(floor) and line.endswith(game.output.wall + floor):
        return [line.removesuffix(floor), floor]
    if len(line) < game.grid.width * game.grid.height or game.grid.height < 3:
        return [line]
    row = row_pattern(game)
    parts = re.split(f"((?:{row}){{{game.grid.height}}})", line)
    apart = (re.findall(row, part) if n % 2 else [part] for n, part in enumerate(parts))
    return [each for group in apart for each in group if each]


def read_printout(
    game: Game, moves: Sequence[Move], lines: Sequence[NumberedLine], output_format: OutputFormat
) -> Printout:
    """Read the wells from an output's lines, and find every fault of format among them."""
    height = game.grid.height
    end = lines[-1][0] + 1 if lines else 1
    plain = {text: uncoloured(text) for _, text in lines}
    rows = {text: _read_row(output_format, game, shown) for text, shown in plain.items()}
    boards, rest = _split(
        game, _without_lids(game, [PrintedLine(n, plain[t], rows[t]) for n, t in lines])
    )

    colour = "There are colour codes. Print plain text."
    faults = [
        FormatFault(Part.CHARACTERS, colour, n, plain[text], text)
        for n, text in lines
        if plain[text] != text
    ]
    joined = dict.fromkeys(n for (n, _), (other, _) in pairwise(lines) if n == other)
    faults += [FormatFault(Part.SPACING, "Each row needs a newline at its end.", n) for n in joined]
    usual_height = len(boards[0].rows) if len(boards) > 1 else height - 1
    if boards and not rest and len(boards[-1].rows) < min(height, usual_height):
        cut_off = boards.pop()
        rest = [line for line in cut_off.before if line.number < cut_off.rows[0].number]
        faults.append(
            FormatFault(
                Part.WELLS, "The output stops in the middle of a board.", end, is_of_count=True
            )
        )
    boards = _without_extra_wells(game, moves, boards, faults)

    for index, board in enumerate(boards):
        move = moves[min(index, len(moves) - 1)] if moves and game.output.every_drop else None
        faults += between(game, board.before, board.rows[0].number, index > 0, move)
        faults += row_faults(game, output_format, board.rows)
    next_move = moves[len(boards)] if game.output.every_drop and len(boards) < len(moves) else None
    if next_move and rest and HEADER.search(rest[-1].text):
        rest = rest[:-1]  # The last line is the header of a board that never came.
    faults += between(game, rest, end, bool(boards), None)
    faults += count_faults(len(boards), len(moves) if game.output.every_drop else 1, end)
    if joined:  # The blank line after such a board has become its newline.
        faults = [fault for fault in faults if fault.expected != ""]
    faults.sort(key=lambda fault: fault.line)
    whole = (line.row for board in boards if len(board.rows) == height for line in board.rows)
    whole_rows = sum(len(row.marks) == game.grid.width for row in whole if row)
    last = [len(line.row.marks) for board in boards[-1:] for line in board.rows if line.row]
    size = max(last, default=0), len(last)
    return Printout([_well(game, board.rows) for board in boards], faults, whole_rows, size)


def _without_lids(game: Game, lines: list[PrintedLine]) -> list[PrintedLine]:
    """Return the lines, where a floor or a lid drawn in the filled character is no longer a row.

    Unlike a full row, it is there in every board.
    """
    height = game.grid.height
    blocks = [list(group) for _, group in groupby(lines, lambda line: bool(line.row))]
    tall = [each for each in blocks if each[0].row and height > 2 and len(each) - height in (1, 2)]

    def is_solid(line: PrintedLine) -> bool:
        return (
            len(line.row.columns if line.row else ()) == game.grid.width
            and len(set(line.text)) == 1
        )

    for spare, index in enumerate((-1, 0), 1):
        its_blocks = [block for block in tall if len(block) >= height + spare]
        if all(is_solid(block[index]) for block in its_blocks):
            for block in its_blocks:
                block[index] = block[index]._replace(row=None)
    return [line for block in blocks for line in block]


def _without_extra_wells(
    game: Game, moves: Sequence[Move], boards: list[_Board], faults: list[FormatFault]
) -> list[_Board]:
    """Return the boards that the exercise asks for, and note any others in `faults`."""
    if not game.output.every_drop:
        if len(boards) < 2:
            return boards
        kind = f"There are {len(boards):,} wells. Print the well once, after the last drop."
        faults += [
            FormatFault(Part.WELLS, kind, boards[0].rows[0].number),
            *strays(boards[0].before),
        ]
        return [_Board([], boards[-1].rows)]

    headed = [any(HEADER.search(line.text) for line in board.before) for board in boards]
    if len(boards) <= len(moves) or not 0 < sum(headed) < len(boards):
        return boards
    extra = boards[headed.index(False)].rows[0].number
    faults.append(
        FormatFault(
            Part.WELLS, "There is a well too many. Print one after each drop, and no other.", extra
        )
    )
    kept: list[_Board] = []
    for board, has_header in zip(boards, headed, strict=True):
        if has_header:
            kept.append(board if kept or headed[0] else board._replace(before=board.before[-1:]))
        elif kept:
            kept[-1] = kept[-1]._replace(rows=board.rows)
    return kept


def _split(game: Game, lines: list[PrintedLine]) -> tuple[list[_Board], list[PrintedLine]]:
    """Split the lines into boards, and return those and the lines after the last."""
    height = game.grid.height
    boards: list[_Board] = []
    others: list[PrintedLine] = []
    is_open = False
    for line in lines:
        if line.row:
            if not is_open:
                boards.append(_Board([], []))
            boards[-1].before.extend(others)
            boards[-1].rows.append(line)
            others, is_open = [], True
        else:
            others.append(line)
            if is_open and (len(boards[-1].rows) >= height or _ends_board(game, line.text)):
                is_open = False
    return [each for board in boards for each in _boards_apart(board, height)], others


def _boards_apart(board: _Board, height: int) -> list[_Board]:
    """Split a board that is really several, printed with no line between them."""
    if len(board.rows) % height:
        return [board]
    starts = range(0, len(board.rows), height)
    return [_Board(board.before if n == 0 else [], board.rows[n : n + height]) for n in starts]


def _ends_board(game: Game, text: str) -> bool:
    return bool(HEADER.search(text) if game.output.every_drop else FLOOR.match(text))


def _well(game: Game, lines: list[PrintedLine]) -> Well:
    rows = [line.row for line in reversed(lines[-game.grid.height :]) if line.row]
    return to_bits(game.grid, ((x, y) for y, row in enumerate(rows) for x in row.columns))
