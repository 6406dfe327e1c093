"""What sanitized builds show: bad indexes with their lines, and variables with no value."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from dropwell.programs.compiler import ZEROING_ENVIRONMENT, ZEROING_FLAG
from dropwell.programs.program import Program, runs_of
from dropwell.programs.sandbox.client import ProcessResult
from dropwell.programs.sanitizers import Sanitized, report_in
from game.assessment.explaining.evidence import BadAccess, Evidence
from game.assessment.faults import Fault
from game.assessment.inputs.saved import Files
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.steps import Step, step_needed_for
from game.engine.rules import Move
from game.formats.movefile import as_written
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.observing.runs import Runs
from game.observing.workarounds import Feed
from game.wording import printable, quoted

_MOST_MOVES_SHRUNK = 40
_FAR_QUICKER = 4
_STAGE_OF_A_STEP = {
    Step.FALL: Stage.FALLING,
    Step.TURN: Stage.ROTATION,
    Step.CLEAR: Stage.CLEARING,
}


class MemoryEvidence(Evidence):
    """The evidence that sanitized builds give.

    `patterned` returns the build whose variables start with a pattern. It is called only when a
    fault needs that build.
    """

    def __init__(self, program: Program, patterned: Callable[[], Sanitized]) -> None:
        self._program, self._patterned, self._game = program, patterned, program.game
        self._results: dict[Feed, ProcessResult | None] = {}

    def own_path(self) -> int | None:
        return self._program.source.line_with_a_path

    def bad_access(self, moves: Sequence[Move]) -> BadAccess | None:
        return self._access_on(Feed(as_written(moves)))

    def stray_access(self, observer: Observer, files: Files) -> Fault | None:
        def access_in_a_right_run(moves: Sequence[Move]) -> BadAccess | None:
            feed = observer.workaround.feed(as_written(moves))
            return self._access_on(feed) if observer.is_right(moves) else None

        if observer.distortion.hidden:  # Then no well is seen whole, so none is known to be right.
            return None
        with suppress(OutOfTimeError):
            for file in filter(access_in_a_right_run, files):
                start = file[:_MOST_MOVES_SHRUNK]
                moves = shrink(self._game, start, lambda moves: bool(access_in_a_right_run(moves)))
                if not access_in_a_right_run(moves):
                    moves = list(file)
                access = access_in_a_right_run(moves)
                assert access
                claim = f"Line {access.line} {access.what}. The wells are right only by luck."
                fault = Fault(Pattern.MEMORY, Stage.READING, claim, moves, Symptom.MEMORY)
                details = self._sentence(access), *access.remarks
                return replace(fault, quote=access.quote, details=details, line=access.line)
        return None

    def unset_variable(self, files: Files) -> Fault | None:
        with suppress(OutOfTimeError):
            for moves in files:
                feed = Feed(as_written(moves))
                outcome = self._program.runs.so_far(feed)
                if not outcome or outcome.symptom is Symptom.HANG or outcome.met_a_limit:
                    continue
                if not (patterned := self._run(feed)):
                    return None
                if (patterned.output, patterned.status) != (outcome.output, outcome.status):
                    if self._depends_on_memory(moves):
                        return self._unset_fault(moves)
                    # Meeting the limit again, for each other file, would take seconds each time.
                    if patterned.limit_passed or report_in(patterned, self._program):
                        return None
        return None

    def zeroed_runs(self) -> Runs | None:
        return self._zeroed_runs

    @cached_property
    def _zeroed_runs(self) -> Runs | None:
        program = self._program
        path, _ = program.compile([*program.built.quiet_flags, ZEROING_FLAG])
        if not path:
            return None
        return runs_of(program.settings, program.execute, [path], ZEROING_ENVIRONMENT)

    @cached_property
    def _zeroed(self) -> Sanitized:
        return Sanitized(self._program, "zero")

    def _depends_on_memory(self, moves: Sequence[Move]) -> bool:
        """Return whether the output depends on what unset memory holds.

        It does if two fillings of memory give two results, and one filling gives the same result
        twice.
        """
        feed = Feed(as_written(moves))
        patterned, zeroed = self._run(feed), self._zeroed.run(feed)
        if not (patterned and zeroed) or self._seen(patterned) == self._seen(zeroed):
            return False
        # Being stopped tells nothing, unless it was for far more work than the other run needed.
        quicker, slower = sorted((patterned, zeroed), key=lambda result: result.seconds)
        is_close = quicker.seconds > self._program.settings.seconds / _FAR_QUICKER
        if slower.limit_passed == "time" and (slower.met_the_clock or is_close):
            return False
        return self._seen(self._zeroed.run(feed)) == self._seen(zeroed)

    def _unset_fault(self, file: Sequence[Move]) -> Fault:
        """Make the fault for a variable with no value, on as few of these moves as show it."""
        start, depends = file[:_MOST_MOVES_SHRUNK], self._depends_on_memory
        moves = shrink(self._game, start, depends) if depends(start) else file
        stage = _STAGE_OF_A_STEP.get(step_needed_for(self._game, moves), Stage.READING)
        claim = "Your program reads a variable that was never given a value."
        seen = "Built twice, with different things left in memory, it does different things."
        fault = Fault(Pattern.UNINITIALISED, stage, claim, moves, Symptom.MEMORY)
        if not (access := self._zeroed.unset_variable()):
            return replace(fault, details=(seen,))
        return replace(fault, line=access.line, details=(self._sentence(access), seen))

    def _run(self, feed: Feed) -> ProcessResult | None:
        if feed not in self._results:
            self._results[feed] = self._patterned().run(feed)
        return self._results[feed]

    def _access_on(self, feed: Feed) -> BadAccess | None:
        with suppress(OutOfTimeError):
            if (result := self._run(feed)) and not result.limit_passed:
                return report_in(result, self._program)
        return None

    def _seen(self, result: ProcessResult | None) -> object:
        """Return what two runs are compared by: the limit, the bad line, or else the output."""
        if not result or result.limit_passed:
            return result and result.limit_passed
        access = report_in(result, self._program)
        return access.line if access else result.output

    def _sentence(self, access: BadAccess) -> str:
        text = self._program.source.line(access.line)
        return printable(f"Line {access.line} {access.what}: {quoted(text)}")
