"""Finding the last run's wells in a pasted window, by their form alone.

Whose the other lines are cannot be known, so they are neither blamed nor excused.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from game.checking.format_faults import FLOOR, HEADER, FormatFault, Part
from game.checking.output_format import OutputFormat, uncoloured
from game.checking.printout import NumberedLine
from game.engine.rules import Game, Move
from game.formats.outputs import floor_line, header_line

_CRASH = re.compile(
    r"Segmentation fault|core dumped|Floating point exception|Bus error|Aborted|Abort trap"
    r"|stack smashing|Sanitizer|SIG(SEGV|ABRT|FPE|BUS)|0xC0000\w{3}|-10737\d{5}|code:? 13[469]\b",
    re.IGNORECASE,
)
_FEWEST_ROWS = 3  # in a row; fewer look like a well by chance


class Paste(NamedTuple):
    lines: list[NumberedLine]  # from the first well of the last run to its last
    others: list[NumberedLine]  # before and after those, without blank ones
    faults: list[FormatFault]  # in how the last well ends

    @property
    def crash(self) -> NumberedLine | None:
        return next((line for line in reversed(self.others) if _CRASH.search(line[1])), None)


def last_run(
    game: Game, moves: Sequence[Move], lines: list[NumberedLine], output_format: OutputFormat
) -> Paste:
    texts = [uncoloured(text) for _, text in lines]
    if not (wells := _wells(game, texts, output_format)):
        return Paste([], _written(lines), [])
    gaps = [
        texts[a:b]
        for a, b in zip([0, *(w.stop for w in wells)], (w.start for w in wells), strict=False)
    ]
    first = _start_of_last_run(game, moves, gaps)
    start, end = wells[first].start, wells[-1].stop
    if game.output.every_drop:
        headers = [n for n in range(start - len(gaps[first]), start) if HEADER.search(texts[n])]
        start = max(reversed(headers), key=lambda n: len(HEADER.findall(texts[n])), default=start)

    # A prompt straight after the last row can pass for more squares.
    row, rows = _plain_row(game), len(wells[-1])
    if rows > 1 and re.fullmatch(rf"{row}\n{row}.*\S.*", "\n".join(texts[end - 2 : end])):
        end, rows = end - 1, rows - 1
    own, after, faults = _with_its_ending(game, lines[start:end], lines[end:], rows)
    return Paste(own, _written(lines[:start] + after), faults)


def _with_its_ending(
    game: Game, own: list[NumberedLine], after: list[NumberedLine], rows: int
) -> tuple[list[NumberedLine], list[NumberedLine], list[FormatFault]]:
    """Moves what ends the last well, of so many `rows`, from the lines after it to its own."""
    number, text = after[0] if after else (0, "")
    last = re.escape(floor_line(game)) if game.output.wall else _plain_row(game)
    is_due = game.output.wall or rows == game.grid.height - 1
    if is_due and (glued := re.fullmatch(rf"({last})(.*\S.*)", text)):
        kind = "The last line needs a newline straight after it."
        fault = FormatFault(Part.ENDING, kind, number, glued[1], text)
        return [*own, (number, glued[1])], [(number, glued[2]), *after[1:]], [fault]
    for floor in _written(after)[:1] if game.output.wall else ():
        if FLOOR.match(uncoloured(floor[1])):
            count = after.index(floor) + 1
            return own + after[:count], after[count:], []
    if game.output.every_drop and text.strip() and rows >= game.grid.height:
        kind = "The blank line after a board is missing."
        return own, after, [FormatFault(Part.FRAME, kind, number, "")]
    return own, after, []


def _wells(game: Game, texts: Sequence[str], output_format: OutputFormat) -> list[range]:
    """The places of the lines that are rows, in blocks."""
    height, is_row = game.grid.height, {t: bool(output_format.read(game, t)) for t in {*texts}}
    groups = (
        list(group)
        for found, group in groupby(range(len(texts)), lambda n: is_row[texts[n]])
        if found
    )
    blocks = [range(group[0], group[-1] + 1) for group in groups]
    tall = [block for block in blocks if len(block) >= min(_FEWEST_ROWS, height)]
    if not tall:  # there may be a debugging line after each row
        return [range(blocks[0].start, blocks[-1].stop)] if len(blocks) >= height else []
    # A compiler's `|   ^` just above a well is no row of it.
    marks = {*"".join(texts[n] for n in tall[0][-height:]), game.filled, game.empty}
    while len(tall[0]) > height and not {*texts[tall[0].start]} <= marks:
        tall[0] = tall[0][1:]
    return tall


def _start_of_last_run(game: Game, moves: Sequence[Move], gaps: Sequence[list[str]]) -> int:
    """The number of its first well. `gaps` has the lines before each well."""
    words = [[text for text in gap if text.strip() and not FLOOR.match(text)] for gap in gaps]
    if not (game.output.every_drop and moves):
        has_floor = [n for n, gap in enumerate(gaps) if not n or any(map(FLOOR.match, gap))]
        return max(n for n in has_floor if words[n] or not n)
    wanted, first = [header_line(move) for move in moves], 0
    for number in range(1, len(gaps)):
        header = words[number][-1:]
        is_opening = header and header in (wanted[:1], words[first][-1:])
        is_next = wanted[number - first :][:1] == wanted[:1]
        is_apart = words[number][1:] or (words[first] and len(gaps) - number >= len(moves) > 1)
        if is_opening and is_apart and not is_next:
            first = number
    return first


def _plain_row(game: Game) -> str:
    """A pattern for a right row without walls, and no square more."""
    square = f"[{re.escape(game.filled + game.empty)}]"
    return f"{square}{{{game.grid.width}}}(?!{square})"


def _written(lines: list[NumberedLine]) -> list[NumberedLine]:
    return [line for line in lines if line[1].strip()]
