"""The known mistakes. The wrong rules come first, and then the table that names them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from game.assessment.known.simulator import Fall, RemoveRow, quarter_turns
from game.assessment.patterns import Pattern
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.shapes import Shape
from game.engine.well import Grid, Well, full_rows, stack_height, to_bits
from game.formats.notations import split_fields

Form = Mapping[str, Any]
"""The fields of a Behaviour that one way of making a mistake overrides."""


class Mistake(NamedTuple):
    id: str
    pattern: Pattern  # The pattern has the stage and the hint.
    title: str
    meaning: str
    forms: Sequence[Form]  # The commonest comes first.
    applies: Callable[[Game], bool] = lambda game: True


def mistakes_in(game: Game) -> list[Mistake]:
    return [mistake for mistake in _KNOWN if mistake.applies(game)]


def _clearing(game: Game) -> bool:
    return game.clears_rows


def _counting_turns(game: Game) -> bool:
    return game.notation.counts_turns


def _columns(grid: Grid, well: Well) -> Iterator[tuple[int, Well]]:
    """Yield each column's number and squares."""
    return ((x, well & squares.whole_column(grid, x)) for x in range(grid.width))


def _in_clockwise_order(shapes: Sequence[Shape]) -> list[Shape]:
    return [quarter_turns(shapes[0])[turns % 4] for turns in range(len(shapes))]


def _left_padding(side: int, x_share: float, y_share: float, unturned: Shape, turns: int) -> int:
    """Count the empty columns on the left of a square box that has turned with its piece."""
    side = max(side, unturned.width, unturned.height)
    spare_x, spare_y = side - unturned.width, side - unturned.height
    left, top = int(spare_x * x_share), int(spare_y * y_share)
    return (left, spare_y - top, spare_x - left, top)[turns]


def _land_in_lowest_gap(grid: Grid, well: Well, piece: int, _: Fall) -> Well:
    while well & piece:
        piece = squares.raised(grid, piece, 1)
    return well | piece


def _land_as_rectangle(grid: Grid, well: Well, piece: int, fall: Fall) -> Well:
    bar = to_bits(grid, ((x, 0) for x, column in _columns(grid, piece) if column))
    return well | squares.raised(grid, piece, fall(grid, well, bar))


def _sink(erases: bool, grid: Grid, well: Well, piece: int, fall: Fall) -> Well:
    row = fall(grid, well, squares.highest(squares.below(grid, piece, 1)))
    if erases:
        for passed in range(row, min(stack_height(grid, well), grid.height)):
            well = squares.without(well, squares.raised(grid, piece, passed))
    return well | squares.raised(grid, piece, row)


def _clear_in_one_pass(grid: Grid, well: Well, remove: RemoveRow) -> Well:
    row = -1
    while higher := [full for full in full_rows(grid, well) if full > row]:
        row = higher[-1]
        well = remove(grid, well, row)
    return well


def _let_squares_fall(clears_again: bool, grid: Grid, well: Well) -> Well:
    heights = [squares.count(column) for _, column in _columns(grid, well)]
    gone = min(heights) if clears_again else 0
    return sum(
        squares.below(grid, squares.whole_column(grid, x), height - gone)
        for x, height in enumerate(heights)
    )


def _close_lowest_gaps(grid: Grid, well: Well, row: int) -> Well:
    well = squares.without(well, squares.whole_row(grid, row))
    closed = 0
    for x, column in _columns(grid, well):
        gap = squares.lowest(squares.without(squares.whole_column(grid, x), column))
        staying = squares.shadow(grid, gap) & column
        closed |= staying | squares.raised(grid, squares.without(column, staying), -1)
    return closed


def _names_piece_in_capitals(move: Move) -> bool:
    return move.piece.lower() not in move.text or move.piece in split_fields(move.text)


