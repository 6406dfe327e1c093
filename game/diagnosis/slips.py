"""What went wrong in one drop, given the wells before and after it."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from game.diagnosis.landings import Kind, Landing, rotation_seen, sideways
from game.diagnosis.patterns import Pattern
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.well import Grid, Well, full_rows, landing_row, remove_row, to_places
from game.wording import counted, numbered


class Slip(NamedTuple):
    pattern: Pattern
    summary: str


def slip_in(game: Game, before: Well, move: Move, after: Well) -> Slip:
    """For a piece whose shape and columns are not in doubt."""
    grid = game.grid
    row = landing_row(grid, before, move.bits)
    landed = before | squares.raised(grid, move.bits, row)
    is_near_top = row + move.shape.height >= grid.height - 1
    if after == before:
        if is_near_top:
            return Slip(Pattern.NEAR_THE_TOP, "A piece that would land near the top is left out.")
        return Slip(Pattern.LANDS_WRONG, "A piece is left out, although there is room for it.")
    if slip := _in_another_row(game, before, move, after, row):
        return slip

    lost = squares.without(landed, after)
    columns = range(move.column - 1, move.column + max(move.shape.width, 5))
    is_lost_nearby = all(x in columns for x, _ in to_places(grid, lost))
    has_landed = after & squares.raised(grid, move.bits, row) == squares.without(landed, before)
    if has_landed and lost and is_lost_nearby and not squares.without(after, landed):
        summary = "A piece lands in the right place, but wipes out squares that were already there."
        return Slip(Pattern.ERASES, summary)
    if game.clears_rows and full_rows(grid, landed):
        return _wrong_clear(grid, landed, after)
    if slip := _false_clear(grid, landed, after):
        return slip
    if squares.without(before, after):
        return Slip(Pattern.ERASES, "Squares that were already in the well are gone after a drop.")
    return _changed_piece(game, move, squares.without(after, before), row, is_near_top)


def _in_another_row(
    game: Game, before: Well, move: Move, after: Well, right_row: int
) -> Slip | None:
    grid = game.grid
    for row in sorted(range(1 - move.shape.height, grid.height), key=lambda y: abs(y - right_row))[
        1:
    ]:
        piece = squares.below(grid, squares.raised(grid, move.bits, row), grid.height)
        landed = before | piece
        if after not in (landed, _without_rows(grid, landed, full_rows(grid, landed))):
            continue
        if row > right_row:
            if row + move.shape.height >= grid.height > right_row + move.shape.height + 1:
                return Slip(
                    Pattern.STOPS_EARLY,
                    "A piece stays at the top of the well, although it could fall.",
                )
            rows = counted(row - right_row, "row")
            return Slip(
                Pattern.STOPS_EARLY, f"A piece stops {rows} too high, with nothing in its way."
            )
        if not before & piece:
            return Slip(
                Pattern.TUNNELS, "A piece passes through other squares, into a gap beneath them."
            )
        blocked = before & squares.raised(grid, move.bits, right_row - 1)
        where = {x - move.column for x, _ in to_places(grid, blocked)}
        ends = {0: "its left end", move.shape.width - 1: "its right end"}
        part = ends.get(min(where), "it") if len(where) == 1 else "it"
        return Slip(Pattern.OVERLAPS, f"A piece sinks into the square under {part}.")
    return None


def _wrong_clear(grid: Grid, landed: Well, after: Well) -> Slip:
    full = full_rows(grid, landed)
    if after == landed:
        return Slip(
            Pattern.ROW_STAYS, f"A full row stays in the well: {numbered('row', full[::-1])}."
        )
    for gone in (rows for size in range(1, len(full)) for rows in combinations(full, size)):
        if after == _without_rows(grid, landed, gone):
            summary = f"When {len(full)} rows are full at once, only {len(gone)} of them goes."
            return Slip(Pattern.ROW_STAYS, summary.replace("goes", "go") if gone[1:] else summary)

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
    return Slip(Pattern.ROWS_MOVE_WRONG, what)


def _false_clear(grid: Grid, landed: Well, after: Well) -> Slip | None:
    sizes = {y: squares.count(landed & squares.whole_row(grid, y)) for y in range(grid.height)}
    fullest = sorted(filter(sizes.__getitem__, sizes), key=lambda y: -sizes[y])
    choices = [*([y] for y in fullest), *(fullest[:size] for size in range(2, 5))]
    for rows in (sorted(rows, reverse=True) for rows in choices):
        emptied = squares.without(landed, sum(squares.whole_row(grid, y) for y in rows))
        size = min(sizes[y] for y in rows)
        if after == _without_rows(grid, landed, rows) or (
            after == emptied and 2 * size > grid.width
        ):
            if size == grid.width:
                return Slip(
                    Pattern.CLEARS_UNASKED, "A full row vanishes. In this game, full rows stay."
                )
            return Slip(
                Pattern.CLEARS_TOO_MUCH, f"A row with {size} of its {grid.width} squares vanishes."
            )
    return None


def _changed_piece(game: Game, move: Move, new: Well, row: int, is_near_top: bool) -> Slip:
    landing = Landing.of(game, move, new, row)
    is_right_alone = f"{move.piece} is right alone, but after another piece it"
    if landing.kind is Kind.TURNED:
        return Slip(
            Pattern.TURN_LINGERS, f"{is_right_alone} lands as {rotation_seen(game, landing)}."
        )
    if landing.kind is Kind.SHIFTED:
        return Slip(
            Pattern.SHIFTED, f"{is_right_alone} lands {sideways(landing.column - move.column)}."
        )
    if is_near_top:
        return Slip(
            Pattern.NEAR_THE_TOP, "A piece that lands near the top does not keep its shape."
        )
    if not row and squares.count(new) > len(move.shape.squares):
        return Slip(Pattern.TURN_LINGERS, f"{is_right_alone} has squares too many.")
    return Slip(Pattern.LANDS_WRONG, "A piece does not keep its shape when it lands by others.")


def _without_rows(grid: Grid, well: Well, rows: Iterable[int]) -> Well:
    """The rows come highest first."""
    for row in rows:
        well = remove_row(grid, well, row)
    return well
