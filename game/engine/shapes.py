"""The shape of a piece in one rotation."""

from collections.abc import Iterable
from typing import NamedTuple

Place = tuple[int, int]
"""A column, from 0 at the left, and a row, from 0 at the bottom."""

FILLED_MARKS = "#X"
EMPTY_MARKS = ". "


class Shape(NamedTuple):
    """Squares pushed into the bottom left corner of the smallest box that holds them."""

    squares: frozenset[Place]
    width: int
    height: int

    @classmethod
    def of(cls, squares: Iterable[Place]) -> "Shape":
        columns, rows = zip(*squares, strict=True)
        left, bottom = min(columns), min(rows)
        return cls(
            frozenset((x - left, y - bottom) for x, y in zip(columns, rows, strict=True)),
            max(columns) - left + 1,
            max(rows) - bottom + 1,
        )

    @classmethod
    def from_picture(cls, picture: str) -> "Shape":
        return cls.of(
            (x, -y)
            for y, line in enumerate(picture.split("\n"))
            for x, mark in enumerate(line)
            if mark in FILLED_MARKS
        )

    def turned(self, turns: int = 1) -> "Shape":
        """Return the shape after that many clockwise quarter turns."""
        squares = list(self.squares)
        for _ in range(turns % 4):
            squares = [(y, -x) for x, y in squares]
        return Shape.of(squares)

    def at(self, column: int, row: int) -> list[Place]:
        return [(column + x, row + y) for x, y in self.squares]

    def is_connected(self) -> bool:
        unreached = set(self.squares)
        frontier = [unreached.pop()]
        while frontier:
            x, y = frontier.pop()
            neighbours = unreached & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
            unreached -= neighbours
            frontier += neighbours
        return not unreached
