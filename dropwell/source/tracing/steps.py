"""The steps of a run, with the loops that they are in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dropwell.source.tracing.board import OwnWell, WellWatcher
from dropwell.source.tracing.copy import Site, TracedCopy, Use
from dropwell.source.tracing.layout import Layout
from dropwell.source.tracing.memory import LoggedStep, Memory, Start, Stop, Stray
from dropwell.source.tracing.values import Scope, Shown
from game.engine.well import Grid


@dataclass(eq=False)
class Loop:
    """One run of a loop, from its start to its end. Its numbers are those of steps."""

    site: Site
    start: int
    end: int = 0  # This is its last step.
    # Each round of its body starts at one of these steps.
    rounds: list[int] = field(default_factory=list)
    tests: list[int] = field(default_factory=list)
    is_testing: bool = True


class Step(NamedTuple):
    """One statement or test, and how things stand after it."""

    site: Site
    start: Start
    level: int  # It is in so many calls and loops.
    calls: tuple[str, ...]
    loops: tuple[Loop, ...]  # They can be in any function, and the outermost comes first.
    values: tuple[int, ...]
    picture: str
    filled: int  # This counts the filled squares inside the well.
    reads: tuple[int, ...]  # It reads these squares of the well.
    writes: tuple[int, ...]
    test: bool | None
    printed: int
    stray: Stray | None
    scanned: int | None

    @property
    def line(self) -> int:
        return self.site.line

    @property
    def decides(self) -> bool:
        """Return whether this step is a test that does more than count a loop's rounds."""
        return self.test is not None and (bool(self.reads) or self.site.loop is None)


class Recording(NamedTuple):
    steps: list[Step]
    values: list[Shown]
    well: OwnWell | None
    stop: Stop

    @property
    def stray(self) -> Stray | None:
        """Return the bad index that the recording ends with, if any."""
        return self.steps[-1].stray

    def first_stray_on(self, line: int | None) -> int | None:
        """Return the number of the first step at which that line has a bad index."""
        return next((n for n, s in enumerate(self.steps) if s.stray and s.line == line), None)

    def up_to_a_stray(self) -> "Recording":
        """Return the recording up to its first bad index, after which anything can happen."""
        end = next((n for n, step in enumerate(self.steps) if step.stray and n), None)
        return self if end is None else self.up_to(end)

    def up_to(self, end: int) -> "Recording":
        """Return the recording up to a step, without what that step does."""
        before = self.steps[max(end - 1, 0)]
        last = self.steps[end]._replace(values=before.values, picture=before.picture, test=None)
        return self._replace(steps=[*self.steps[:end], last._replace(printed=before.printed)])


def guarding_test(steps: Sequence[Step], step: int, names: Collection[str]) -> int | None:
    """Return the last test of one of these names before a step, in the same call."""
    for number in range(step - 1, -1, -1):
        if len(steps[number].calls) < len(steps[step].calls):
            break
        is_own = steps[number].calls == steps[step].calls and steps[number].test is not None
        if is_own and not set(names).isdisjoint(steps[number].site.names):
            return number
    return None


def deciding_test(steps: Sequence[Step], step: int, since: int | None = None) -> int | None:
    """Return the last test before a step that does more than count a loop's rounds.

    With `since`, the tests inside any loop around the step that began since then are passed over.
    """
    loops = [loop.start for loop in steps[step].loops if since is not None and loop.start >= since]
    earlier = range(min([step, *loops]))[::-1]
    return next((each for each in earlier if steps[each].decides), None)


def read_recording(grid: Grid, copy: TracedCopy, log: str, layout: Layout | None) -> Recording:
    """Replay a log, and return each step with the variables and the well as it leaves them."""
    memory = Memory(copy, log)
    steps: list[Step] = []
    loops = _Loops(copy.sites)
    scope = Scope(memory, layout.name if layout else "")
    watcher = layout and WellWatcher(grid, memory, layout)
    picture = ""
    filled = 0
    reads: tuple[int, ...] = ()
    writes: tuple[int, ...] = ()
    calls: tuple[str, ...] = ()
    for moment in memory:
        if len(calls) != len(memory.calls):
            calls = tuple(copy.sites[each].function for each in memory.calls)
            memory.work += 8 * len(calls)
        if watcher:
            # The memory is compared, since the recorder cannot see into `memset`.
            changed = watcher.update(moment.changes)
            reads = watcher.squares(moment.touches, Use.READ)
            writes = tuple({*watcher.squares(moment.touches, Use.WRITE), *changed})
            picture, filled = watcher.picture, watcher.filled
        stray = moment.stray
        if stray and watcher and watcher.holds(stray.block):
            stray = stray._replace(is_in_well=len(stray.indexes) == 2)
            writes = ()
        level, around = loops.at(len(steps), moment)
        memory.work += 8 * len(around)
        steps.append(
            Step(copy.sites[moment.site], moment.start, level, calls, around, scope.now(), picture,
                 filled, reads, writes, moment.test, memory.printed, stray, moment.scanned)
        )  # fmt: skip
    return Recording(steps, list(scope.values), watcher.well if watcher else None, memory.stop)


class _Loops:
    """Keeps track of the loops that are under way."""

    def __init__(self, sites: Sequence[Site]) -> None:
        self._sites = sites
        self._calls: list[dict[int, Loop]] = []  # Each call has its loops, by their sites.

    def at(self, step: int, moment: LoggedStep) -> tuple[int, tuple[Loop, ...]]:
        """Return a step's depth, and the loops that it is in."""
        site = self._sites[moment.site]
        if moment.start is Start.ENTER:
            self._calls.append({})
        elif moment.start is Start.LEAVE:
            self._calls.pop()
        old = self._calls[-1]
        own = self._calls[-1] = {number: old[number] for number in site.loops if number in old}
        for loop in own.values():
            if loop.is_testing:
                loop.rounds.append(step)
                loop.is_testing = False
        level = len(self._calls) + sum(not each.is_testing for each in self._all())
        if site.loop is not None:
            is_new = moment.start is Start.STEP or site.loop not in old
            loop = own[site.loop] = Loop(site, step) if is_new else old[site.loop]
            if moment.start is not Start.LEAVE:
                loop.tests.append(step)
            loop.is_testing = True
        loops = self._all()
        for loop in loops:
            loop.end = step
        return level, loops

    def _all(self) -> tuple[Loop, ...]:
        return tuple(loop for call in self._calls for loop in call.values())
