"""How a program plays, stage by stage. Every default is right; a mistake overrides some."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from game import limits
from game.engine.rules import Game, Move
from game.engine.shapes import Shape
from game.engine.well import EMPTY_WELL, Grid, Well, full_rows, landing_row, remove_row, to_bits

RemoveRow = Callable[[Grid, Well, int], Well]
Fall = Callable[[Grid, Well, int], int]


def land(grid: Grid, well: Well, piece: int, fall: Fall) -> Well:
    return well | piece << fall(grid, well, piece) * grid.stride


def clear_every_row(grid: Grid, well: Well, remove: RemoveRow) -> Well:
    while rows := full_rows(grid, well):
        well = remove(grid, well, rows[-1])
    return well


@lru_cache(256)
def quarter_turns(shape: Shape) -> list[Shape]:
    return [shape.turned(turns) for turns in range(4)]


class Behaviour(NamedTuple):
    reads_line: Callable[[Move], bool] = lambda move: True
    read_rotation: Callable[[int], int] = lambda rotation: rotation
    last_line_plays: int = 1
    rotations: Callable[[Sequence[Shape]], Sequence[Shape]] = lambda shapes: shapes
    direction: int = 1  # clockwise
    copy_in: Callable[[Shape], Shape] = lambda shape: shape
    first_column: int = 0
    padding: Callable[[Shape, int], int] = lambda unturned, turns: 0
    land: Callable[[Grid, Well, int, Fall], Well] = land
    clears_rows: bool | None = None  # as the game says
    clear: Callable[[Grid, Well, RemoveRow], Well] = clear_every_row
    remove_row: RemoveRow = remove_row
    after_clear: Callable[[Grid, Well], Well] = lambda grid, well: well


class AtEdge(Enum):
    """What a program does when its mistake takes a piece through a wall or above the top."""

    CUT = "squares that end up outside the well are lost"
    STICK = "squares beyond a wall are lost, and a blocked piece stays just above the well"
    PUSH = "a piece is pushed back from a wall, and may stick out at the top"
    SKIP = "a piece that does not fit is left out"


class EdgeReachedError(Exception):
    """What the program does next depends on more than its mistake."""


def replay(
    game: Game, moves: Sequence[Move], book: Behaviour, at_edge: AtEdge | None = None
) -> Iterator[tuple[int, Well]]:
    """For each move that the program plays, its number from 1 and the well that it then shows."""
    grid, well = game.grid, EMPTY_WELL
    clears_rows = game.clears_rows if book.clears_rows is None else book.clears_rows
    inside = grid.ceiling - 1
    with_sky = (grid.ceiling << limits.PIECE_SIDE * grid.stride) - 1
    fall = _fall_from_just_above if at_edge is AtEdge.STICK else landing_row
    pieces: dict[str, int] = {}  # long files repeat a few hundred lines

    for number, move in _lines_played(moves, book):
        if move.text not in pieces:
            pieces[move.text] = _piece(game, move, book, at_edge)
        piece = pieces[move.text]
        after = book.land(grid, well, piece, fall) & with_sky if piece else well
        if clears_rows and full_rows(grid, after):
            after = book.after_clear(grid, book.clear(grid, after, book.remove_row))
        if after > inside:
            if not at_edge:
                raise EdgeReachedError
            if at_edge is AtEdge.CUT:
                after &= inside
            elif at_edge is AtEdge.SKIP:
                after = well
        well = after
        yield number, well & inside


def would_print(
    game: Game,
    moves: Sequence[Move],
    book: Behaviour,
    wells: Sequence[Well],
    at_edge: AtEdge | None = None,
) -> bool:
    """Whether a program with these rules prints exactly these wells."""
    played = (well for _, well in replay(game, moves, book, at_edge))
    if not game.output.every_drop:
        return [EMPTY_WELL, *played][-1:] == list(wells)
    return all(next(played, None) == well for well in wells) and next(played, None) is None


def _fall_from_just_above(grid: Grid, well: Well, piece: int) -> int:
    """Unlike a right program's well, this one can have squares where the piece starts."""
    rows = range(grid.height, 0, -1)
    return next((row for row in rows if well & piece << (row - 1) * grid.stride), 0)


def _lines_played(moves: Sequence[Move], book: Behaviour) -> list[tuple[int, Move]]:
    lines = list(enumerate(moves, 1))
    lines[-1:] *= book.last_line_plays
    return [line for line in lines if book.reads_line(line[1])]


def _piece(game: Game, move: Move, book: Behaviour, at_edge: AtEdge | None) -> int:
    """The piece that the program drops, in its column; 0 if it drops nothing."""
    shapes = book.rotations(game.pieces[move.piece])
    index = (book.read_rotation(move.rotation) - game.notation.first_rotation) % len(shapes)
    unturned, shape = shapes[0], shapes[index]
    turned = quarter_turns(unturned)
    # A game may list its rotations in any order, so find how far this one has really turned.
    turns = next((turns for turns in (index % 4, *range(4)) if turned[turns] == shape), 0)
    if turns:
        turns = turns * book.direction % 4
        shape = turned[turns]
    shape = book.copy_in(shape)
    column = move.column - book.first_column + book.padding(unturned, turns)

    width = game.grid.width
    if not 0 <= column <= width - shape.width:
        if not at_edge:
            raise EdgeReachedError
        if at_edge is AtEdge.SKIP:
            return 0
        if at_edge is AtEdge.PUSH:
            column = max(0, min(column, width - shape.width))
    return to_bits(game.grid, ((x, y) for x, y in shape.at(column, 0) if 0 <= x < width))
