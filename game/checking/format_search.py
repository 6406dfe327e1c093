"""Finding the format in which a program's outputs read best."""

import re
from collections.abc import Sequence

from game.checking.output_format import OutputFormat, possible_formats, uncoloured
from game.checking.printout import NumberedLine, read_printout
from game.engine import squares
from game.engine.rules import Game, Move
from game.formats.outputs import row_pattern
from game.replay.playback import right_wells

_BOARDS_JUDGED = 6
_LINES_JUDGED = 300

Sample = tuple[Sequence[Move], Sequence[NumberedLine]]


def best_format(game: Game, samples: Sequence[Sample]) -> OutputFormat:
    """Return the format in which these outputs hold the most whole and right boards.

    If the game's own format fits, no other is tried, since one could explain a wrong square away.
    """
    own = OutputFormat.of(game)
    samples = [_start_of(game, *sample) for sample in samples]
    if any(_has_right_format(game, *each) or _has_plain_rows(game, each[1]) for each in samples):
        return own

    def merit(output_format: OutputFormat) -> tuple[int, ...]:
        boards = whole_rows = right = wrong_squares = 0
        for moves, lines in samples:
            wells, _, rows, _ = read_printout(game, moves, lines, output_format)
            pairs = list(zip(right_wells(game, moves), wells, strict=False))
            boards += len(pairs)
            whole_rows += min(rows, len(pairs) * game.grid.height)
            right += sum(wanted == found for wanted, found in pairs)
            wrong_squares += sum(squares.count(wanted ^ found) for wanted, found in pairs)
        return (
            whole_rows,
            boards,
            right,
            -wrong_squares,
            -len(output_format.filled),
            output_format == own,
        )

    shown = [uncoloured(text) for _, lines in samples for _, text in lines]
    return max([own, *possible_formats(game, shown)], key=merit)


def _start_of(game: Game, moves: Sequence[Move], lines: Sequence[NumberedLine]) -> Sample:
    """Return enough of an output to tell its format by."""
    most = _LINES_JUDGED + 2 * game.grid.height
    if game.output.every_drop:
        return moves[:_BOARDS_JUDGED], lines[: max(most, _BOARDS_JUDGED * game.grid.height)]
    return moves, lines[-most:]


def _has_right_format(game: Game, moves: Sequence[Move], lines: Sequence[NumberedLine]) -> bool:
    wells, faults, whole_rows, _ = read_printout(game, moves, lines, OutputFormat.of(game))
    rows = {fault.line for fault in faults if fault.expected and fault.actual}
    is_a_row_wrong = any(OutputFormat.of(game).read(game, text) for n, text in lines if n in rows)
    return 0 < whole_rows == len(wells) * game.grid.height and not is_a_row_wrong


def _has_plain_rows(game: Game, lines: Sequence[NumberedLine]) -> bool:
    """Return whether the lines hold enough rows for a well, each exactly as it should be."""
    row = row_pattern(game)
    plain = [text for _, text in lines if game.output.wall and re.fullmatch(row, text)]
    return len(plain) >= game.grid.height and game.filled in "".join(plain)
