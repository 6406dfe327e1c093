"""The known mistakes. To add one, write its wrong rule and its entry, side by side, here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from game.diagnosis.behaviour import Fall, RemoveRow, quarter_turns
from game.diagnosis.patterns import Stage
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.shapes import Shape
from game.engine.well import Grid, Well, full_rows, stack_height, to_bits
from game.formats.notations import split_fields

Form = Mapping[str, Any]
"""The stages of a Behaviour that one way of making a mistake overrides."""


class Mistake(NamedTuple):
    id: str
    stage: Stage
    title: str
    meaning: str
    look_for: str
    forms: Sequence[Form]  # the commonest first
    applies: Callable[[Game], bool] = lambda game: True


_KNOWN: list[Mistake] = []
known = _KNOWN.append


def mistakes_in(game: Game) -> list[Mistake]:
    return [mistake for mistake in _KNOWN if mistake.applies(game)]


def _clearing(game: Game) -> bool:
    return game.clears_rows


def _counting_turns(game: Game) -> bool:
    return game.notation.counts_turns


def _columns(grid: Grid, well: Well) -> Iterator[tuple[int, Well]]:
    """Each column's number and squares."""
    return ((x, well & squares.whole_column(grid, x)) for x in range(grid.width))


known(
    Mistake(
        "anticlockwise",
        Stage.ROTATION,
        "Pieces turn the wrong way",
        "Your program turns pieces anticlockwise, so a piece that should point right points left.",
        "Look at how you turn or store a piece. After one clockwise turn, its top row has become "
        "its right-hand column. Try it on paper with a piece that is not symmetrical.",
        [{"direction": -1}],
    )
)


def _in_clockwise_order(shapes: Sequence[Shape]) -> list[Shape]:
    return [quarter_turns(shapes[0])[turns % 4] for turns in range(len(shapes))]


known(
    Mistake(
        "t-rotation-order",
        Stage.ROTATION,
        "Rotations are taken as clockwise turns",
        "Your program makes each rotation by turning the one before. The exercise numbers its "
        "rotations in another order.",
        "Compare each of your rotations with its picture on the rules page. Store the pictures, "
        "and use the rotation's number only to pick one.",
        [{"rotations": _in_clockwise_order}],
        lambda game: not game.turns_clockwise,
    )
)

known(
    Mistake(
        "upside-down",
        Stage.SHAPE,
        "Pieces land upside down",
        "Each piece is flipped top to bottom: its rows are stored from the top, while the well's "
        "rows are stored from the bottom.",
        "Look at the loop that copies a piece into the well. Row 0 must mean the same end in "
        "both arrays, or one of the two indexes must count backwards.",
        [{"copy_in": lambda shape: Shape.of((x, -y) for x, y in shape.squares)}],
    )
)

known(
    Mistake(
        "column-from-one",
        Stage.POSITION,
        "Columns are counted from 1",
        "Every piece lands one column too far left. The leftmost column is 0, not 1.",
        "Look for a `- 1` where you read or use the column, or for a well whose first column "
        "has index 1.",
        [{"first_column": 1}],
    )
)


def _left_padding(side: int, x_share: float, y_share: float, unturned: Shape, turns: int) -> int:
    """The empty columns on the left of a square box, once it has turned with the piece in it."""
    side = max(side, unturned.width, unturned.height)
    spare_x, spare_y = side - unturned.width, side - unturned.height
    left, top = int(spare_x * x_share), int(spare_y * y_share)
    return (left, spare_y - top, spare_x - left, top)[turns]


known(
    Mistake(
        "padded-column",
        Stage.POSITION,
        "The column is measured from an empty margin",
        "Your program keeps each piece in a square box, and puts the box's left edge in the "
        "move's column. When that edge is empty, the piece lands too far right.",
        "After turning a piece, find its leftmost filled square, and put that square in the "
        "move's column.",
        [
            {"padding": partial(_left_padding, side, *corner)}
            for corner in ((0, 0), (0, 1), (0.5, 0.5))  # top left, bottom left, centre
            for side in (0, 4, 5)
        ],
    )
)


def _land_in_lowest_gap(grid: Grid, well: Well, piece: int, _: Fall) -> Well:
    while well & piece:
        piece = squares.raised(grid, piece, 1)
    return well | piece


known(
    Mistake(
        "tunnels",
        Stage.FALLING,
        "Pieces pass through overhangs",
        "Your program takes the lowest place where a piece fits, even when the piece could not "
        "have fallen there because something is in the way.",
        "Look for a loop that starts at the floor and stops at the first fit. Start above the "
        "well instead, move down one row at a time, and stop before the first collision.",
        [{"land": _land_in_lowest_gap}],
    )
)


def _land_as_rectangle(grid: Grid, well: Well, piece: int, fall: Fall) -> Well:
    bar = to_bits(grid, ((x, 0) for x, column in _columns(grid, piece) if column))
    return well | squares.raised(grid, piece, fall(grid, well, bar))


known(
    Mistake(
        "bounding-box",
        Stage.FALLING,
        "Pieces stop as if they were rectangles",
        "A piece stops on the highest square in any of its columns, even where it has no square "
        "of its own that would touch it.",
        "Look at your collision test. It must skip the empty squares of the piece's box, and "
        "test only the filled ones.",
        [{"land": _land_as_rectangle}],
    )
)


def _sink(erases: bool, grid: Grid, well: Well, piece: int, fall: Fall) -> Well:
    row = fall(grid, well, squares.highest(squares.below(grid, piece, 1)))
    for passed in range(row, min(stack_height(grid, well), grid.height) if erases else row):
        well = squares.without(well, squares.raised(grid, piece, passed))
    return well | squares.raised(grid, piece, row)


