"""Finding the array that is the well, and how the well lies in it, by what it holds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from dropwell.source.tracing.arrays import Array, arrays_in
from dropwell.source.tracing.copy import TracedCopy, Variable
from dropwell.source.tracing.memory import Block, Memory, Object, Stop
from dropwell.source.tracing.recorder import printed_in
from game.engine.well import Grid, Well, row_pictures

Index = tuple[int, int]  # This is a line of an array, and a place in that line.
Table = list[list[Index]]
Values = list[list[float | None]]
Element = TypeVar("Element")

_MOST_SPARE = 10  # An array can have so many rows or columns more than the well.
_MOST_SQUARES = 20_000


class Arrangement(NamedTuple):
    line_length: int = 0  # A flat array is cut into lines of this length.
    is_transposed: bool = False  # Its first index is the column.
    is_floor_first: bool = False

    def table(self, array: Array) -> Table:
        """Return the array's indexes, arranged as the well would be drawn, from the top."""
        lines, length = len(array.lines), array.lines[0].length
        return self.arranged([[(line, i) for i in range(length)] for line in range(lines)])

    def arranged(self, lines: list[list[Element]]) -> list[list[Element]]:
        """Arrange a value for each element of an array as the well would be drawn."""
        rows = lines
        if step := self.line_length:
            rows = [lines[0][row * step : (row + 1) * step] for row in range(len(lines[0]) // step)]
        if self.is_transposed:
            rows = [list(row) for row in zip(*rows, strict=True)]
        return rows[::-1] if self.is_floor_first else rows


class Layout(NamedTuple):
    variable: Variable
    name: str
    member: str
    arrangement: Arrangement
    size: tuple[int, int]  # The arrangement's table has so many rows and columns.
    top: int  # The well starts in this row of the table, and in the column `left`.
    left: int
    blanks: frozenset[float]  # An empty square holds one of these.
    is_certain: bool = True  # It is only a guess if no whole well was ever seen in the array.


_EMPTY_CHARACTERS = {ord(" "), ord(".")}
_HAS_A_FLOOR = 2  # This is its place among the reasons to prefer a layout.


def find_layout(
    grid: Grid, copy: TracedCopy, log: str, right: Sequence[Well], printed: Sequence[Well]
) -> Layout | None:
    """Return the layout in which an array last holds a right well, or a printed one."""
    memory = Memory(copy, log)
    uses: Counter[Block] = Counter()
    found = []
    printed_at, has_looked = printed_in(log), False
    for moment in memory:
        for touch in moment.touches:
            uses[touch.block] += 1
        if printed_at and memory.printed == printed_at and not has_looked:
            has_looked, found = True, list(_matches(grid, memory, uses, right, printed))
    if not found:
        found = list(_matches(grid, memory, uses, right, printed))
        if memory.stop is not Stop.END:
            # The recording may end while a piece is falling, so the array must show a floor.
            found = [each for each in found if each[0][_HAS_A_FLOOR]]
    return max(found, key=lambda each: each[0])[1] if found else _guess(grid, memory, uses)


def _candidates(grid: Grid, memory: Memory) -> Iterator[tuple[Object, Array, Arrangement, Values]]:
    """Yield each array that is large enough for the well, in each way that it could be arranged."""
    for variable in memory.variables():
        for array in arrays_in(memory, variable):
            length = array.lines[0].length
            if not grid.width * grid.height <= length * len(array.lines) <= _MOST_SQUARES:
                continue
            by_line = array.values()
            for is_transposed, side in ((False, grid.width), (True, grid.height)):
                steps = [n for n in range(side, side + _MOST_SPARE) if length % n <= 1]
                for step in (0,) if len(array.lines) > 1 else steps or [side]:
                    for is_floor_first in (False, True):
                        arrangement = Arrangement(step, is_transposed, is_floor_first)
                        values = arrangement.arranged(by_line)
                        if len(values) >= grid.height and len(values[0]) >= grid.width:
                            yield variable, array, arrangement, values


def _matches(
    grid: Grid, memory: Memory, uses: Counter[Block], right: Sequence[Well], printed: Sequence[Well]
) -> Iterator[tuple[tuple[int, ...], Layout]]:
    """Yield each layout that fits, with the key by which to rank it."""
    wells = {well: row_pictures(grid, well, "#", ".") for well in (*right, *printed[-1:]) if well}
    for variable, array, arrangement, values in _candidates(grid, memory):
        assert variable.block.variable
        for blanks in _likely_blanks(values):
            rows = [
                "".join("." if v is None or v in blanks else "#" for v in row) for row in values
            ]
            for well, picture in wells.items():
                for top, left in _places_of(picture, rows):
                    under = rows[top + grid.height :][:1]
                    reasons = (
                        -variable.block.depth,  # A copy that is made for printing lives less long.
                        uses[array.lines[-1].block] * len({line.block for line in array.lines}),
                        not under or "." not in under[0][left : left + grid.width],
                        not left or all(row[left - 1] == "#" for row in rows[top:][: grid.height]),
                        well in right,
                        not arrangement.is_transposed,
                    )
                    place = variable.block.variable, array.name, array.member, arrangement
                    yield reasons, Layout(*place, (len(rows), len(rows[0])), top, left, blanks)


def _likely_blanks(values: Values) -> Iterator[frozenset[float]]:
    """Yield the values that may mean an empty square, commonest first.

    An array of characters holds 0 until it is filled with spaces.
    """
    counts = Counter(chain.from_iterable(values))
    del counts[None]
    for value, _ in counts.most_common(2):
        assert value is not None
        others = {each for each in counts if each is not None and each != value}
        if not value and others <= _EMPTY_CHARACTERS:  # Only some squares have been emptied.
            yield frozenset({value, *others})
        else:
            yield frozenset((value, 0) if value >= ord(" ") else (value,))


def _places_of(picture: list[str], rows: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the row and column of each place at which the picture stands in these rows."""
    height, width = len(picture), len(picture[0])
    for top in range(len(rows) - height + 1):
        left = rows[top + height - 1].find(picture[-1])
        while left >= 0:
            if all(
                row[left : left + width] == p for row, p in zip(rows[top:], picture, strict=False)
            ):
                yield top, left
            left = rows[top + height - 1].find(picture[-1], left + 1)


def _guess(grid: Grid, memory: Memory, uses: Counter[Block]) -> Layout | None:
    """Guess the well of a run that never made a whole one: a nearly empty array of about its size.

    The floor is taken to be the end that was used last.
    """
    guesses = []
    for variable, array, arrangement, values in _candidates(grid, memory):
        blanks = next(_likely_blanks(values), frozenset())
        empty = sum(value in blanks for row in values for value in row)
        spare_rows, spare_columns = len(values) - grid.height, len(values[0]) - grid.width
        block = array.lines[-1].block
        is_text = array.type.size == 1 and arrangement.line_length and blanks == {0}
        if max(spare_rows, spare_columns) > _MOST_SPARE or not uses[block] or is_text:
            continue
        if 2 * empty > grid.width * grid.height and variable.block.variable:
            line, index = arrangement.table(array)[-1][0]
            floor = array.lines[line].offset + index * array.lines[0].stride
            distance = abs(floor - block.last_used)
            reasons = uses[block], not arrangement.is_transposed, -spare_columns, -distance
            place = variable.block.variable, array.name, array.member, arrangement
            size = len(values), len(values[0])
            layout = Layout(*place, size, spare_rows, spare_columns // 2, blanks, False)
            guesses.append((reasons, layout))
    return max(guesses, key=lambda each: each[0])[1] if guesses else None
