"""Finding the wells in a pasted window, by their form alone.

Where a run starts is never guessed. Whose the other lines are cannot be known, so they are neither
blamed nor excused.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from game.checking.format_faults import FLOOR, HEADER, FormatFault, Part
from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat, uncoloured
from game.checking.printout import NumberedLine
from game.engine.rules import Game
from game.formats.outputs import floor_line, row_pattern

_CRASH = re.compile(
    r"Segmentation fault|core dumped|Floating point exception|Bus error|Aborted|Abort trap"
    r"|stack smashing|Sanitizer|SIG(SEGV|ABRT|FPE|BUS)|0xC0000\w{3}|-10737\d{5}|code:? 13[469]\b",
    re.IGNORECASE,
)
_FEWEST_ROWS = 3  # Fewer rows together can look like a well by chance.


class Paste(NamedTuple):
    lines: list[NumberedLine]  # These go from the first well to the last.
    others: list[NumberedLine]  # These come before and after, and are not blank.
    faults: list[FormatFault]  # These are in how the wells start and end.
    crash: NumberedLine | None = None  # This one of the others may tell of a crash in this run.


def ending_in_the_answer(game: Game, lines: list[NumberedLine], answer: str) -> Paste | None:
    """Return the paste if its last wells are the right output, line for line.

    What stands before that is only shown, since it may come from an earlier attempt.
    """
    texts = [text for _, text in lines]
    *wanted, last = answer.rstrip("\n").split("\n")
    for end in reversed(range(len(wanted), len(texts))):
        start = end - len(wanted)
        if texts[start : start + 1] != wanted[:1] or texts[start:end] != wanted:
            continue
        has_a_row_above = start > 0 and re.fullmatch(row_pattern(game), texts[start - 1])
        is_too_tall = has_a_row_above and not game.output.every_drop
        if is_too_tall or not texts[end].startswith(last):
            return None
        # The last line is a floor, or else a row that may have a prompt straight after it.
        rows = game.grid.height
        if not game.output.wall and texts[end] == last:
            end += 1
        elif not game.output.wall:
            rows -= 1
        own, after, faults = _with_its_ending(game, lines[start:end], lines[end:], rows)
        if _has_more_output(game, after) or _is_only_rows(game, lines[:start]):
            return None
        others = _written(lines[:start] + after)
        return Paste(own, others, _blank_start(lines[:start]) + faults, _crash_among(after))
    return None


def _has_more_output(game: Game, lines: list[NumberedLine]) -> bool:
    """Return whether the lines hold rows of a well, in the game's own form or in another."""
    texts = [uncoloured(text) for _, text in lines]
    if texts and re.fullmatch(row_pattern(game), texts[0]):
        return True
    return bool(texts and _wells(game, texts, best_format(game, [([], lines)])))


def _is_only_rows(game: Game, lines: list[NumberedLine]) -> bool:
    """Return whether these lines are all rows of a well, and so cannot be an earlier run."""
    rows = [OutputFormat.of(game).read(game, text) for _, text in _written(lines)]
    return bool(rows) and all(rows)


def around_its_wells(game: Game, lines: list[NumberedLine], output_format: OutputFormat) -> Paste:
    """Part the lines from the first well to the last from those before and after."""
    texts = [uncoloured(text) for _, text in lines]
    if not (wells := _wells(game, texts, output_format)):
        return Paste([], _written(lines), [], _crash_among(lines))
    start, end = wells[0].start, wells[-1].stop
    if game.output.every_drop:
        headers = [n for n in range(start) if HEADER.search(texts[n])]
        start = max(reversed(headers), key=lambda n: len(HEADER.findall(texts[n])), default=start)

    # A prompt straight after the last row can pass for more squares.
    row, rows = _plain_row(game), len(wells[-1])
    if rows > 1 and re.fullmatch(rf"{row}\n{row}.*\S.*", "\n".join(texts[end - 2 : end])):
        end, rows = end - 1, rows - 1
    own, after, faults = _with_its_ending(game, lines[start:end], lines[end:], rows)
    others = _written(lines[:start] + after)
    return Paste(own, others, _blank_start(lines[:start]) + faults, _crash_among(others))


def _blank_start(before: list[NumberedLine]) -> list[FormatFault]:
    """Return a fault if nothing but blank lines comes before the wells."""
    if not before or _written(before):
        return []
    return [FormatFault(Part.STRAY, "The output starts with a blank line.", 1, None, before[0][1])]


def _crash_among(lines: list[NumberedLine]) -> NumberedLine | None:
    return next((line for line in reversed(lines) if _CRASH.search(line[1])), None)


def _with_its_ending(
    game: Game, own: list[NumberedLine], after: list[NumberedLine], rows: int
) -> tuple[list[NumberedLine], list[NumberedLine], list[FormatFault]]:
    """Find the line that ends the last well, such as its floor, among the lines `after` it.

    Return the well's `own` lines with that added, the lines that are left, and any fault in that
    ending.
    """
    number, text = after[0] if after else (0, "")
    last = re.escape(floor_line(game)) if game.output.wall else _plain_row(game)
    is_due = game.output.wall or rows == game.grid.height - 1
    if is_due and (glued := re.fullmatch(rf"({last})(.*\S.*)", text)):
        kind = "The last line needs a newline straight after it."
        fault = FormatFault(Part.ENDING, kind, number, glued[1], text)
        return [*own, (number, glued[1])], [(number, glued[2]), *after[1:]], [fault]
    written = _written(after)
    if game.output.wall and written and FLOOR.match(uncoloured(written[0][1])):
        count = after.index(written[0]) + 1
        return own + after[:count], after[count:], []
    if game.output.every_drop and text.strip() and rows >= game.grid.height:
        kind = "The blank line after a board is missing."
        return own, after, [FormatFault(Part.FRAME, kind, number, "")]
    return own, after, []


def _wells(game: Game, texts: Sequence[str], output_format: OutputFormat) -> list[range]:
    """Return the line numbers of each block of lines that are rows."""
    height = game.grid.height
    is_row = {t: bool(output_format.read(game, t)) for t in set(texts)}
    groups = (
        list(group)
        for found, group in groupby(range(len(texts)), lambda n: is_row[texts[n]])
        if found
    )
    blocks = [range(group[0], group[-1] + 1) for group in groups]
    tall = [block for block in blocks if len(block) >= min(_FEWEST_ROWS, height)]
    if not tall:  # There may be a debugging line after each row.
        return [range(blocks[0].start, blocks[-1].stop)] if len(blocks) >= height else []
    # A compiler's `|   ^` just above a well is no row of it.
    marks = {*"".join(texts[n] for n in tall[0][-height:]), game.filled, game.empty}
    while len(tall[0]) > height and not set(texts[tall[0].start]) <= marks:
        tall[0] = tall[0][1:]
    return tall


def _plain_row(game: Game) -> str:
    """Return a pattern that matches a right row without walls, and no square more."""
    square = f"[{re.escape(game.filled + game.empty)}]"
    return f"{square}{{{game.grid.width}}}(?!{square})"


def _written(lines: list[NumberedLine]) -> list[NumberedLine]:
    return [line for line in lines if line[1].strip()]
