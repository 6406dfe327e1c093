"""Following the well's array through a run, square by square."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from dropwell.source.tracing.arrays import Array, arrays_in
from dropwell.source.tracing.copy import Use
from dropwell.source.tracing.layout import Layout, Table
from dropwell.source.tracing.memory import Block, Memory, Touch
from dropwell.source.tracing.values import UNSET
from game import limits
from game.engine.shapes import Place
from game.engine.well import Grid

EMPTY = " "
ZERO = "∅"  # This marks a square that holds 0, in an array whose empty squares are characters.
_BLANK = EMPTY + UNSET + ZERO
_FILLED = re.compile(f"[^{_BLANK}]")
_WORK_FOR_A_SQUARE = 20

_MOST_SPARE_SHOWN = 4  # So many spare rows or columns are drawn on each side of the well.
_LARGEST_SQUARE = 32  # A use of more bytes is of a whole row or array.


class OwnWell(NamedTuple):
    """The part of the array that is drawn. Its squares are numbered row by row, from the top."""

    name: str
    square_names: list[str]
    row_numbers: list[int]  # These are the program's own indexes.
    column_numbers: list[int]
    top: int  # The game's well starts in this row, and in the column `left`.
    left: int
    width: int  # This and the height are those of the game's well.
    height: int
    is_transposed: bool
    is_certain: bool

    def place(self, square: int) -> Place:
        """Return a square's place as the engine counts, with spare rows outside the well."""
        row, column = divmod(square, len(self.column_numbers))
        return column - self.left, self.top + self.height - 1 - row

    def place_of(self, first: int, second: int) -> Place:
        """Return the place that two of the program's indexes stand for, even outside the array."""
        row, column = (second, first) if self.is_transposed else (first, second)
        up = self.row_number(1) - self.row_number(0)
        return column - self.column_numbers[self.left], (row - self.row_number(0)) * up

    def row_number(self, row: int) -> int:
        """Return the program's own index of a row that is counted from the floor."""
        floor = self.row_numbers[self.top + self.height - 1]
        return floor - row if self.row_numbers[0] < self.row_numbers[-1] else floor + row

    def square(self, place: Place) -> int | None:
        row, column = self.top + self.height - 1 - place[1], place[0] + self.left
        is_drawn = 0 <= row < len(self.row_numbers) and 0 <= column < len(self.column_numbers)
        return row * len(self.column_numbers) + column if is_drawn else None

    def is_inside(self, place: Place) -> bool:
        return 0 <= place[0] < self.width and 0 <= place[1] < self.height

    def filled(self, picture: str) -> frozenset[Place]:
        return frozenset(self.place(mark.start()) for mark in _FILLED.finditer(picture))


class WellWatcher:
    """Keeps a picture of the well's array, with a character for each square.

    The picture is empty until the array exists.
    """

    def __init__(self, grid: Grid, memory: Memory, layout: Layout) -> None:
        self._grid, self._memory, self._layout = grid, memory, layout
        self.well: OwnWell | None = None
        self.picture = ""
        self.filled = 0  # Only the squares inside the well are counted.
        self._array: Array | None = None
        self._indexes: list[tuple[int, int]] = []
        self._squares: dict[tuple[Block, int], int] = {}
        self._blocks: set[Block] = set()
        self._versions: tuple[int, int] = -1, -1
        self._marks: list[str] = []

    def holds(self, block: Block | None) -> bool:
        return block in self._blocks

    def update(self, changes: Iterable[tuple[Block, int, int]]) -> list[int]:
        """Take in a step's changes to memory, and return the squares that look different."""
        old = self._array
        pointers = sum(block.version for block in old.pointers) if old else 0
        if not old or (pointers, self._memory.generation) != self._versions:
            self._versions = pointers, self._memory.generation
            self._find_array()
        if not (array := self._array):
            return []
        touched: Iterable[int] = range(len(self._indexes))
        if array is old:
            touched = [
                self._squares[block, byte]
                for block, start, end in changes
                if block in self._blocks
                for byte in range(start - array.type.size + 1, end)
                if (block, byte) in self._squares
            ]
        marks = {square: self._mark(array.value(*self._indexes[square])) for square in touched}
        if not old:
            self._marks = [EMPTY] * len(marks)
        changed = [square for square, mark in marks.items() if mark != self._marks[square]]
        for square in changed:
            if self.well and self.well.is_inside(self.well.place(square)):
                self.filled += (marks[square] not in _BLANK) - (self._marks[square] not in _BLANK)
            self._marks[square] = marks[square]
        if changed or not old:
            self.picture = "".join(self._marks)
            self._memory.work += len(self.picture)
        self._memory.work += _WORK_FOR_A_SQUARE * len(marks)
        return changed if old else []

    def squares(self, touches: Iterable[Touch], use: Use) -> tuple[int, ...]:
        return tuple(
            self._squares[block, byte]
            for block, offset, size, how in touches
            if block in self._blocks and size <= _LARGEST_SQUARE and use in how
            for byte in range(offset, offset + size)
            if (block, byte) in self._squares
        )

    def _mark(self, value: float | None) -> str:
        if value == 0 and value in self._layout.blanks and len(self._layout.blanks) > 1:
            return ZERO
        if value is None or value in self._layout.blanks:
            return UNSET if value is None else EMPTY
        if value in range(10):
            return str(int(value))
        return chr(int(value)) if value in range(33, 127) and value != ord(UNSET) else "+"

    def _find_array(self) -> None:
        """Find the well's array, or keep the last while it is gone, half made or half freed."""
        layout, memory = self._layout, self._memory
        for variable in memory.variables():
            if variable.block.variable is not layout.variable:
                continue
            for array in arrays_in(memory, variable):
                is_the_well = array.name == layout.name and array.member == layout.member
                if is_the_well and array != self._array:
                    self._follow(array, layout.arrangement.table(array))
            return

    def _follow(self, array: Array, table: Table) -> None:
        """Start to watch this array, if it has the size that the layout expects."""
        layout, grid = self._layout, self._grid
        is_whole = len(array.lines) > 1 or layout.arrangement.line_length
        if not is_whole or (len(table), len(table[0]) if table else 0) != layout.size:
            return
        side = min(_MOST_SPARE_SHOWN, (limits.WELL_WIDTH - grid.width) // 2)
        floor = layout.top + grid.height + _MOST_SPARE_SHOWN
        rows = range(len(table))[max(0, layout.top - _MOST_SPARE_SHOWN) : floor]
        columns = range(len(table[0]))[max(0, layout.left - side) : layout.left + grid.width + side]
        self._array = array
        self._indexes = [table[row][column] for row in rows for column in columns]
        self._blocks = {line.block for line in array.lines}
        self._squares = {}
        for square, (line, index) in enumerate(self._indexes):
            block, offset, stride, _ = array.lines[line]
            self._squares[block, offset + index * stride] = square
        is_flipped = layout.arrangement.is_floor_first
        self.well = OwnWell(
            array.name,
            [array.element_name(*index) for index in self._indexes],
            [len(table) - 1 - row if is_flipped else row for row in rows],
            list(columns),
            layout.top - rows[0],
            layout.left - columns[0],
            grid.width,
            grid.height,
            layout.arrangement.is_transposed,
            layout.is_certain,
        )
