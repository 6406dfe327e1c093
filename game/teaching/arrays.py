"""A moment of the algorithm, drawn: the well and the piece as arrays with their indices."""

from collections.abc import Mapping
from typing import NamedTuple

from game.replay.boards import Board, Square, colour_of, draw_rows, marked
from game.replay.frames import draw
from game.replay.runs import Run
from game.teaching import commentary
from game.teaching.algorithm import OF_ROWS, OF_THE_FALL, Action, Array, filled
from game.teaching.indices import Indices
from game.teaching.tracing import Traced, array_of

Marks = Mapping[tuple[int, int], str]
"""A state for some squares, by row from the top and column."""


class Explained(NamedTuple):
    line: Action
    board: Board
    pieces: dict[str, Board]  # The keys are their captions.
    variables: dict[str, object]
    sentence: str
    fails: bool


def explain(run: Run, number: int, traced: Traced, from_top: bool) -> Explained:
    """Return the arrays and the sentence that explain one moment of drop `number`."""
    indices = Indices(run.game, from_top)
    return Explained(
        traced.moment.line,
        _well(run, number, traced, indices),
        _pieces(run, number, traced, indices),
        commentary.variables(run, number, traced, indices),
        commentary.sentence(run, number, traced, indices),
        traced.moment.fails,
    )


def _well(run: Run, number: int, traced: Traced, indices: Indices) -> Board:
    """Draw the well as an array, with the squares and rows that this moment looks at marked."""
    game, moment, width = run.game, traced.moment, run.game.grid.width
    well = draw(run, tuple(map(tuple, reversed(traced.well))), number)
    rows = [list(row) for row in (*well.sky, *well.well, [Square()] * width)]
    current_rows = [moment.row] if moment.piece else []
    columns = []

    if moment.line in OF_THE_FALL:
        column = run.drops[number - 1].move.column
        piece = _drawn(run, number, moment.piece, {}, indices, "falling").well
        for i, j in filled(moment.piece):
            under = rows[moment.row + i][column + j]
            is_overlap = under.piece and moment.line is not Action.COPY
            square = marked(under, "overlap") if is_overlap else under
            rows[moment.row + i][column + j] = square if under.piece else piece[i][j]
        i, j = moment.square
        if moment.line in (Action.TEST, Action.COPY):
            state = "failing" if moment.fails else "tested"
            rows[moment.row + i][column + j] = marked(rows[moment.row + i][column + j], state)
            current_rows, columns = [moment.row + i], [column + j]
        else:
            current_rows, columns = [moment.row + indices.of_piece(moment.piece, 0)], [column]
    elif moment.line is Action.COUNT:
        for count, (_, x) in enumerate(filled([traced.well[moment.row]]), 1):
            rows[moment.row][x] = rows[moment.row][x]._replace(piece=str(count))
    elif moment.line not in OF_ROWS:
        current_rows = []
    if moment.line in OF_ROWS:
        rows[moment.row] = [marked(square, "looked-at") for square in rows[moment.row]]

    numbers = [indices.of_well(row) for row in range(len(rows))]
    sky = rows[: game.headroom]
    inside = rows[game.headroom : -1]
    under_floor = rows[-1:]
    current = [numbers[row] for row in current_rows]
    return Board(width, sky, inside, columns, under=under_floor, numbers=numbers, rows=current)


def _pieces(run: Run, number: int, traced: Traced, indices: Indices) -> dict[str, Board]:
    """Draw the piece's arrays that this moment uses, and return them by their captions."""
    game, moment = run.game, traced.moment
    i, j = moment.square
    line = moment.line

    def drawn(array: Array, marks: Marks | None = None, state: str = "falling") -> Board:
        return _drawn(run, number, array, marks or {}, indices, state)

    if line is Action.PICK and not game.turns_its_pieces:
        move = run.drops[number - 1].move
        shapes = dict(enumerate(game.pieces[move.piece], game.notation.first_rotation))
        picked = list(shapes)[(move.rotation - game.notation.first_rotation) % len(shapes)]
        return {
            f"{key}{' ✓' if key == picked else ''}": drawn(
                array_of(shape, 1), state="falling" if key == picked else "unpicked"
            )
            for key, shape in shapes.items()
        }
    if line is Action.TURN and moment.turned:
        arrived = {(j, len(moment.piece) - 1 - i): "tested"}
        return {
            "piece": drawn(moment.piece, {(i, j): "tested"}),
            "turned": drawn(moment.turned, arrived),
        }
    if line is Action.SHIFT and moment.turned:
        return {"piece": drawn(moment.piece), "shifted": drawn(moment.turned)}
    if line in (Action.TEST, Action.COPY):
        return {"piece": drawn(moment.piece, {(i, j): "failing" if moment.fails else "tested"})}
    return {"piece": drawn(moment.piece)} if line in (Action.PICK, *OF_THE_FALL) else {}


def _drawn(
    run: Run, number: int, array: Array, marks: Marks, indices: Indices, state: str
) -> Board:
    letter, height = run.drops[number - 1].move.piece, len(array)
    look = Square(letter, colour_of(run.game, letter, number), (state,))
    places = {(j, height - 1 - i): mark for (i, j), mark in marks.items()}
    rows = draw_rows(tuple(map(tuple, array[::-1])), len(array[0]), height, lambda _: look, places)
    return Board(
        len(array[0]),
        [],
        rows,
        columns=[j for _, j in marks],
        numbers=[indices.of_piece(array, i) for i in range(height)],
        rows=[indices.of_piece(array, i) for i, _ in marks],
    )