_KNOWN = (
    Mistake(
        "anticlockwise",
        Pattern.TURN,
        "Pieces turn the wrong way",
        "Your program turns pieces anticlockwise, so a piece that should point right points left.",
        [{"direction": -1}],
    ),
    Mistake(
        "t-rotation-order",
        Pattern.TURN,
        "Rotations are taken as clockwise turns",
        "Your program makes each rotation by turning the one before. The exercise numbers its "
        "rotations in another order.",
        [{"rotations": _in_clockwise_order}],
        lambda game: not game.turns_clockwise,
    ),
    Mistake(
        "upside-down",
        Pattern.EVERY_SHAPE,
        "Pieces land upside down",
        "Each piece is flipped top to bottom: its rows are stored from the top, while the well's "
        "rows are stored from the bottom.",
        [{"copy_in": lambda shape: Shape.of((x, -y) for x, y in shape.squares)}],
    ),
    Mistake(
        "column-from-one",
        Pattern.SHIFTED,
        "Columns are counted from 1",
        "Every piece lands one column too far left. The leftmost column is 0, not 1.",
        [{"first_column": 1}],
    ),
    Mistake(
        "padded-column",
        Pattern.SHIFTED,
        "The column is measured from an empty margin",
        "Your program keeps each piece in a square box, and puts the box's left edge in the "
        "move's column. When that edge is empty, the piece lands too far right.",
        [
            {"padding": partial(_left_padding, side, *corner)}
            # The piece is at the top left, at the bottom left, or in the centre.
            for corner in ((0, 0), (0, 1), (0.5, 0.5))
            for side in (0, 4, 5)
        ],
    ),
    Mistake(
        "tunnels",
        Pattern.TUNNELS,
        "Pieces pass through overhangs",
        "Your program takes the lowest place where a piece fits, even when the piece could not "
        "have fallen there because something is in the way.",
        [{"land": _land_in_lowest_gap}],
    ),
    Mistake(
        "bounding-box",
        Pattern.STOPS_EARLY,
        "Pieces stop as if they were rectangles",
        "Your program stops a piece on the highest square in any of its columns, even where it "
        "has no square of its own that would touch it.",
        [{"land": _land_as_rectangle}],
    ),
    Mistake(
        "sinks",
        Pattern.OVERLAPS,
        "Pieces sink into each other",
        "Your program lets only the rightmost square of a piece's bottom row stop it. The rest of"
        " the piece passes through other squares, and they are lost.",
        [{"land": partial(_sink, True)}, {"land": partial(_sink, False)}],
    ),
    Mistake(
        "no-clearing",
        Pattern.ROW_STAYS,
        "Full rows are never cleared",
        "Your program leaves full rows in the well. They should vanish as soon as the piece lands.",
        [{"clears_rows": False}],
        _clearing,
    ),
    Mistake(
        "clears-rows",
        Pattern.CLEARS_UNASKED,
        "Full rows are cleared",
        "Your program removes full rows, as Tetris does. In this exercise they stay.",
        [{"clears_rows": True}],
        lambda game: not game.clears_rows,
    ),
    Mistake(
        "one-row-only",
        Pattern.ROW_STAYS,
        "Only one full row is cleared",
        "When a piece fills several rows, your program clears the lowest and leaves the others.",
        [{"clear": lambda grid, well, remove: remove(grid, well, full_rows(grid, well)[-1])}],
        _clearing,
    ),
    Mistake(
        "skips-shifted-row",
        Pattern.ROW_STAYS,
        "The row that moved down is not checked",
        "After a clear, the row above moves into the same place, and your loop goes on without "
        "looking at it. So of two full rows that touch, one stays.",
        [{"clear": _clear_in_one_pass}],
        _clearing,
    ),
    Mistake(
        "cascade",
        Pattern.ROWS_MOVE_WRONG,
        "Squares fall after a clear",
        "After a clear, your program lets every square fall as far as it can, which fills the "
        "holes. Rows should move down whole, and keep their holes.",
        [{"after_clear": partial(_let_squares_fall, again)} for again in (False, True)],
        _clearing,
    ),
    Mistake(
        "fills-lowest-gap",
        Pattern.ROWS_MOVE_WRONG,
        "Squares below a cleared row move too",
        "After a clear, each column moves down onto its lowest gap, even when that gap is below "
        "the cleared row. Rows below a cleared row should not move.",
        [{"remove_row": _close_lowest_gaps}],
        _clearing,
    ),
    Mistake(
        "one-digit-turns",
        Pattern.LARGE_COUNT,
        "Only one digit of the turns is read",
        "Your program reads `r13` as `r1`. The number of turns can have many digits.",
        [{"read_rotation": lambda turns: int(str(turns)[0])}],
        _counting_turns,
    ),
    Mistake(
        "case-sensitive",
        Pattern.SPELLING,
        "Lower-case lines are ignored",
        "Your program skips a line whose piece is in lower case. Letter case must not matter.",
        [{"reads_line": _names_piece_in_capitals}],
        _counting_turns,
    ),
    Mistake(
        "last-line-twice",
        Pattern.LINES,
        "The last move is played twice",
        "Your program goes round its loop once more after the file has ended, with the last "
        "move still in its variables.",
        [{"last_line_plays": 2}],
    ),
    Mistake(
        "last-line-missing",
        Pattern.LINES,
        "The last move is not played",
        "Your program stops one line before the end of the file.",
        [{"last_line_plays": 0}],
    ),
)
