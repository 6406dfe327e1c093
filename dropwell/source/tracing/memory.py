"""Replaying the recorder's log, which gives the program's memory after each step.

The program can write to its own log, so every size is checked, and the replay is bounded.
"""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dropwell.source.errors import CannotFollowError
from dropwell.source.tracing.copy import TracedCopy, Use, Variable
from dropwell.source.types import CType, TypeKind, measured

UNSET_BYTE = 0xA5  # This fills a variable until it is given a value.
MOST_STEPS = 50_000
MOST_DEPTH, _MOST_BLOCKS, _MOST_BLOCK_BYTES = 400, 4_096, 65_536  # recorder.c has the same limits.
_MOST_WORK = 48_000_000  # Work is counted in bytes that are kept, or in time that is worth as much.
_WORK_FOR_AN_EVENT, _WORK_FOR_A_BLOCK = 40, 10
OVERWRITTEN = "Your program has written over the recording of its own steps."


class Stop(StrEnum):
    """Why a recording ends."""

    END = "end"
    CRASH = "crash"
    DIVISION = "division"
    STEPS = "steps"
    DEPTH = "depth"
    BLOCKS = "blocks"
    KILLED = "killed"  # The log just breaks off.
    # These two are not in the log, but follow from it and from how the program itself ended.
    RECURSION = "recursion"
    PAUSE = "pause"


class Start(StrEnum):
    """How a step begins."""

    STEP = "step"
    REPEAT = "repeat"  # A loop goes round again.
    ENTER = "enter"  # A function is called.
    LEAVE = "leave"  # A function has returned, and the line that called it goes on.


@dataclass(eq=False)
class Block:
    """A variable's bytes, or those from one `malloc`."""

    address: int
    data: bytearray
    depth: int  # So many calls were under way when it was made.
    variable: Variable | None = None
    type: CType | None = None
    last_used: int = 0  # This is an offset.
    focus: int | None = None  # If the whole is too large, the part at this offset is shown.
    version: int = 0  # It goes up with each change of the bytes.


class Object(NamedTuple):
    """A variable or a part of one, with the C expression for it."""

    name: str
    type: CType
    block: Block
    offset: int = 0

    @property
    def value(self) -> float | None:
        """Return the value of a number or a pointer, or None if it has not been given one."""
        return number_in(self.block.data, self.offset, self.type)

    @property
    def length(self) -> int:
        """Return an array's length, as far as it is recorded."""
        size = min(self.type.size, len(self.block.data) - self.offset)
        return size // self.type.inner.size if self.type.inner and self.type.inner.size else 0

    def element(self, index: int) -> "Object":
        assert self.type.inner
        offset = self.offset + index * self.type.inner.size
        return Object(f"{self.name}[{index}]", self.type.inner, self.block, offset)

    def members(self) -> list["Object"]:
        prefix = f"{self.name[1:]}->" if self.name.startswith("*") else f"{self.name}."
        return [
            Object(prefix + name, member, self.block, self.offset + member.offset)
            for name, member in self.type.fields
        ]


class Touch(NamedTuple):
    block: Block
    offset: int
    size: int
    use: Use


class Stray(NamedTuple):
    """An index that leaves its array."""

    array: str
    use: Use
    names: tuple[str, ...]  # These are in the bad index.
    block: Block | None
    indexes: list[int]
    level: int  # This says which of the indexes is the bad one.
    lowest: int  # The index could have been from this to `highest`.
    highest: int
    is_in_well: bool = False  # It is in the well's array, and has a row and a column.


@dataclass
class LoggedStep:
    """One step, and what it did."""

    start: Start
    site: int
    touches: list[Touch] = field(default_factory=list)
    # Each has the offsets at which it starts and ends.
    changes: list[tuple[Block, int, int]] = field(default_factory=list)
    test: bool | None = None  # Its condition came out like this.
    stray: Stray | None = None
    scanned: int | None = None  # Its last `fscanf`, or the like, returned this.


def number_in(data: bytearray, offset: int, ctype: CType) -> float | None:
    raw = data[offset : offset + ctype.size]
    if len(raw) < ctype.size or raw.count(UNSET_BYTE) == ctype.size:
        return None
    number: float = struct.unpack(ctype.code, raw)[0]
    return number


