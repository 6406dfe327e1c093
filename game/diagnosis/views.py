"""Ways in which a whole picture can be wrong while the pieces in it are right."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from game.diagnosis.patterns import Pattern
from game.engine import squares
from game.engine.shapes import Place
from game.engine.well import EMPTY_WELL, Grid, Well, to_bits, to_places
from game.wording import counted


class View(NamedTuple):
    summary: str = ""
    pattern: Pattern = Pattern.PICTURE
    moved: Callable[[int, int], Place] | None = None  # from where a square is shown to where it is
    toggled: Well = EMPTY_WELL
    hidden: Well = EMPTY_WELL  # what the picture leaves out, which is then taken on trust

    def undo(self, grid: Grid, shown: Well, right: Well = EMPTY_WELL) -> Well:
        shown ^= self.toggled
        if self.moved:
            shown = _inside(grid, (self.moved(x, y) for x, y in to_places(grid, shown)))
        return shown | right & self.hidden


def upside_down(grid: Grid) -> View:
    summary = "Your well is printed upside down, with its floor at the top."
    return View(summary, moved=lambda x, y: (x, grid.height - 1 - y))


def rearranged(grid: Grid) -> Iterator[View]:
    right, top = grid.width - 1, grid.height - 1
    yield upside_down(grid)
    yield View("Your well is shown in a mirror.", moved=lambda x, y: (right - x, y))
    if grid.width == grid.height:
        swapped = "Your well lies on its side: its rows are printed as columns."
        yield View(swapped, moved=lambda x, y: (top - y, right - x))
        yield View(swapped, moved=lambda x, y: (top - y, x))
        yield View(swapped, moved=lambda x, y: (y, x))
    swapped = "Filled squares are printed as empty, and empty ones as filled."
    yield View(swapped, Pattern.DIRTY_WELL, toggled=squares.whole_well(grid))


def shifted(grid: Grid, size: tuple[int, int], right: int, up: int) -> View:
    """A picture of this size, whose squares belong that far to the right and up."""
    columns, rows = min(size[0], grid.width), min(size[1], grid.height)
    shown = _inside(grid, ((x + right, y + up) for x in range(columns) for y in range(rows)))
    if up > 0:
        summary = f"Every piece loses its bottom {'row' if up == 1 else counted(up, 'row')}, "
        summary += "as if it had sunk through the floor."
    else:
        summary = f"Every piece stops {counted(-up, 'row')} above the floor."
    hidden = squares.without(squares.whole_well(grid), shown)
    return View(summary, Pattern.FLOOR, lambda x, y: (x + right, y + up), hidden=hidden)


def _inside(grid: Grid, places: Iterator[Place]) -> Well:
    return to_bits(
        grid, ((x, y) for x, y in places if 0 <= x < grid.width and 0 <= y < grid.height)
    )
