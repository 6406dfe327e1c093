"""The ways in which a falling piece can meet the squares below it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from game.engine import squares
from game.engine.rules import Move
from game.engine.searching import DropTest, Searcher
from game.engine.well import EMPTY_WELL, Grid, Well, landing_row, stack_height
from game.observing.samples import by_rotation, middle

Way = tuple[str, int, str]
"""A falling piece's letter, its rotation, and how it meets the piece below."""

_BASES_TRIED = 60  # More pieces under each rotation find no new way in the two exercises.


class Contact(NamedTuple):
    resting: list[int]  # A square stops the piece in these of its own columns.
    is_clear: bool  # There is nothing in its columns.
    is_nested: bool  # It reaches down past the top of what is in its columns.
    is_overhang: bool  # It would also fit lower down, where it cannot get to.


def contact_of(grid: Grid, well: Well, move: Move) -> Contact:
    row = landing_row(grid, well, move.bits)
    columns = [squares.whole_column(grid, x) for x in move.columns]
    blocked = well & squares.raised(grid, move.bits, row - 1) if row else EMPTY_WELL
    under = well & sum(columns)
    return Contact(
        [x for x, column in enumerate(columns) if blocked & column],
        not under,
        stack_height(grid, under) > row,
        any(not well & squares.raised(grid, move.bits, y) for y in range(row)),
    )


def contacts(searcher: Searcher) -> dict[Way, list[Move]]:
    """Return pairs of moves in which the second piece meets the first, one for each way."""
    pairs: dict[Way, list[Move]] = {}
    for moves in by_rotation(searcher.every_move):
        move = middle(moves)
        near = [base for base in searcher.moves if base.column <= move.column + move.shape.width]
        near = [base for base in near if base.column + base.shape.width >= move.column]
        for base in searcher.random.sample(near, min(len(near), _BASES_TRIED)):
            well = searcher.after(EMPTY_WELL, base, may_clear=False)
            if not well or not searcher.after(well, move, may_clear=False):
                continue
            contact = contact_of(searcher.game.grid, well, move)
            ways = {
                f"rests-on-column-{contact.resting[:1]}": len(contact.resting) == 1,
                "beside-another": contact.is_clear,
                "nested": contact.is_nested,
                "overhang": contact.is_overhang,
            }
            for way, is_so in ways.items():
                if is_so:
                    pairs.setdefault((*move.orientation, way), [base, move])
    return pairs


def drops_like(grid: Grid, pairs: Iterable[Sequence[Move]]) -> DropTest:
    """Return a test of whether a drop meets the well only in ways in which one of these pairs met.

    Given the pairs that a faulty program gets right, it tells the drops that it should get right.
    """
    seen = [(move.shape, contact_of(grid, base.bits, move)) for base, move in pairs]
    holding = {(shape, *contact.resting) for shape, contact in seen if len(contact.resting) == 1}
    may_nest = any(contact.is_nested for _, contact in seen)
    may_overhang = any(contact.is_overhang for _, contact in seen)

    def is_alike(well: Well, move: Move) -> bool:
        resting, _, is_nested, is_overhang = contact_of(grid, well, move)
        is_held = not resting or any((move.shape, x) in holding for x in resting)
        return is_held and (may_nest or not is_nested) and (may_overhang or not is_overhang)

    return is_alike
