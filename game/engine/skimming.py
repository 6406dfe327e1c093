"""Many drops in one loop, for when only the last well is wanted.

This is `rules.drop` with its calls written out, since they take half of its time. A property test
holds the two together.
"""

from collections.abc import Iterator
from typing import TypeVar

from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, Well

Entry = TypeVar("Entry")


def skim(game: Game, lines: Iterator[tuple[int, Entry]]) -> tuple[Well, list[tuple[int, Entry]]]:
    """Play numbered moves quickly, until one overflows or an entry is neither a move nor None.

    Return the well, and the line that stopped it, if one did. That line has not been played.
    """
    stride, ceiling, ones = game.grid.stride, game.grid.ceiling, game.grid.first_column
    spare_column = game.grid.spare_column if game.clears_rows else 0
    # By a well's length in bits: where each row of its stack starts, from the top.
    starts = [tuple(range(row * stride, -1, -stride)) for row in range(game.grid.height)]
    rows_down_from = [(), *(each for each in starts for _ in range(stride))]
    well = EMPTY_WELL
    for number, entry in lines:
        if isinstance(entry, Move):
            piece = entry.bits
            for row_start in rows_down_from[well.bit_length()]:
                if well >> row_start & piece:
                    piece <<= row_start + stride
                    break
            after = well | piece
            while full := after + ones & spare_column:
                above = full.bit_length()
                start = above - stride
                after ^= (after >> start ^ after >> above) << start
            if after >= ceiling:
                return well, [(number, entry)]
            well = after
        elif entry:
            return well, [(number, entry)]
    return well, []
