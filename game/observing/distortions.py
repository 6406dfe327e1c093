"""Ways in which a whole picture can be wrong while the pieces in it are right."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import reduce
from itertools import product
from operator import and_
from typing import NamedTuple

from game.engine import squares
from game.engine.shapes import Place
from game.engine.well import EMPTY_WELL, Grid, Well, to_bits, to_places
from game.wording import counted


class Distorted(Enum):
    SIZE = auto()
    LAYOUT = auto()
    SQUARES = auto()
    FLOOR = auto()


class Distortion(NamedTuple):
    part: Distorted | None = None
    claim: str = ""
    # It takes a square from where it is shown to where it is.
    moved: Callable[[int, int], Place] | None = None
    toggled: Well = EMPTY_WELL
    hidden: Well = EMPTY_WELL  # The picture leaves these squares out.

    def undo(self, grid: Grid, shown: Well, right: Well) -> Well:
        """Return the well that a picture stands for. Hidden squares are taken to be right."""
        shown ^= self.toggled
        if self.moved:
            shown = _inside(grid, (self.moved(x, y) for x, y in to_places(grid, shown)))
        return shown | right & self.hidden

    def hides_floor(self, grid: Grid) -> bool:
        return bool(self.hidden & squares.whole_row(grid, 0))


def find_distortion(
    grid: Grid, size: tuple[int, int], wells: Sequence[Well], fits: Callable[[Distortion], bool]
) -> Distortion | None:
    """Return the first distortion that `fits`, of those possible at this size."""
    is_whole = size == (grid.width, grid.height)
    return next(filter(fits, _of_whole(grid, wells) if is_whole else _of_size(grid, size)), None)


def _of_size(grid: Grid, size: tuple[int, int]) -> Iterator[Distortion]:
    for right, up in product((0, 1, -1), (0, 1, -1, -2)):
        yield _shifted(grid, size, right, up)._replace(part=Distorted.SIZE)


def _of_whole(grid: Grid, wells: Sequence[Well]) -> Iterator[Distortion]:
    right = grid.width - 1
    top = grid.height - 1
    size = (grid.width, grid.height)
    claim = "Your well is printed upside down, with its floor at the top."
    yield Distortion(Distorted.LAYOUT, claim, lambda x, y: (x, top - y))
    yield Distortion(
        Distorted.LAYOUT, "Your well is shown in a mirror.", lambda x, y: (right - x, y)
    )
    if grid.width == grid.height:
        claim = "Your well lies on its side: its rows are printed as columns."
        yield Distortion(Distorted.LAYOUT, claim, lambda x, y: (top - y, right - x))
        yield Distortion(Distorted.LAYOUT, claim, lambda x, y: (top - y, x))
        yield Distortion(Distorted.LAYOUT, claim, lambda x, y: (y, x))
    claim = "Filled squares are printed as empty, and empty ones as filled."
    yield Distortion(Distorted.SQUARES, claim, toggled=squares.whole_well(grid))
    for rows in (1, 2):
        if not any(squares.below(grid, well, rows) for well in wells):
            claim = f"Every piece stops {counted(rows, 'row')} above the floor."
            yield _shifted(grid, size, 0, -rows)._replace(claim=claim)
    claim = "Every piece loses its bottom row, as if it had sunk through the floor."
    yield _shifted(grid, size, 0, 1)._replace(claim=claim)
    if len(wells) > 1 and (strays := reduce(and_, wells)):
        claim = (
            f"Your well shows {counted(squares.count(strays), 'square')} that no piece put there."
        )
        yield Distortion(Distorted.SQUARES, claim, toggled=strays)


def _shifted(grid: Grid, size: tuple[int, int], right: int, up: int) -> Distortion:
    """Return the distortion whose squares belong that far to the right and up."""
    columns, rows = min(size[0], grid.width), min(size[1], grid.height)
    shown = _inside(grid, ((x + right, y + up) for x in range(columns) for y in range(rows)))
    hidden = squares.without(squares.whole_well(grid), shown)
    return Distortion(Distorted.FLOOR, moved=lambda x, y: (x + right, y + up), hidden=hidden)


def _inside(grid: Grid, places: Iterator[Place]) -> Well:
    return to_bits(
        grid, ((x, y) for x, y in places if 0 <= x < grid.width and 0 <= y < grid.height)
    )
