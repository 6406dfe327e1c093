"""Piles with no full row, in which pieces meet in every way, or reach the top."""

from collections.abc import Iterator, Sequence
from itertools import product

from game.engine.rules import Move, legal_moves
from game.engine.searching import Searcher
from game.engine.well import EMPTY_WELL, Grid, Well, full_rows, landing_row
from game.observing.samples import by_rotation

Meeting = tuple[object, ...]
Skyline = dict[int, tuple[int, Move, int]]
"""For each column: its height, and the move and the number of the piece at its top."""

# If rotations can meet in more ways, trying them all would need too many files.
_MOST_PAIRINGS = 200
_PARTNERS = 24  # Each rotation is tried with so many others.
_MOVES_TRIED = 120  # So many are tried for each place in a pile.
_LONGEST_PILE = 30
_TOWERS_TRIED = 40


def meeting_piles(searcher: Searcher, moves: Sequence[Move]) -> Iterator[list[Move]]:
    """Yield piles of these moves that try every column of every rotation.

    Each column is once the only one to stop a piece, and once the only one to be stopped. In a
    small game, every two rotations also meet at every offset.
    """
    grid, wanted = searcher.game.grid, _possible_meetings(searcher, moves)
    while wanted:
        well = EMPTY_WELL
        skyline = Skyline()
        pile: list[Move] = []
        planned = list(next(iter(wanted.values())))
        while len(pile) < _LONGEST_PILE:
            tried = [planned.pop(0)] if planned else searcher.some(moves, _MOVES_TRIED)
            fitting = [move for move in tried if _fits(searcher, well, move)]
            if not fitting or not wanted:
                break
            move = max(
                fitting,
                key=lambda move: (
                    sum(each in wanted for each in _meetings(skyline, move)),
                    -landing_row(grid, well, move.bits),
                ),
            )
            for meeting in _meetings(skyline, move):
                wanted.pop(meeting, None)
            skyline |= _skyline_of(move, landing_row(grid, well, move.bits), len(pile))
            well = searcher.after(well, move) or well
            pile = [*pile, move]
        yield pile


def tower(searcher: Searcher, lasts: Sequence[Move], bases: Sequence[Move]) -> list[Move]:
    """Return a narrow pile whose last piece is one of the `lasts`, and reaches the top row."""
    grid = searcher.game.grid
    bases, lasts = ([move for move in moves if _is_central(grid, move)] for moves in (bases, lasts))
    for _ in range(_TOWERS_TRIED if bases else 0):
        well = EMPTY_WELL
        pile: list[Move] = []
        for base in searcher.random.choices(bases, k=grid.height):
            for last in lasts:
                top = landing_row(grid, well, last.bits) + last.shape.height
                if top == grid.height and _fits(searcher, well, last):
                    return [*pile, last]
            if _fits(searcher, well, base):
                well = searcher.after(well, base) or well
                pile = [*pile, base]
    return []


def _possible_meetings(
    searcher: Searcher, moves: Sequence[Move]
) -> dict[Meeting, tuple[Move, Move]]:
    """Return each way in which two pieces can meet, with two moves that make it."""
    rotations = by_rotation(moves)
    found: dict[Meeting, tuple[Move, Move]] = {}
    for own in rotations:
        for other in searcher.some(rotations, _PARTNERS):
            for bases, movers in ((own, other), (other, own)):
                for base, move in _at_each_offset(bases, movers):
                    meetings = [
                        each
                        for each in _meetings(_skyline_of(base, 0, 0), move)
                        if each not in found
                    ]
                    if (
                        meetings
                        and _fits(searcher, EMPTY_WELL, base)
                        and _fits(searcher, base.bits, move)
                    ):
                        found |= dict.fromkeys(meetings, (base, move))
    is_whole_game = len(moves) == len(legal_moves(searcher.game))
    if is_whole_game and sum(meeting[0] == "meets" for meeting in found) <= _MOST_PAIRINGS:
        return found
    return {meeting: pair for meeting, pair in found.items() if meeting[0] != "meets"}


def _at_each_offset(bases: Sequence[Move], movers: Sequence[Move]) -> Iterator[tuple[Move, Move]]:
    """Yield a base and a mover for each offset at which they overlap.

    Each list holds one rotation's moves, from left to right.
    """
    for base, move in (*product(bases[:1], movers), *product(bases[1:], movers[:1])):
        if -move.shape.width < move.column - base.column < base.shape.width:
            yield base, move


def _meetings(skyline: Skyline, move: Move) -> list[Meeting]:
    """Return the ways in which this move meets the pieces under it."""
    rows: dict[int, int] = {}  # Each column would stop the piece in this row.
    for x, y in move.shape.at(move.column, 0):
        if x in skyline:
            rows[x] = max(rows.get(x, 0), skyline[x][0] - y)
    stopping = [x for x, row in rows.items() if 0 < row == max(rows.values())]
    if len({skyline[x][2] for x in stopping}) != 1:
        return []
    base = skyline[stopping[0]][1]
    meetings: list[Meeting] = [
        ("meets", base.orientation, move.orientation, move.column - base.column)
    ]
    if len(stopping) == 1:
        meetings.append(("is stopped", move.orientation, stopping[0] - move.column))
        meetings.append(("stops", base.orientation, stopping[0] - base.column))
    return meetings


def _skyline_of(move: Move, row: int, number: int) -> Skyline:
    return {x: (y + 1, move, number) for x, y in sorted(move.shape.at(move.column, row))}


def _fits(searcher: Searcher, well: Well, move: Move) -> bool:
    after = searcher.after(well, move, may_clear=False)
    return after is not None and not full_rows(searcher.game.grid, after)


def _is_central(grid: Grid, move: Move) -> bool:
    return grid.width // 2 in move.columns