known(
    Mistake(
        "sinks",
        Stage.FALLING,
        "Pieces sink into each other",
        "Only the rightmost square of a piece's bottom row can stop it. The rest of the piece "
        "passes through other squares, and they are lost.",
        "Look for a flag such as `collides` that is set again for every square, so that the last "
        "square overrules the others. One blocked square is enough to stop a piece.",
        [{"land": partial(_sink, True)}, {"land": partial(_sink, False)}],
    )
)

known(
    Mistake(
        "no-clearing",
        Stage.CLEARING,
        "Full rows are never cleared",
        "Your program leaves full rows in the well. They should vanish as soon as the piece lands.",
        "Check that you look for full rows after every drop, and that the test can succeed: does "
        "it read the right columns, and compare with the right value?",
        [{"clears_rows": False}],
        _clearing,
    )
)

known(
    Mistake(
        "clears-rows",
        Stage.CLEARING,
        "Full rows are cleared",
        "Your program removes full rows, as Tetris does. In this exercise they stay.",
        "Take out the code that looks for full rows.",
        [{"clears_rows": True}],
        lambda game: not game.clears_rows,
    )
)

known(
    Mistake(
        "one-row-only",
        Stage.CLEARING,
        "Only one full row is cleared",
        "When a piece fills several rows, your program clears the lowest and leaves the others.",
        "Look for a `break` or `return` after a row is cleared. Keep going until no row is full.",
        [{"clear": lambda grid, well, remove: remove(grid, well, full_rows(grid, well)[-1])}],
        _clearing,
    )
)


def _clear_in_one_pass(grid: Grid, well: Well, remove: RemoveRow) -> Well:
    row = -1
    while higher := [full for full in full_rows(grid, well) if full > row]:
        row = higher[-1]
        well = remove(grid, well, row)
    return well


known(
    Mistake(
        "skips-shifted-row",
        Stage.CLEARING,
        "The row that moved down is not checked",
        "After a clear, the row above moves into the same place, and your loop goes on without "
        "looking at it. So of two full rows that touch, one stays.",
        "Look at the loop over the rows. After clearing a row, test the same index again before "
        "you move on.",
        [{"clear": _clear_in_one_pass}],
        _clearing,
    )
)


def _let_squares_fall(clears_again: bool, grid: Grid, well: Well) -> Well:
    heights = [squares.count(column) for _, column in _columns(grid, well)]
    gone = min(heights) if clears_again else 0
    return sum(
        squares.below(grid, squares.whole_column(grid, x), height - gone)
        for x, height in enumerate(heights)
    )


known(
    Mistake(
        "cascade",
        Stage.CLEARING,
        "Squares fall after a clear",
        "After a clear, your program lets every square fall as far as it can, which fills the "
        "holes. Rows should move down whole, and keep their holes.",
        "Look at the code that closes the gap. Copy each row above the cleared one down by one "
        "row, empty squares too, and leave the rows below it alone.",
        [{"after_clear": partial(_let_squares_fall, again)} for again in (False, True)],
        _clearing,
    )
)


def _close_lowest_gaps(grid: Grid, well: Well, row: int) -> Well:
    well = squares.without(well, squares.whole_row(grid, row))
    closed = 0
    for x, column in _columns(grid, well):
        gap = squares.lowest(squares.without(squares.whole_column(grid, x), column))
        staying = squares.shadow(grid, gap) & column
        closed |= staying | squares.raised(grid, squares.without(column, staying), -1)
    return closed


known(
    Mistake(
        "fills-lowest-gap",
        Stage.CLEARING,
        "Squares below a cleared row move too",
        "After a clear, each column moves down onto its lowest gap, even when that gap is below "
        "the cleared row. Rows below a cleared row should not move.",
        "Look at the loop that moves squares down. It should start at the cleared row, not at "
        "the floor, and copy every square, not only those with a gap under them.",
        [{"remove_row": _close_lowest_gaps}],
        _clearing,
    )
)

known(
    Mistake(
        "one-digit-turns",
        Stage.READING,
        "Only one digit of the turns is read",
        "Your program reads `r13` as `r1`. The number of turns can have many digits.",
        "Look for `line[3] - '0'` or `%c` where you read the turns. Read the whole number, with "
        "`%d` or `strtol`.",
        [{"read_rotation": lambda turns: int(str(turns)[0])}],
        _counting_turns,
    )
)


def _names_piece_in_capitals(move: Move) -> bool:
    return move.piece.lower() not in move.text or move.piece in split_fields(move.text)


known(
    Mistake(
        "case-sensitive",
        Stage.READING,
        "Lower-case lines are ignored",
        "Your program skips a line whose piece is in lower case. Letter case must not matter.",
        "Look at where you compare the piece's letter, and pass it through `toupper` first.",
        [{"reads_line": _names_piece_in_capitals}],
        _counting_turns,
    )
)

known(
    Mistake(
        "last-line-twice",
        Stage.READING,
        "The last move is played twice",
        "Your program goes round its loop once more after the file has ended, with the last "
        "move still in its variables.",
        "Look for `while (!feof(file))`: `feof` is true only after a read has failed. Loop on "
        "what `fscanf` or `fgets` returns instead.",
        [{"last_line_plays": 2}],
    )
)

known(
    Mistake(
        "last-line-missing",
        Stage.READING,
        "The last move is not played",
        "Your program stops one line before the end of the file.",
        "Look for a test of `feof` between reading a move and playing it, or for a loop that "
        "runs to `count - 1`.",
        [{"last_line_plays": 0}],
    )
)
