"""Reading what a program printed: its boards, and apart from them the faults of its format."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game import limits
from game.checking.rows import PrintedRow, find_rows
from game.engine.rules import Game, Move
from game.engine.well import Well, to_bits
from game.errors import InputError
from game.formats.decoding import split_lines
from game.formats.outputs import floor_line, header_line
from game.wording import counted

_HEADER = re.compile(r"block|dropped|position|rotation", re.IGNORECASE)
_FLOOR = re.compile(r"\s*[+*#=|-]?[-=_]+[+*#=|-]?\s*$")


class Fault(NamedTuple):
    kind: str  # a sentence, the same for all faults of its kind
    line: int
    expected: str | None = None  # None where no line should be
    actual: str | None = None  # None where the line is missing


class Printout(NamedTuple):
    wells: list[Well]
    faults: list[Fault]


class _Line(NamedTuple):
    number: int
    text: str
    row: PrintedRow | None


class _Board(NamedTuple):
    before: list[_Line]  # the lines since the last board, and any strays among this one's rows
    rows: list[_Line]


def read_printout(game: Game, moves: Sequence[Move], text: str) -> Printout:
    """Newlines at the very end are ignored, since a paste does not keep them."""
    texts = _lines_of(game, moves, text)
    rows = find_rows(game, texts)
    boards, rest = _split(game, list(map(_Line, range(1, len(texts) + 1), texts, rows)))

    faults: list[Fault] = []
    end = len(texts) + 1
    if boards and not rest and len(boards[-1].rows) < game.grid.height:
        cut_off = boards.pop()
        rest = [line for line in cut_off.before if line.number < cut_off.rows[0].number]
        faults.append(Fault("The output stops in the middle of a board.", end))
    if len(boards) > 1 and not game.output.every_drop:
        kind = f"There are {len(boards):,} wells. Print the well once, after the last drop."
        faults.append(Fault(kind, boards[0].rows[0].number))
        faults += _strays(boards[0].before)
        boards = [_Board([], boards[-1].rows)]

    for index, board in enumerate(boards):
        move = moves[min(index, len(moves) - 1)] if moves and game.output.every_drop else None
        faults += _between(game, board.before, board.rows[0].number, index > 0, move)
        faults += _row_faults(game, board.rows)
    next_move = moves[len(boards)] if game.output.every_drop and len(boards) < len(moves) else None
    if next_move and rest and _HEADER.search(rest[-1].text):
        rest = rest[:-1]  # the header of a board that never came
    faults += _between(game, rest, end, bool(boards), None)
    faults += _count_faults(len(boards), len(moves) if game.output.every_drop else 1, end)
    faults.sort(key=lambda fault: fault.line)
    return Printout([_well(game, board.rows) for board in boards], faults)


def _lines_of(game: Game, moves: Sequence[Move], text: str) -> list[str]:
    text = text.rstrip("\n")
    boards = len(moves) if game.output.every_drop else 1
    if text.count("\n") > boards * (game.grid.height + 2) + limits.EXTRA_OUTPUT_LINES:
        raise InputError(
            f"This output has over {limits.EXTRA_OUTPUT_LINES:,} lines too many, which is the "
            "limit. Look for a loop that never ends, or take out the debugging lines."
        )
    return split_lines(text) if text else []


def _split(game: Game, lines: list[_Line]) -> tuple[list[_Board], list[_Line]]:
    """The boards, and the lines after the last."""
    height = game.grid.height
    boards: list[_Board] = []
    others: list[_Line] = []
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
    # Boards with no line between them run together.
    return [
        _Board(board.before if start == 0 else [], board.rows[start : start + size])
        for board in boards
        for size in [len(board.rows) if len(board.rows) % height else height]
        for start in range(0, len(board.rows), size)
    ], others


def _ends_board(game: Game, text: str) -> bool:
    return bool(_HEADER.search(text) if game.output.every_drop else _FLOOR.match(text))


def _well(game: Game, lines: list[_Line]) -> Well:
    rows = [line.row for line in reversed(lines[-game.grid.height :]) if line.row]
    return to_bits(game.grid, ((x, y) for y, row in enumerate(rows) for x in row.columns))


def _between(
    game: Game, lines: list[_Line], end: int, after_board: bool, next_move: Move | None
) -> Iterator[Fault]:
    """Match the lines between two boards with the floor, blank line and header wanted there."""
    lines = list(lines)
    if after_board and game.output.wall:
        floor = next((line for line in lines if _FLOOR.match(line.text)), None)
        yield from _expect(lines, floor, floor_line(game), "The floor", end)
    if after_board and game.output.every_drop and (next_move or lines):
        blank = next((line for line in lines if not line.text.strip()), None)
        place = lines[0].number if lines else end
        yield from _expect(lines, blank, "", "The blank line after a board", place)
    if next_move:
        wanted = header_line(next_move)
        written = [line for line in lines if line.text.strip() and line.number < end]
        header = max(
            reversed(written),
            key=lambda line: (wanted in line.text, len(_HEADER.findall(line.text))),
            default=None,
        )
        yield from _expect(lines, header, wanted, "A header", end)
    yield from _strays(lines)


def _expect(
    lines: list[_Line], found: _Line | None, wanted: str, name: str, place: int
) -> Iterator[Fault]:
    if found is None:
        yield Fault(f"{name} is missing.", place, wanted)
        return
    lines.remove(found)
    if found.text != wanted:
        kind = _padding_kind(found.text, wanted) or f"{name} is wrong."
        yield Fault(kind, found.number, wanted, found.text)


def _strays(lines: list[_Line]) -> Iterator[Fault]:
    for line in lines:
        stray = "There is stray text, such as a prompt or a debugging line."
        kind = stray if line.text.strip() else "There is a blank line too many."
        yield Fault(kind, line.number, None, line.text)


def _padding_kind(actual: str, wanted: str) -> str:
    """What is wrong with a line that is right but for something at its ends."""
    if wanted not in actual:
        return ""
    before, _, after = actual.partition(wanted) if wanted else ("", "", actual)
    if (before + after).strip():
        return "There is stray text on the same line, such as a prompt with no newline."
    return "A line has trailing spaces." if after else "A line starts with extra spaces."


def _row_faults(game: Game, lines: list[_Line]) -> Iterator[Fault]:
    width, height, wall = game.grid.width, game.grid.height, game.output.wall
    if len(lines) != height:
        kind = f"A board has {counted(len(lines), 'row')}, not {height}."
        yield Fault(kind, lines[0].number)
    for number, text, row in lines:
        assert row
        cells = "".join(game.filled if x in row.columns else game.empty for x in range(width))
        wanted = wall + cells + wall
        if text == wanted:
            continue
        if len(row.cells) != width:
            kind = f"A row has {counted(len(row.cells), 'square')}, not {width}."
        elif row.cells != cells:
            empty = "a space" if game.empty == " " else f"`{game.empty}`"
            kind = f"The characters are wrong: print `{game.filled}` for filled, {empty} for empty."
        elif cells not in text:
            kind = "There are spaces between the squares."
        else:
            walls = f"Each row needs `{wall}` at both ends." if wall else ""
            kind = _padding_kind(text, wanted) or walls
        yield Fault(kind, number, wanted, text)


def _count_faults(found: int, wanted: int, end: int) -> Iterator[Fault]:
    if wanted and not found:
        yield Fault("There is no whole board. Is this all that your program printed?", end)
    elif found < wanted:
        yield Fault(f"The output stops early, after {found:,} of {wanted:,} boards.", end)
    elif found > wanted:
        yield Fault(f"The output has {counted(found, 'board')}, not {wanted:,}.", end)
