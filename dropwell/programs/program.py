"""A program in its sandbox: the one way to build its variants and to run them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from dropwell.programs.compiler import (
    Build,
    Compiler,
    build,
    compile_source,
    with_needed_companions,
)
from dropwell.programs.runner import outcome_of, process_for
from dropwell.programs.sandbox.client import (
    Confinement,
    Execute,
    Process,
    ProcessResult,
    Sandbox,
    open_sandbox,
)
from dropwell.programs.sources import Source
from game.assessment.steps import Step
from game.engine.rules import Game
from game.observing.observer import Outcome, OutOfTimeError
from game.observing.runs import Runs
from game.observing.workarounds import Feed

USUAL_SECONDS = 2


class Settings(NamedTuple):
    game: Game
    seed: int = 0
    seconds: float = USUAL_SECONDS
    timeouts_in_all: float = 120  # All its builds and runs may take this many times `seconds`.
    confinement: Confinement = Confinement.REQUIRED
    user: int = 0  # Root runs programs as this user, if there is no sandbox.
    through: Step = Step.FINISH  # From this step on, grading ends at one that is not done.
    is_marked: bool = False  # For a mark, a fault that hides other stages is followed through.
    finds_lines: bool = False  # Then the line that fixes each finding is searched for.
    # Then rows get the program's own numbers, even if no finding needs them.
    numbers_rows: bool = False
    on_run: Callable[[], None] = lambda: None
    on_search: Callable[[float], None] = lambda share: None


class Allowance:
    """The time for all that is done with one program. Waiting for a core does not count."""

    def __init__(self, settings: Settings) -> None:
        self._left = settings.timeouts_in_all * max(settings.seconds, USUAL_SECONDS)
        # This is set once a run is stopped with processor time to spare.
        self.met_the_clock = False

    def run(self, sandbox: Sandbox, process: Process) -> ProcessResult:
        """Run a process and count its time, or raise OutOfTimeError if none is left."""
        if self._left <= 0:
            raise OutOfTimeError
        result = sandbox.run(process)
        self._left -= result.seconds
        self.met_the_clock |= result.met_the_clock
        return result


def runs_of(
    settings: Settings,
    execute: Execute,
    command: Sequence[str],
    environment: Mapping[str, str] = {},
    is_c: bool = True,
) -> Runs:
    """Return the runs of a command, which are made on any moves file as they are asked for."""

    def run(feed: Feed) -> Outcome:
        process = process_for(settings.game, command, feed, settings.seconds)
        result = execute(process._replace(environment=environment))
        settings.on_run()
        return outcome_of(result, settings.seconds, is_c)

    return Runs(run)


@dataclass(frozen=True)
class Program:
    """A source with its sandboxes.

    Each method that builds or runs raises OutOfTimeError once the allowance of time is spent.
    """

    settings: Settings
    source: Source
    compiler: Compiler
    allowance: Allowance
    sandboxes: Sequence[Sandbox]  # The first is its own, and the second is for work beside that.

    @property
    def game(self) -> Game:
        return self.settings.game

    @cached_property
    def built(self) -> Build:
        """Build the program with the exercise's own command, or with the nearest one that works."""
        return build(self.execute, self.compiler, self.game, self.source)

    @cached_property
    def path(self) -> str:
        """Return the build to run: the exercise's own, or a like one that skips pauses."""
        if self.built.program and self.source.may_pause:
            return self.compile(self.built.quiet_flags)[0] or self.built.program
        return self.built.program

    @cached_property
    def runs(self) -> Runs:
        return runs_of(self.settings, self.execute, [self.path])

    def execute(self, process: Process) -> ProcessResult:
        return self.allowance.run(self.sandboxes[0], process)

    def compile(
        self, flags: Sequence[str], source: Source | None = None
    ) -> tuple[str, ProcessResult]:
        """Build a variant in which pauses take no time.

        Return its path, which is empty if it was not built, and what the compiler said.
        """
        source = source or self.source
        if source.may_pause:
            pauses = {"dropwell-pauses.c": Path(__file__).with_name("pauses.c").read_bytes()}
            source = source._replace(companions={**source.companions, **pauses})
        return compile_source(self.execute, self.compiler, source, flags)

    def changed(self, source: Source) -> "Program":
        return replace(self, source=source)

    def beside(self) -> "Program":
        """Return the same program in the other sandbox, which has none of this one's builds."""
        return replace(self, sandboxes=self.sandboxes[::-1])


@contextmanager
def open_program(
    settings: Settings, source: Source, compiler: Compiler, sandbox_count: int = 2
) -> Iterator[Program]:
    """Open sandboxes for a source, and yield the program that is built and run in them.

    Raise NoSandboxError if one is required and there is none.
    """
    with ExitStack() as stack:
        # bubblewrap dies with the thread that started it, so this one lives to the end.
        thread = stack.enter_context(ThreadPoolExecutor(1))
        start = partial(open_sandbox, settings.confinement, compiler.path, settings.user)
        others = [thread.submit(start) for _ in range(sandbox_count - 1)]
        try:
            first = stack.enter_context(closing(start()))
        finally:
            sandboxes = [stack.enter_context(closing(each.result())) for each in others]
        sandboxes.insert(0, first)
        program = Program(settings, source, compiler, Allowance(settings), sandboxes)
        yield program.changed(with_needed_companions(program.execute, compiler, source))
