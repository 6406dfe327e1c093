"""Playing the game as a program with known mistakes would."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from game import limits
from game.engine import squares
from game.engine.rules import Game, Move, overflows
from game.engine.shapes import Shape
from game.engine.well import EMPTY_WELL, Grid, Well, full_rows, landing_row, remove_row, to_bits

RemoveRow = Callable[[Grid, Well, int], Well]
Fall = Callable[[Grid, Well, int], int]


def land(grid: Grid, well: Well, piece: int, fall: Fall) -> Well:
    return well | squares.raised(grid, piece, fall(grid, well, piece))


def clear_every_row(grid: Grid, well: Well, remove: RemoveRow) -> Well:
    while rows := full_rows(grid, well):
        well = remove(grid, well, rows[-1])
    return well


@lru_cache(256)
def quarter_turns(shape: Shape) -> list[Shape]:
    return [shape.turned(turns) for turns in range(4)]


class Behaviour(NamedTuple):
    """The rules that a program follows. Every default is right; a mistake overrides some."""

    reads_line: Callable[[Move], bool] = lambda move: True
    read_rotation: Callable[[int], int] = lambda rotation: rotation
    last_line_plays: int = 1
    rotations: Callable[[Sequence[Shape]], Sequence[Shape]] = lambda shapes: shapes
    direction: int = 1  # 1 is clockwise.
    copy_in: Callable[[Shape], Shape] = lambda shape: shape
    first_column: int = 0
    padding: Callable[[Shape, int], int] = lambda unturned, turns: 0
    land: Callable[[Grid, Well, int, Fall], Well] = land
    clears_rows: bool | None = None  # With None, it does as the game says.
    clear: Callable[[Grid, Well, RemoveRow], Well] = clear_every_row
    remove_row: RemoveRow = remove_row
    after_clear: Callable[[Grid, Well], Well] = lambda grid, well: well


_RIGHT = Behaviour()
_PARTS_THAT_PLACE_A_PIECE = (
    "read_rotation", "rotations", "direction", "copy_in", "first_column", "padding",
)  # fmt: skip


class AtEdge(Enum):
    """What a program does when its mistake takes a piece through a wall or above the top."""

    CUT = "squares that end up outside the well are lost"
    STICK = "squares beyond a wall are lost, and a blocked piece stays just above the well"
    PUSH = "a piece is pushed back from a wall, and may stick out at the top"
    SKIP = "a piece that does not fit is left out"


class EdgeReachedError(Exception):
    """A piece has left the well, and no `AtEdge` says what the program does then."""


def replay(
    game: Game, moves: Sequence[Move], behaviour: Behaviour, at_edge: AtEdge | None = None
) -> Iterator[tuple[int, Well]]:
    """Yield each move's number, from 1, and the well that such a program then shows."""
    grid, well = game.grid, EMPTY_WELL
    clears_rows = game.clears_rows if behaviour.clears_rows is None else behaviour.clears_rows
    sky = grid.height + limits.PIECE_SIDE
    fall = _fall_from_just_above if at_edge is AtEdge.STICK else landing_row
    pieces: dict[str, int] = {}  # Long files repeat a few hundred lines.

    for number, move in _lines_played(moves, behaviour):
        if move.text not in pieces:
            pieces[move.text] = _piece(game, move, behaviour, at_edge)
        piece = pieces[move.text]
        after = squares.below(grid, behaviour.land(grid, well, piece, fall), sky) if piece else well
        if clears_rows and full_rows(grid, after):
            after = behaviour.after_clear(grid, behaviour.clear(grid, after, behaviour.remove_row))
        if overflows(game, after):
            if not at_edge:
                raise EdgeReachedError
            if at_edge is AtEdge.CUT:
                after = squares.below(grid, after, grid.height)
            elif at_edge is AtEdge.SKIP:
                after = well
        well = after
        yield number, squares.below(grid, well, grid.height)


def would_print(
    game: Game,
    moves: Sequence[Move],
    behaviour: Behaviour,
    wells: Sequence[Well],
    at_edge: AtEdge | None = None,
) -> bool:
    """Return whether a program with these rules prints exactly these wells."""
    played = (well for _, well in replay(game, moves, behaviour, at_edge))
    if not game.output.every_drop:
        return [EMPTY_WELL, *played][-1:] == list(wells)
    return all(next(played, None) == well for well in wells) and next(played, None) is None


def _fall_from_just_above(grid: Grid, well: Well, piece: int) -> int:
    """Return the landing row of a piece that starts just above the well, even in others."""
    rows = range(grid.height, 0, -1)
    return next((row for row in rows if well & squares.raised(grid, piece, row - 1)), 0)


def _lines_played(moves: Sequence[Move], behaviour: Behaviour) -> list[tuple[int, Move]]:
    lines = list(enumerate(moves, 1))
    played = lines[:-1] + lines[-1:] * behaviour.last_line_plays
    return [(number, move) for number, move in played if behaviour.reads_line(move)]


def _piece(game: Game, move: Move, behaviour: Behaviour, at_edge: AtEdge | None) -> int:
    """Return the squares of the piece that the program drops, or 0 if it drops nothing."""
    if all(getattr(behaviour, part) == getattr(_RIGHT, part) for part in _PARTS_THAT_PLACE_A_PIECE):
        return move.bits  # These may be the squares in which a program was seen to place the piece.
    shapes = behaviour.rotations(game.pieces[move.piece])
    index = (behaviour.read_rotation(move.rotation) - game.notation.first_rotation) % len(shapes)
    unturned, shape = shapes[0], shapes[index]
    turned = quarter_turns(unturned)
    # A game may list its rotations in any order, so find how far this one has really turned.
    turns = next((turns for turns in (index % 4, *range(4)) if turned[turns] == shape), 0)
    if turns:
        turns = turns * behaviour.direction % 4
        shape = turned[turns]
    shape = behaviour.copy_in(shape)
    column = move.column - behaviour.first_column + behaviour.padding(unturned, turns)

    width = game.grid.width
    if not 0 <= column <= width - shape.width:
        if not at_edge:
            raise EdgeReachedError
        if at_edge is AtEdge.SKIP:
            return 0
        if at_edge is AtEdge.PUSH:
            column = max(0, min(column, width - shape.width))
    return to_bits(game.grid, ((x, y) for x, y in shape.at(column, 0) if 0 <= x < width))
