"""The sentence and the variables that go with each moment of the algorithm."""

from game.replay.runs import Run
from game.teaching.algorithm import OF_ROWS, OF_THE_FALL, Action, filled
from game.teaching.indices import Indices
from game.teaching.tracing import Traced
from game.wording import counted


def variables(run: Run, number: int, traced: Traced, indices: Indices) -> dict[str, object]:
    moment, notation = traced.moment, run.game.notation
    if not moment.piece:
        return {}
    move, line = run.drops[number - 1].move, moment.line
    square = dict(zip("ij", indices.square(moment), strict=True))
    if line in OF_ROWS:
        r = moment.row if line in (Action.COUNT, Action.AGAIN) else moment.number
        count = {"count": moment.number} if line is Action.COUNT else {}
        return {"r": indices.of_well(r), **count} if indices.is_in_well(r) else {}
    if line in OF_THE_FALL:
        place = {"row": indices.row(moment), notation.column_word: move.column}
        return {**place, **(square if line in (Action.TEST, Action.COPY) else {})}
    if line is Action.TURN:
        return {"size": len(moment.piece), **square}
    read = {"piece": move.piece, "rotation": _short(move.rotation), "column": move.column}
    labels = (label.replace("piece", "name") for label in notation.labels)
    return {label: read[field] for label, field in zip(labels, notation.fields, strict=True)}


def sentence(run: Run, number: int, traced: Traced, indices: Indices) -> str:
    """Say what happens in one moment of drop `number`."""
    line = traced.moment.line
    if not traced.moment.piece:
        return _at_rest(run, number, line, indices)
    if line in OF_ROWS:
        return _of_rows(traced, indices)
    if line in OF_THE_FALL:
        return _of_the_fall(run, number, traced, indices)
    return _of_the_piece(run, number, traced, indices)


def _at_rest(run: Run, step: int, line: Action, indices: Indices) -> str:
    if line is Action.START:
        last = run.game.grid.height - 1
        top, floor = (0, last) if indices.from_top else (last, 0)
        return f"The well is an array: `well[{top}]` is its top row, `well[{floor}]` its lowest."
    if step > len(run.legal_drops):
        return "A square is still above the well, so it overflows, and play stops."
    if line is Action.NEXT:
        return "This drop is done. The well keeps its squares for the next line."
    if run.game.output.every_drop:
        return "The drop is done, so the well is printed, top row first."
    return "No move is left, so the well is printed, once, top row first."


def _of_the_piece(run: Run, number: int, traced: Traced, indices: Indices) -> str:
    game, move, moment = run.game, run.drops[number - 1].move, traced.moment
    if moment.line is Action.READ:
        column = f"{game.notation.column_word} {move.column}"
        return f"The line says: {move.piece}, {game.notation.describe(move.rotation)}, in {column}."
    if moment.line is Action.PICK and not game.turns_its_pieces:
        return "Nothing is turned. Each rotation has its own picture, and the move picks one."
    if moment.line is Action.PICK:
        circles = (
            f" Four turns change nothing, so {_short(move.rotation)} count as {move.rotation % 4}."
        )
        return f"{move.piece} starts as its unturned picture.{circles if move.rotation > 3 else ''}"
    if moment.line is Action.TURN:
        i, j = moment.square
        last = len(moment.piece) - 1
        old, new = indices.square(moment), (indices.of_piece(moment.piece, j), last - i)
        moved = f"`[{old[0]}][{old[1]}]` goes to `[{new[0]}][{new[1]}]`"
        done = " That is the last square: the top row has become the right-hand column."
        return (
            f"Turn {moment.number} of {move.rotation % 4}: {moved}.{done if traced.is_stop else ''}"
        )
    if margin := min(j for _, j in filled(moment.piece)):
        return (
            f"The turn left {counted(margin, 'empty column')} on the left. Cut the empty edges "
            "off, or the piece lands too far right."
        )
    return "Its leftmost square is in column 0 already. Any empty edges are cut off."


def _of_the_fall(run: Run, number: int, traced: Traced, indices: Indices) -> str:
    moment, column = traced.moment, run.drops[number - 1].move.column
    row = indices.row(moment)
    i, j = indices.square(moment)
    line = moment.line
    is_inside = 0 <= row + i < run.game.grid.height
    if line is Action.ABOVE:
        return f"The piece starts just above the well: its row 0 is in row {row}."
    if line is Action.LOWER:
        return f"Try one row lower, at row {row}. Every filled square of the piece must pass."
    if line is Action.BACK:
        return f"It went one row too far, so it goes back to row {row}, where it last fitted."
    if line is Action.COPY:
        done = " The piece is now part of the well." if traced.is_stop else ""
        square = f"`well[{row + i}][{column + j}]`" if is_inside else "a spare row above the well"
        return f"`piece[{i}][{j}]` is copied to {square}.{done}"
    if not is_inside:
        where = (
            "below the floor: the test fails" if moment.fails else "above the well, so it passes"
        )
        return f"`piece[{i}][{j}]` is in row {row} + {i}. Row {row + i} is {where}."
    test = f"`piece[{i}][{j}]` is over `well[{row} + {i}][{column} + {j}]`."
    found = "filled: the test fails" if moment.fails else "empty, so it passes"
    return f"{test} `well[{row + i}][{column + j}]` is {found}."


def _of_rows(traced: Traced, indices: Indices) -> str:
    moment, width = traced.moment, indices.game.grid.width

    def name(row: int) -> str:
        return f"`well[{indices.of_well(row)}]`" if indices.is_in_well(row) else "a spare row"

    row = name(moment.row)
    if moment.line is Action.AGAIN:
        sentence = (
            f"{row} now holds the row that was above it. That may be full too, so look again."
        )
    elif moment.line is Action.EMPTY_TOP:
        sentence = f"No row is above {row}, so it is emptied."
    elif moment.line is Action.COPY_DOWN:
        done = " Every row above has now moved down whole, holes and all." if traced.is_stop else ""
        sentence = f"{name(moment.row - 1)} is copied down to {row}.{done}"
    elif moment.number == width:
        sentence = f"{row} has all {width} squares filled, so it must go."
    elif not traced.is_stop:
        sentence = f"{row} has {moment.number} of {width} squares filled, so it stays."
    elif indices.is_in_well(moment.row):
        sentence = f"{row} is empty, and so is every row above it. No row is full."
    else:
        sentence = "Every row has been counted, and none is full."
    return sentence[0].upper() + sentence[1:]


def _short(turns: int) -> str:
    return str(turns) if turns < 10**12 else "so many"
