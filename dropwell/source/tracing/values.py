"""The variables in scope, as text and small grids."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dropwell.source.tracing.memory import Block, Memory, Object
from dropwell.source.types import CType, TypeKind

_LONGEST_ROW, _LARGEST_GRID, _LONGEST_STRING = 16, 8, 40
_DEEPEST_POINTER = 2
_WORK_FOR_A_VALUE = 200
_ESCAPES = {0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r"}
_PRINTABLE = range(32, 127)
UNSET = "?"


class Shown(NamedTuple):
    name: str
    value: str | tuple[tuple[str, ...], ...]  # A grid is given as its rows.
    labels: tuple[str, ...] = ()  # These name the rows, if they are a struct's fields.
    owner: str = ""  # This function has the variable. It is empty for a global.


class _Remembered(NamedTuple):
    shown: tuple[int, ...]
    versions: dict[Block, int]  # It was read from these blocks, at these versions.
    foci: dict[Block, int | None]  # These blocks are shown only in part, at these offsets.

    def is_current(self) -> bool:
        for block, version in self.versions.items():
            if block.version != version:
                return False
        return not self.foci or all(block.focus == at for block, at in self.foci.items())


class Scope:
    """Works out the variables to show at each step. Each value is kept only once, in `values`."""

    def __init__(self, memory: Memory, well: str) -> None:
        self._memory, self._well = memory, well
        self.values: dict[Shown, int] = {}
        self._remembered: dict[Block, _Remembered] = {}
        self._versions: dict[Block, int] = {}
        self._foci: dict[Block, int | None] = {}
        self._visible: list[Object] = []
        self._seen = -1, 0

    def now(self) -> tuple[int, ...]:
        """Return the numbers under which this call's values, and then the globals', are listed."""
        memory = self._memory
        if self._seen != (memory.generation, len(memory.calls)):
            self._seen, self._visible = (memory.generation, len(memory.calls)), self._in_scope()
            # A pointer may now lead to another block.
            self._remembered = {
                block: each
                for block in memory.blocks.values()
                if (each := self._remembered.get(block)) and len(each.versions) == 1
            }
        numbers: list[int] = []
        for variable in self._visible:
            kept = self._remembered.get(variable.block)
            if not (kept and kept.is_current()):
                kept = self._remembered[variable.block] = self._look_at(variable)
            numbers += kept.shown
        memory.work += 8 * len(numbers)
        return tuple(dict.fromkeys(numbers))

    def _in_scope(self) -> list[Object]:
        memory = self._memory
        function = memory.copy.sites[memory.calls[-1]].function
        own, others = {}, {}
        for each in memory.variables():
            assert each.block.variable
            if not each.block.variable.function:
                others[each.name] = each
            elif each.block.variable.function == function:
                own[each.name] = each  # The newest variable of a name hides the others.
        return [*own.values(), *(each for name, each in others.items() if name not in own)]

    def _look_at(self, variable: Object) -> _Remembered:
        self._versions, self._foci = {variable.block: variable.block.version}, {}
        owner = variable.block.variable.function if variable.block.variable else ""
        values = (each._replace(owner=owner) for each in self._show(variable, 0))
        shown = tuple(self.values.setdefault(each, len(self.values)) for each in values)
        self._memory.work += _WORK_FOR_A_VALUE * len(shown)
        return _Remembered(shown, self._versions, self._foci)

    def _show(self, thing: Object, depth: int) -> Iterator[Shown]:
        kind = thing.type.kind
        if self._is_the_well(thing):
            return
        if kind is TypeKind.NUMBER:
            yield Shown(thing.name, as_text(thing))
        elif kind is TypeKind.STRUCT:
            for member in thing.members():
                yield from self._show(member, depth)
        elif kind is TypeKind.POINTER:
            yield from self._pointer(thing, depth)
        elif kind is TypeKind.ARRAY and thing.length:
            yield from self._array(thing, depth)

    def _is_the_well(self, thing: Object) -> bool:
        """Return whether this is the well, by its own name or as a member behind a pointer."""
        home, member = thing.block.variable, thing.name.rpartition("->")[2]
        return self._well in (thing.name, home and f"{home.name}.{member}")

    def _pointer(self, pointer: Object, depth: int) -> Iterator[Shown]:
        target = self._memory.target(pointer) if depth < _DEEPEST_POINTER else None
        if not pointer.value:
            yield Shown(pointer.name, UNSET if pointer.value is None else "NULL")
        elif target:
            self._versions[target.block] = target.block.version
            home = target.block.variable
            if home and home.name == self._well:
                yield Shown(pointer.name, f"→ {home.name}")
            elif target.type.kind is TypeKind.ARRAY and target.length == 1:
                yield from self._show(
                    target.element(0)._replace(name=f"*{pointer.name}"), depth + 1
                )
            else:
                yield from self._show(target, depth + 1)

    def _array(self, array: Object, depth: int) -> Iterator[Shown]:
        """Yield a small array as a string, a row or a grid, and a large one's last used part."""
        first, length = array.element(0), array.length
        kind, inner = first.type.kind, first.type.inner
        is_small = length <= _LONGEST_ROW
        if kind is TypeKind.NUMBER and (string := _as_string(array)):
            yield Shown(array.name, string)
        elif kind is TypeKind.NUMBER and is_small:
            yield Shown(array.name, (_row(array),))
        elif (
            kind is TypeKind.ARRAY
            and inner
            and inner.kind is TypeKind.NUMBER
            and _fits_a_grid(array)
        ):
            yield Shown(array.name, tuple(_row(array.element(row)) for row in range(length)))
        elif is_small and first.type.fields and all(each.code for _, each in first.type.fields):
            columns = ([as_text(m, "") for m in array.element(i).members()] for i in range(length))
            labels = tuple(name for name, _ in first.type.fields)
            yield Shown(array.name, tuple(zip(*columns, strict=True)), labels)
        else:  # Of a large array, only the part that was used last is shown.
            focus = self._foci[array.block] = array.block.focus
            used = -1 if focus is None else (focus - array.offset) // first.type.size
            if 0 <= used < length:
                yield from self._show(array.element(used), depth)


