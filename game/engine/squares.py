"""Sets of squares, held as a well is. With these, no other folder needs to know the bits."""

from game.engine.well import Grid, Well


def count(squares: Well) -> int:
    return squares.bit_count()


def without(squares: Well, others: Well) -> Well:
    return squares & ~others


def raised(grid: Grid, squares: Well, rows: int) -> Well:
    """Return the squares moved up by some rows.

    A negative number lowers them, and those that pass the floor are lost.
    """
    return squares << rows * grid.stride if rows >= 0 else squares >> -rows * grid.stride


def whole_row(grid: Grid, row: int) -> Well:
    return (1 << grid.width) - 1 << row * grid.stride


def whole_column(grid: Grid, column: int) -> Well:
    return grid.first_column << column


def whole_well(grid: Grid) -> Well:
    return sum(whole_row(grid, row) for row in range(grid.height))


def below(grid: Grid, squares: Well, row: int) -> Well:
    return squares & (1 << row * grid.stride) - 1


def lowest(squares: Well) -> Well:
    """Return the leftmost square of the lowest row."""
    return squares & -squares


def highest(squares: Well) -> Well:
    """Return the rightmost square of the highest row."""
    return 1 << squares.bit_length() >> 1


def shadow(grid: Grid, squares: Well) -> Well:
    """Return these squares, and every square below one of them."""
    shift = grid.stride
    while lower := squares >> shift:
        squares |= lower
        shift *= 2
    return squares


def untidiness(grid: Grid, well: Well) -> int:
    """Score how untidy a well is, by its ragged outline and its uncleared squares."""
    walled = well | grid.spare_column
    sides = walled ^ walled << 1
    tops = well ^ (well << grid.stride | (1 << grid.width) - 1)
    return 2 * sides.bit_count() + 3 * tops.bit_count() + well.bit_count()
