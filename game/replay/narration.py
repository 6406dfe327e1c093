"""The one sentence that goes with each frame."""

from game.engine.rules import Drop, Game, Move, overflows
from game.engine.shapes import Place
from game.replay.runs import Run
from game.replay.stacks import owner
from game.wording import counted, numbered


def empty_well(run: Run) -> str:
    if not run.drops:
        return "The well is empty, and there are no moves to play."
    return f"The well is empty, with {counted(len(run.drops), 'drop')} to come."


def appears(game: Game, move: Move) -> str:
    return (
        f"{move.piece} appears above the well, {game.notation.describe(move.rotation)}, "
        f"with its leftmost square in column {move.column}."
    )


def falls(run: Run, move: Move, row: int) -> str:
    return f"{move.piece} falls to row {run.row_number(row)}, since nothing is in its way."


def supports(run: Run, number: int) -> list[Place]:
    """Return the squares that stop a drop's piece, from the left. Row -1 is the floor."""
    stack = run.stacks[number - 1]
    below = sorted((x, y - 1) for x, y in run.drops[number - 1].places)
    return [place for place in below if place[1] < 0 or owner(stack, place)]


def stops(run: Run, number: int, by_line: bool) -> str:
    """Say why a piece stops, such as "H stops here: column 7 rests on the floor".

    The sentence is left unfinished, so that more can follow.
    """
    columns_on: dict[int, list[int]] = {}
    for place in supports(run, number):
        columns_on.setdefault(owner(run.stacks[number - 1], place), []).append(place[0])
    reasons: list[str] = []
    for support, columns in columns_on.items():
        verb = " rests" if len(columns) == 1 else " rest"
        name = _name(run, support, by_line) if support else "the floor"
        reasons.append(f"{numbered('column', columns)}{'' if reasons else verb} on {name}")
    if len(reasons) > 1:
        reasons[-1] = f"and {reasons[-1]}"
    return f"{run.drops[number - 1].move.piece} stops here: {', '.join(reasons)}"


def lands(run: Run, number: int, by_line: bool = True) -> str:
    """Say how a piece lands. Earlier pieces are named by their line, or else by their drop."""
    drop = run.drops[number - 1]
    reason = stops(run, number, by_line)
    if drop.cleared:
        return f"{reason}."
    if overflows(run.game, drop.well):
        return f"{reason}, so it sticks out and the well overflows."
    if filled := run.rows_filled_by(number):
        return f"{reason}; it fills {run.rows_in_words('row', filled)}, and full rows stay."
    return f"{reason}."


def rows_are_full(run: Run, drop: Drop) -> str:
    rows = run.rows_in_words("Row", drop.cleared)
    return f"{rows} {'is' if len(drop.cleared) == 1 else 'are'} full."


def rows_vanish(run: Run, drop: Drop) -> str:
    game, rows = run.game, run.rows_in_words("Row", drop.cleared)
    vanish = f"{rows} {'vanishes' if len(drop.cleared) == 1 else 'vanish'}"
    if overflows(game, drop.well):
        return f"{vanish}, but {drop.move.piece} still sticks out, so the well overflows."
    if not drop.well:
        return f"{vanish}, and the well is empty."
    if drop.row + drop.move.shape.height > game.grid.height:
        return f"{vanish}, which brings {drop.move.piece} down inside the well."
    return f"{vanish}, and any rows above move down whole."


def _name(run: Run, number: int, by_line: bool) -> str:
    drop = run.drops[number - 1]
    return f"the {drop.move.piece} from {f'line {drop.line}' if by_line else f'drop {number}'}"
