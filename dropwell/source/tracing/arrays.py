"""The arrays in a program's memory that are large enough to be its well, however they are kept."""

from collections.abc import Iterator
from typing import NamedTuple

from dropwell.source.tracing.memory import Block, Memory, Object, number_in
from dropwell.source.types import CType, TypeKind

_DEEPEST_POINTER = 2


class Strip(NamedTuple):
    """A row or a column of an array: numbers at even distances in one block."""

    block: Block
    offset: int
    stride: int
    length: int


class Array(NamedTuple):
    name: str
    member: str  # If its elements are structs, this is a member such as `.filled`.
    type: CType  # This is the type of one number.
    lines: tuple[Strip, ...]  # There is one for each first index, or only one if the array is flat.
    pointers: tuple[Block, ...] = ()  # The pointers in these blocks lead to it.

    def value(self, line: int, index: int) -> float | None:
        block, offset, stride, _ = self.lines[line]
        return number_in(block.data, offset + index * stride, self.type)

    def values(self) -> list[list[float | None]]:
        length = self.lines[0].length
        return [[self.value(line, i) for i in range(length)] for line in range(len(self.lines))]

    def element_name(self, line: int, index: int) -> str:
        first = f"[{line}]" if len(self.lines) > 1 else ""
        return f"{self.name}{first}[{index}]{self.member}"


def arrays_in(memory: Memory, thing: Object, pointers: tuple[Block, ...] = ()) -> Iterator[Array]:
    """Yield the 1D and 2D arrays in a variable, or in what it holds from `malloc`."""
    if thing.type.kind is TypeKind.STRUCT:
        for member in thing.members():
            yield from arrays_in(memory, member, pointers)
    elif thing.type.kind is TypeKind.POINTER:
        target = memory.target(thing) if len(pointers) < _DEEPEST_POINTER else None
        if target and not target.block.variable:
            yield from arrays_in(memory, target, (*pointers, thing.block))
    elif thing.type.kind is TypeKind.ARRAY and thing.length:
        kind, rows = thing.element(0).type.kind, [thing]
        if kind in (TypeKind.ARRAY, TypeKind.POINTER):
            rows = [thing.element(index) for index in range(thing.length)]
        if kind is TypeKind.POINTER:
            rows, pointers = list(_targets(memory, rows)), (*pointers, thing.block)
        if rows and rows[0].length:
            yield from _of_rows(thing.name, rows, pointers)


def _targets(memory: Memory, pointers: list[Object]) -> Iterator[Object]:
    for pointer in pointers:
        target = memory.target(pointer)
        if not target or target.type.kind is not TypeKind.ARRAY:
            return
        yield target


def _of_rows(name: str, rows: list[Object], pointers: tuple[Block, ...]) -> Iterator[Array]:
    element = rows[0].element(0).type
    length = min(row.length for row in rows)
    members = [(f".{name}", member, member.offset) for name, member in element.fields]
    for member, ctype, offset in members or [("", element, 0)]:
        if ctype.kind is TypeKind.NUMBER:
            lines = (Strip(row.block, row.offset + offset, element.size, length) for row in rows)
            yield Array(name, member, ctype, tuple(lines), pointers)
