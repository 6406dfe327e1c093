"""What went wrong in one drop, given the wells before and after it."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from game.assessment.patterns import Pattern
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.well import Grid, Well, full_rows, landing_row, remove_row, to_places
from game.observing.landings import Landed, Landing
from game.observing.shapes import rotation_seen, sideways
from game.wording import counted

_BOX_SIDE = 5  # Programs keep a piece in a box up to this wide, and may copy the whole box.
_MOST_ROWS_AT_ONCE = 4


class WrongDrop(NamedTuple):
    pattern: Pattern
    claim: str


def classify_drop(game: Game, before: Well, move: Move, after: Well) -> WrongDrop:
    """Say how the well `after` a drop is wrong, for a piece that is right when alone."""
    grid = game.grid
    row = landing_row(grid, before, move.bits)
    landed = before | squares.raised(grid, move.bits, row)
    is_near_top = row + move.shape.height >= grid.height - 1
    if after == before:
        if is_near_top:
            return WrongDrop(
                Pattern.NEAR_THE_TOP, "A piece that would land near the top is left out."
            )
        return WrongDrop(Pattern.LANDS_WRONG, "A piece is left out, although there is room for it.")
    if wrong := _in_another_row(game, before, move, after, row):
        return wrong

    lost = squares.without(landed, after)
    columns = range(move.column - 1, move.column + max(move.shape.width, _BOX_SIDE))
    is_lost_nearby = all(x in columns for x, _ in to_places(grid, lost))
    has_landed = after & squares.raised(grid, move.bits, row) == squares.without(landed, before)
    if has_landed and lost and is_lost_nearby and not squares.without(after, landed):
        claim = "A piece lands in the right place, but wipes out squares that were already there."
        return WrongDrop(Pattern.ERASES, claim)
    if game.clears_rows and full_rows(grid, landed):
        return _wrong_clear(grid, landed, after)
    is_cut_off = after == squares.below(grid, landed, grid.height - 1) and not squares.without(
        before, after
    )
    if not is_cut_off and (wrong := _false_clear(grid, landed, after)):
        return wrong
    if squares.without(before, after):
        return WrongDrop(
            Pattern.ERASES, "Squares that were already in the well are gone after a drop."
        )
    return _changed_piece(game, move, squares.without(after, before), row, is_near_top)


def _in_another_row(
    game: Game, before: Well, move: Move, after: Well, right_row: int
) -> WrongDrop | None:
    """Describe the drop if the piece is whole and in its column, but has stopped in a wrong row."""
    grid = game.grid
    other_rows = [row for row in range(1 - move.shape.height, grid.height) if row != right_row]
    for row in sorted(other_rows, key=lambda row: abs(row - right_row)):
        piece = squares.below(grid, squares.raised(grid, move.bits, row), grid.height)
        landed = before | piece
        if after not in (landed, _without_rows(grid, landed, full_rows(grid, landed))):
            continue
        if row > right_row:
            if row + move.shape.height >= grid.height > right_row + move.shape.height + 1:
                return WrongDrop(
                    Pattern.STOPS_EARLY,
                    "A piece stays at the top of the well, although it could fall.",
                )
            rows = counted(row - right_row, "row")
            return WrongDrop(
                Pattern.STOPS_EARLY, f"A piece stops {rows} too high, with nothing in its way."
            )
        if not before & piece:
            return WrongDrop(
                Pattern.TUNNELS, "A piece passes through other squares, into a gap beneath them."
            )
        blocked = before & squares.raised(grid, move.bits, right_row - 1)
        where = {x - move.column for x, _ in to_places(grid, blocked)}
        ends = {0: "its left end", move.shape.width - 1: "its right end"}
        part = ends.get(min(where), "it") if len(where) == 1 else "it"
        return WrongDrop(Pattern.OVERLAPS, f"A piece sinks into the square under {part}.")
    return None


def _wrong_clear(grid: Grid, landed: Well, after: Well) -> WrongDrop:
    """Describe a drop that fills rows, and leaves a wrong well `after` it."""
    full = full_rows(grid, landed)
    if after == landed:
        return WrongDrop(Pattern.ROW_STAYS, "A full row stays in the well.")
    for gone in (rows for size in range(1, len(full)) for rows in combinations(full, size)):
        if after == _without_rows(grid, landed, gone):
            only = "only 1 of them goes" if len(gone) == 1 else f"only {len(gone)} of them go"
            return WrongDrop(Pattern.ROW_STAYS, f"When {len(full)} rows are full at once, {only}.")
    right, lowest = _without_rows(grid, landed, full), min(full)
    wrong = to_places(grid, right ^ after)
    if after == squares.without(landed, sum(squares.whole_row(grid, row) for row in full)):
        what = "A full row is emptied, but the rows above it do not move down."
    elif min(y for _, y in wrong) < lowest:
        what = "When a row clears, squares below it change too."
    elif min(y for _, y in wrong) >= grid.height - 1 - len(full):
        what = "When a row clears, the top rows of the well do not move down as the others do."
    elif len({x for x, _ in wrong}) == 1:
        what = f"When a row clears, column {wrong[0][0]} does not move down as the others do."
    elif squares.count(after) == squares.count(right):
        what = "When a row clears, the squares above it do not move down as whole rows."
    else:
        more = "too many" if squares.count(after) > squares.count(right) else "too few"
        what = f"When a row clears, the rows above it end up with {more} squares."
    return WrongDrop(Pattern.ROWS_MOVE_WRONG, what)


def _false_clear(grid: Grid, landed: Well, after: Well) -> WrongDrop | None:
    """Describe the drop if a row that should stay has vanished."""
    sizes = {y: squares.count(landed & squares.whole_row(grid, y)) for y in range(grid.height)}
    fullest = sorted((y for y in sizes if sizes[y]), key=lambda y: -sizes[y])
    choices = [
        *([y] for y in fullest),
        *(fullest[:size] for size in range(2, _MOST_ROWS_AT_ONCE + 1)),
    ]
    for rows in (sorted(rows, reverse=True) for rows in choices):
        emptied = squares.without(landed, sum(squares.whole_row(grid, y) for y in rows))
        size = min(sizes[y] for y in rows)
        if after == _without_rows(grid, landed, rows) or (
            after == emptied and 2 * size > grid.width
        ):
            if size == grid.width:
                return WrongDrop(
                    Pattern.CLEARS_UNASKED, "A full row vanishes. In this game, full rows stay."
                )
            return WrongDrop(
                Pattern.CLEARS_TOO_MUCH, f"A row with {size} of its {grid.width} squares vanishes."
            )
    return None


def _changed_piece(game: Game, move: Move, new: Well, row: int, is_near_top: bool) -> WrongDrop:
    """Describe a drop whose `new` squares are not those of its piece."""
    landing = Landing.of(game, move, new, row)
    is_right_alone = f"{move.piece} is right alone, but after another piece it"
    if landing.kind is Landed.TURNED:
        return WrongDrop(
            Pattern.TURN_LINGERS, f"{is_right_alone} lands as {rotation_seen(game, landing)}."
        )
    if landing.kind is Landed.SHIFTED:
        return WrongDrop(
            Pattern.SHIFTED, f"{is_right_alone} lands {sideways(landing.column - move.column)}."
        )
    if is_near_top:
        return WrongDrop(
            Pattern.NEAR_THE_TOP, "A piece that lands near the top does not keep its shape."
        )
    if not row and squares.count(new) > len(move.shape.squares):
        return WrongDrop(Pattern.SQUARES_LINGER, f"{is_right_alone} has too many squares.")
    return WrongDrop(
        Pattern.LANDS_WRONG, "A piece does not keep its shape when it lands by others."
    )


def _without_rows(grid: Grid, well: Well, rows: Iterable[int]) -> Well:
    """Return the well with these rows taken out. They are given highest first."""
    for row in rows:
        well = remove_row(grid, well, row)
    return well
