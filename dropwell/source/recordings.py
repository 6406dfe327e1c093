"""What recorded runs show of a program, as facts for its assessment."""

from collections.abc import Sequence
from contextlib import suppress

from dropwell.programs.program import Program
from dropwell.source import phases
from dropwell.source.errors import CannotFollowError
from dropwell.source.tracing.memory import Stop
from dropwell.source.tracing.tracer import Trace, Tracer
from dropwell.source.tracing.wrong_square import WrongClear
from game.assessment.explaining.evidence import EndlessLoop, Facts
from game.assessment.faults import Fault
from game.assessment.patterns import Pattern
from game.engine.rules import Move
from game.observing.observer import OutOfTimeError, Symptom
from game.observing.samples import sample_of
from game.wording import printable


class Recordings:
    def __init__(self, program: Program) -> None:
        self._program, self._tracer = program, Tracer(program)

    def facts(self, fault: Fault) -> Facts | None:
        """Record a run on the fault's input, and return what it shows, if it can be recorded."""
        if not (trace := self._tracer.evidence(fault.moves)):
            return None
        loop = None
        if trace.endless_loop and trace.wrong and fault.pattern is not Pattern.UNINITIALISED:
            is_hungry = fault.symptom is not Symptom.HANG and trace.recording.stop is not Stop.CRASH
            loop = EndlessLoop(
                trace.endless_loop.site.line, printable(trace.wrong.sentence), is_hungry
            )
        step = trace.endless_loop.start if loop and trace.endless_loop else _step_of(fault, trace)
        stage = None if step is None else phases.stage_at(trace, step)
        facts = Facts(stage, loop, phases.pause(trace))
        if not trace.recording.well:
            return facts
        can_clear = trace.game.clears_rows and len(trace.rounds) == len(trace.drops)
        clear = trace.wrong_square.kind if trace.wrong_square and can_clear else None
        return facts._replace(
            writing_test=phases.writing_test(trace),
            rise=phases.rise_of(trace),
            is_cleared_too_soon=clear is WrongClear.EARLY_CLEAR,
            is_cleared_wrongly=clear is WrongClear.FALSE_CLEAR,
            is_array_right=phases.is_array_right(trace),
        )

    def row_numbers(self) -> Sequence[int]:
        trace = self._tracer.evidence(sample_of(self._program.game)[:1])
        if not (trace and (well := trace.recording.well) and well.is_certain):
            return ()
        return well.row_numbers[well.top : well.top + well.height]

    def are_strays_harmless(self, moves: Sequence[Move]) -> bool:
        with suppress(CannotFollowError, OutOfTimeError):
            return self._tracer.are_strays_harmless(moves)
        return False


def _step_of(fault: Fault, trace: Trace) -> int | None:
    """Return the step at which a crash or a fault of memory shows."""
    steps = trace.recording.steps
    if fault.symptom in (Symptom.WRONG, Symptom.HANG):
        return None
    if on_line := [n for n, step in enumerate(steps) if step.line == fault.line]:
        return on_line[0 if fault.pattern is Pattern.UNINITIALISED else -1]
    return trace.wrong.step if trace.wrong and trace.wrong.step == len(steps) - 1 else None