class Memory:
    """A program's memory, rebuilt from its log. Iterate over it to move it on, step by step."""

    def __init__(self, copy: TracedCopy, log: str) -> None:
        self.copy, self._log = copy, log
        self.blocks: dict[int, Block] = {}
        # This holds the site that each call is at, starting with `main`.
        self.calls: list[int] = []
        self.printed = 0  # This counts bytes.
        self.stop = Stop.KILLED
        self.generation = 0  # This goes up whenever a block comes or goes.
        self.work = 0  # Whatever keeps something of each step adds to this.
        self._types: dict[tuple[str, ...], CType] = {}
        self._focus_before_search: dict[Block, int | None] = {}

    def __iter__(self) -> Iterator[LoggedStep]:
        """Replay the log into memory, and yield each step.

        Raise CannotFollowError if the recorder cannot have written this log.
        """
        moment = LoggedStep(Start.STEP, -1)
        starts = {start.value: start for start in Start}
        steps, generation = 0, 0
        for line in io.BytesIO(self._log.encode("latin-1")):
            if not line.endswith(b"\n"):
                break
            event, *words = line[:-1].decode("latin-1").split(" ", _MOST_BLOCK_BYTES)
            self.work += _WORK_FOR_AN_EVENT
            if event in starts and self.calls:
                self._settle_focus(moment)
                yield moment
                if generation != self.generation:
                    generation = self.generation
                    self.work += _WORK_FOR_A_BLOCK * len(self.blocks)
                steps += 1
            if steps == MOST_STEPS or self.work > _MOST_WORK:
                self.stop = Stop.STEPS
                return
            try:
                if event in starts:
                    moment = self._begin(starts[event], int(words[0]))
                else:
                    self._apply(moment, event, words)
            except (LookupError, ValueError, StopIteration, RuntimeError):
                raise CannotFollowError(OVERWRITTEN) from None
        if self.calls:
            yield moment

    def variables(self) -> list[Object]:
        """Return all the variables that exist now, oldest first."""
        return [
            Object(block.variable.name, block.type, block)
            for block in self.blocks.values()
            if block.variable and block.type
        ]

    def target(self, pointer: Object) -> Object | None:
        """Return what a pointer leads to, as an array that fills the rest of its block."""
        address = int(pointer.value or 0)
        inner = pointer.type.inner
        self.work += len(self.blocks)
        if inner and inner.size:
            for block in self.blocks.values():
                if 0 <= (offset := address - block.address) < len(block.data):
                    size = len(block.data) - offset
                    if inner.kind is TypeKind.STRUCT and size < 2 * inner.size:
                        return Object(f"*{pointer.name}", inner, block, offset)
                    return Object(
                        pointer.name, CType(TypeKind.ARRAY, inner, size=size), block, offset
                    )
        return None

    def _settle_focus(self, moment: LoggedStep) -> None:
        """When a loop ends, forget the elements that it only tested and passed over."""
        heads_a_loop = self.copy.sites[moment.site].loop is not None
        if moment.test is not False or heads_a_loop:
            for touch in moment.touches:
                self._focus_before_search.pop(touch.block, None)
        if moment.test is False and heads_a_loop:
            for block, focus in self._focus_before_search.items():
                block.focus = focus
            self._focus_before_search.clear()

    def _begin(self, start: Start, site: int) -> LoggedStep:
        if not 0 <= site < len(self.copy.sites) or len(self.calls) > MOST_DEPTH:
            raise ValueError
        if start is Start.ENTER:
            self.calls.append(site)
        elif start is Start.LEAVE:
            self.calls.pop()
        else:
            self.calls[-1] = site
        return LoggedStep(start, self.calls[-1])

    def _apply(self, moment: LoggedStep, event: str, words: list[str]) -> None:
        """Apply one event of the log to the memory, and to the step that it belongs to."""
        if event == "change":
            block = self.blocks[int(words[0])]
            offset = int(words[1])
            data = bytes.fromhex(words[2])
            if not 0 <= offset <= len(block.data) - len(data):
                raise ValueError
            block.data[offset : offset + len(data)] = data
            moment.changes.append((block, offset, offset + len(data)))
            block.version += 1
        elif event == "touch":
            number, offset, size, use = map(int, words)
            block = self.blocks[number]
            self._focus_before_search.setdefault(block, block.focus)
            block.focus = block.last_used = offset
            moment.touches.append(Touch(block, offset, size, Use(use)))
        elif event == "test":
            moment.test = words[0] == "1"
        elif event == "scanned":
            moment.scanned = int(words[0])
        elif event == "block":
            number, address, size, filling = map(int, words)
            if len(self.blocks) >= _MOST_BLOCKS:
                raise ValueError
            data = bytes([filling]) * min(size, _MOST_BLOCK_BYTES)
            self.work += len(data)
            self.blocks[number] = Block(address, bytearray(data), len(self.calls))
            self.generation += 1
        elif event == "variable":
            block, key = self.blocks[int(words[0])], tuple(words[1:])
            block.variable = self.copy.variables[int(words[1])]
            if key not in self._types:
                self._types[key] = measured(block.variable.type, map(abs, map(int, words[2:])))
                self.work += _WORK_FOR_AN_EVENT * len(key)
            block.type = self._types[key]
        elif event == "gone":
            self.blocks.pop(int(words[0])).version += 1
            self.generation += 1
        elif event == "printed":
            self.printed = int(words[0])
        elif event == "stray" and not moment.stray:
            access, number, level, lowest, highest, *indexes = map(int, words)
            array, use, names = self.copy.accesses[access]
            if len(indexes) != len(names):
                raise ValueError
            home = self.blocks.get(number)
            moment.stray = Stray(array, use, names[level], home, indexes, level, lowest, highest)
        elif event == "stop":
            self.stop = Stop(words[0])
