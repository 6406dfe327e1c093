"""Which drop each square came from. The engine decides what happens; this only keeps track."""

from collections.abc import Collection, Iterable

from game.engine.shapes import Place

Owners = tuple[int, ...]
"""One row of drop numbers, with 0 for an empty square."""
Stack = tuple[Owners, ...]
"""Rows from the floor up."""


def with_piece(stack: Stack, width: int, places: Iterable[Place], number: int) -> Stack:
    """Return the stack with a piece added.

    Untouched rows are shared with the old stack, so a run can afford to keep every stack.
    """
    rows = list(stack)
    for x, y in places:
        rows += [(0,) * width] * (y + 1 - len(rows))
        rows[y] = (*rows[y][:x], number, *rows[y][x + 1 :])
    return tuple(rows)


def without_rows(stack: Stack, cleared: Collection[int]) -> Stack:
    return tuple(row for y, row in enumerate(stack) if y not in cleared)


def owner(stack: Stack, place: Place) -> int:
    x, y = place
    return stack[y][x] if 0 <= y < len(stack) else 0