def as_text(number: Object, quote: str = "'") -> str:
    value = number.value
    if value is None:
        return UNSET
    if number.type.kind is TypeKind.POINTER:
        return "→" if value else "NULL"
    if number.type.size == 1 and (value in _PRINTABLE or (quote and value in (9, 10, 13))):
        return f"{quote}{_ESCAPES.get(int(value), chr(int(value)))}{quote}"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _fits_a_grid(array: Object) -> bool:
    return max(array.length, array.element(0).length) <= _LARGEST_GRID


def _row(array: Object) -> tuple[str, ...]:
    return _texts(
        bytes(array.block.data[array.offset : array.offset + array.type.size]), array.type
    )


@lru_cache(256)
def _texts(data: bytes, array_type: CType) -> tuple[str, ...]:
    """Return an array's elements as text. They are remembered, since most steps change no row."""
    array = Object("", array_type, Block(0, bytearray(data), 0))
    return tuple(as_text(array.element(index), "") for index in range(array.length))


def _as_string(array: Object) -> str:
    """Return the string in an array, or nothing unless it holds text that ends in a 0."""
    data = array.block.data[array.offset : array.offset + array.length]
    text, end, _ = data.partition(b"\0")
    is_text = all(byte in _PRINTABLE or byte in _ESCAPES for byte in text)
    if array.element(0).type.size > 1 or not (text and end and is_text):
        return ""
    cut = "…" if len(text) > _LONGEST_STRING else ""
    return f'"{text[:_LONGEST_STRING].decode().translate(_ESCAPES)}{cut}"'
