"""A run's drops as numbered moments of the algorithm. Moment 0 of step N is after N drops."""

from collections.abc import Iterator
from typing import NamedTuple

from game.engine.rules import Game, Move
from game.engine.shapes import Shape
from game.replay.frames import timing
from game.replay.runs import Run
from game.teaching.algorithm import Action, Array, Moment, filled, play

_ONE_PRESS_FOR_ALL = (Action.COPY, Action.COPY_DOWN)
_MOVING_ROWS = (Action.COPY_DOWN, Action.EMPTY_TOP)


class Traced(NamedTuple):
    """A moment, with copies of the arrays as they were then."""

    moment: Moment
    well: Array  # It has its spare rows, and each square holds the number of its drop.
    tick: int  # This frame of Watch shows the same. It is 0 for the end of the drop.
    is_stop: bool = False  # A clicker stops here, and goes over the other moments of a loop.


def array_of(shape: Shape, mark: int, size: int = 0) -> Array:
    """Return a shape as a C array. With a `size`, it is in the top left corner of a square box."""
    return [
        [
            mark if (j, shape.height - 1 - i) in shape.squares else 0
            for j in range(size or shape.width)
        ]
        for i in range(size or shape.height)
    ]


def well_after(run: Run, step: int) -> Array:
    grid = run.game.grid
    rows = [list(row) for row in reversed(run.stacks[step])]
    return [[0] * grid.width for _ in range(grid.height + run.game.headroom - len(rows))] + rows


def at_rest(run: Run, step: int) -> Traced:
    is_printed = run.game.output.every_drop or step == len(run.drops)
    line = Action.PRINT if is_printed and step <= len(run.legal_drops) else Action.NEXT
    return Traced(Moment(line if step else Action.START, []), well_after(run, step), 0, True)


def trace(run: Run, step: int) -> list[Traced]:
    """Return the well after `step` drops, and then each moment of the next drop."""
    if step == len(run.drops):
        return [at_rest(run, step)]
    traced = list(_moments(run, step))
    afters = [each.moment.line for each in traced[1:]] + [Action.NEXT]
    width = run.game.grid.width
    return [at_rest(run, step)] + [
        each._replace(is_stop=_is_stop(each.moment, after, each.moment.number == width))
        for each, after in zip(traced, afters, strict=True)
    ]


def _moments(run: Run, step: int) -> Iterator[Traced]:
    game = run.game
    drop = run.drops[step]
    well = well_after(run, step)
    piece, turns = _picture(game, drop.move, step + 1)
    landing, end = timing(game, drop)
    tick = 1
    copy = [row[:] for row in well]
    for moment in play(well, piece, turns, drop.move.column, game.headroom, game.clears_rows):
        line = moment.line
        if line is Action.LOWER:
            tick = min(tick + 1, landing)
        elif line is Action.COUNT and moment.number == game.grid.width:
            tick = max(tick, landing + 1)
        elif line in _MOVING_ROWS:
            tick = end
        if _says_something(game, moment, well, copy):
            if line in (Action.COPY, *_MOVING_ROWS, Action.AGAIN):
                copy = [old if old == new else new[:] for old, new in zip(copy, well, strict=True)]
            turned = moment.turned and [row[:] for row in moment.turned]
            yield Traced(moment._replace(turned=turned), copy, tick % end)


def _picture(game: Game, move: Move, mark: int) -> tuple[Array, int]:
    if not game.turns_its_pieces:
        return array_of(move.shape, mark), 0
    unturned = game.pieces[move.piece][0]
    return array_of(unturned, mark, max(unturned.width, unturned.height)), move.rotation % 4


def _says_something(game: Game, moment: Moment, well: Array, before: Array) -> bool:
    """Return whether a moment is worth a key press, as counting or copying empty rows is not."""
    if moment.line is Action.SHIFT:
        return game.turns_its_pieces
    if moment.line is Action.COUNT:
        return any(map(any, well[: moment.row + 2][-2:])) or moment.row == len(well) - 1
    return moment.line not in _MOVING_ROWS or any(well[moment.row] + before[moment.row])


def _is_stop(moment: Moment, after: Action, is_full: bool) -> bool:
    if moment.line is Action.TURN:
        return moment.square == filled(moment.piece)[-1]
    if moment.line is Action.COUNT:
        return is_full or after is Action.NEXT
    if moment.line in _ONE_PRESS_FOR_ALL:
        return after is not moment.line
    return moment.line not in (Action.LOWER, Action.TEST) or moment.fails


def moment_of(run: Run, step: int, action: Action) -> int:
    """Return the number of the next drop's first moment with this action, or else 0."""
    numbers = (n for n, each in enumerate(trace(run, step)) if n and each.moment.line is action)
    return next(numbers, 0)
