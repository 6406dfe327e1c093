"""A run as frames. Frame 0 of step N is the well after N drops, and later frames show the next.

A drop goes: appear (frame 1), fall a row a frame, land, show full rows, clear. Its last frame is
frame 0 of the next step: the landing if nothing clears, and otherwise the clear.
"""

from collections.abc import Mapping
from typing import NamedTuple

from game.engine.rules import Drop, Game, Move, overflows
from game.engine.shapes import Place
from game.engine.well import to_bits
from game.errors import InputError
from game.formats.outputs import well_text
from game.replay import narration
from game.replay.boards import Board, Square, colour_of, draw_rows
from game.replay.runs import Run
from game.replay.stacks import Stack, with_piece
from game.wording import counted


class Frame(NamedTuple):
    step: int
    tick: int  # This is the frame's number within its step.
    number: int  # The drop on show is counted from 1, so this is 0 before the first.
    drop: Drop | None
    board: Board
    sentence: str


def timing(game: Game, drop: Drop) -> tuple[int, int]:
    """Return the frame in which a piece lands, and the one that ends its drop."""
    landing = max(2, game.grid.height - drop.row + 1)
    return landing, landing + 2 if drop.cleared else landing


def clicker_stops(game: Game, drop: Drop) -> list[int]:
    """Return the frames within a drop at which a clicker stops, which skip its fall."""
    return [1, *range(*timing(game, drop))]


def landing_position(run: Run, number: int) -> tuple[int, int]:
    """Return the step and frame that show a drop's piece at rest."""
    landing, end = timing(run.game, run.drops[number - 1])
    return (number, 0) if landing == end else (number - 1, landing)


def check_position(run: Run, step: int, tick: int = 0) -> None:
    if step > len(run.drops):
        raise InputError(
            f"There is no step {step}: this run has {counted(len(run.drops), 'drop')}, "
            f"so the step can be 0 to {len(run.drops)}."
        )
    last = timing(run.game, run.drops[step])[1] - 1 if step < len(run.drops) else 0
    if tick > last:
        raise InputError(f"Step {step} has no frame {tick}: the frame can be 0 to {last}.")


def frame_at(run: Run, step: int, tick: int = 0, by_line: bool = True) -> Frame:
    """Return the board and the sentence at one position in a run."""
    check_position(run, step, tick)
    number = step + 1 if tick else step
    if not number:
        return Frame(0, 0, 0, None, draw(run, ()), narration.empty_well(run))

    game, drop = run.game, run.drops[number - 1]
    landing, end = timing(game, drop)
    moment = tick or end
    if moment < landing:
        row = game.grid.height - (moment - 1)
        board = falling_board(run, number - 1, drop.move, row)
        appears = moment == 1
        sentence = (
            narration.appears(game, drop.move) if appears else narration.falls(run, drop.move, row)
        )
    elif moment == landing:
        board, sentence = landed_board(run, number), narration.lands(run, number, by_line)
    elif moment < end:
        full = {(x, y): "clearing" for y in drop.cleared for x in range(game.grid.width)}
        board = draw(run, _before_clearing(run, number), number, full)
        sentence = narration.rows_are_full(run, drop)
    else:
        board = draw(
            run, run.stacks[number], number, _sticking_out(run, number, run.stacks[number])
        )
        sentence = f"{narration.lands(run, number, by_line)} {narration.rows_vanish(run, drop)}"
    return Frame(step, tick, number, drop, board, sentence)


def frame_text(run: Run, frame: Frame) -> str:
    """Return the part of a frame that is inside the well, in the exercise's own characters."""
    rows = enumerate(reversed(frame.board.well))
    places = ((x, y) for y, row in rows for x, square in enumerate(row) if square.piece)
    return well_text(run.game, to_bits(run.game.grid, places))


def falling_board(
    run: Run, step: int, move: Move, row: int, marks: Mapping[Place, str] | None = None
) -> Board:
    """Draw the well after `step` drops, with a piece in the air."""
    places = move.shape.at(move.column, row)
    stack = with_piece(run.stacks[step], run.game.grid.width, places, step + 1)
    board = draw(run, stack, step + 1, marks, falling=move.piece)
    return board._replace(columns=move.columns)


def landed_board(run: Run, number: int, marks: Mapping[Place, str] | None = None) -> Board:
    """Draw a piece at rest, before any row clears, with the squares that stop it marked."""
    drop, stack = run.drops[number - 1], _before_clearing(run, number)
    supports = narration.supports(run, number)
    blocking = {(x, y): "blocking" for x, y in supports if y >= 0}
    outside = {} if drop.cleared else _sticking_out(run, number, stack)
    board = draw(run, stack, number, {**(marks or {}), **blocking, **outside})
    return board._replace(columns=drop.move.columns, floor={x for x, y in supports if y < 0})


def settled_board(run: Run, step: int, newest: int = 0) -> Board:
    """Draw the well after `step` drops, without the rows above it."""
    return draw(run, run.stacks[step], newest)._replace(sky=[])


def draw(
    run: Run,
    stack: Stack,
    newest: int = 0,
    marks: Mapping[Place, str] | None = None,
    falling: str = "",
) -> Board:
    """Draw a stack as a board.

    If `falling` names a piece, the newest drop is that piece in the air.
    """
    game, headroom = run.game, run.game.headroom

    def look_of(number: int) -> Square:
        if falling and number == newest:
            return Square(falling, colour_of(game, falling, number), ("falling",))
        piece = run.drops[number - 1].move.piece
        states = ("filled", "newest") if number == newest else ("filled",)
        return Square(piece, colour_of(game, piece, number), states)

    rows = draw_rows(stack, game.grid.width, game.grid.height + headroom, look_of, marks)
    return Board(game.grid.width, rows[:headroom], rows[headroom:], is_from_top=run.counts_from_top)


def _before_clearing(run: Run, number: int) -> Stack:
    drop = run.drops[number - 1]
    if not drop.cleared:
        return run.stacks[number]
    return with_piece(run.stacks[number - 1], run.game.grid.width, drop.places, number)


def _sticking_out(run: Run, number: int, stack: Stack) -> dict[Place, str]:
    if not overflows(run.game, run.well_after(number)):
        return {}
    above = range(run.game.grid.height, len(stack))
    return {(x, y): "overflow" for y in above for x, owner in enumerate(stack[y]) if owner}
