"""One round on the workbench: the steps counted, and one input tried and explained."""

from collections.abc import Sequence
from typing import NamedTuple

from dropwell.programs.compiler import Build, Compiler
from dropwell.programs.grader import Examined, as_built, examine, grade_of
from dropwell.programs.machine import check_machine
from dropwell.programs.one_input import InputRun, try_input
from dropwell.programs.program import Settings, open_program
from dropwell.programs.sources import Source
from dropwell.source.evidence import RecordedEvidence
from dropwell.source.recordings import Recordings
from game.assessment.cases import cases_of
from game.assessment.findings import Finding
from game.assessment.progress import StepCount, cases_for, count_steps, next_step
from game.assessment.steps import Step
from game.engine.rules import Move
from game.teaching.samples import sample_moves


class Round(NamedTuple):
    """What the workbench shows after one press of Run."""

    built: Build
    is_confined: bool
    steps: Sequence[StepCount] = ()  # Only the steps that were tried are here.
    step: Step | None = None  # This one is on show.
    tried: InputRun | None = None  # It is None if there is no program to run.
    finding: Finding | None = None  # It is about the input that was tried.
    row_numbers: Sequence[int] = ()  # The program's array has these, if they were looked for.

    @property
    def next_step(self) -> Step | None:
        return next_step(self.steps)

    @property
    def steps_done(self) -> int:
        """Return how many steps are done, from the first on."""
        return next((n for n, each in enumerate(self.steps) if not each.is_done), len(self.steps))


def round_on_a_step(
    settings: Settings, source: Source, compiler: Compiler, chosen: Step | None
) -> Round:
    """Count a program's steps, and return a round about one of them.

    That is the `chosen` step, or else the first that is not done. The round has an input that the
    program fails there, and the finding for it.
    """
    settings = settings._replace(through=chosen or Step.PRINT)
    with open_program(settings, source, compiler, sandbox_count=1) as program:
        examined = examine(program, RecordedEvidence)
        grade = grade_of(program, examined)
        if not examined:
            return Round(program.built, grade.is_confined)
        step = chosen or grade.next_step or Step.FINISH
        findings = (each for each in examined.assessment.findings if each.step is step)
        finding = next(findings, None)
        if finding and finding.wells and not examined.was_zeroed:
            tried = try_input(program, finding.moves, finding.wells)
        else:
            tried = try_input(program, finding.moves if finding else _input_of(examined, step))
        return Round(
            program.built, grade.is_confined, grade.steps, step, tried, finding, grade.row_numbers
        )


def round_on_own_moves(
    settings: Settings, source: Source, compiler: Compiler, moves: Sequence[Move]
) -> Round:
    """Count a program's steps, and return a round on its author's own moves, with no finding."""
    with open_program(settings, source, compiler, sandbox_count=1) as program:
        built, is_confined = program.built, program.sandboxes[0].is_confined
        if not built.program:
            check_machine(program.execute, compiler, program.game)
            return Round(built, is_confined)
        counts = count_steps(program.game, cases_of(program.game), program.runs, Step.PRINT)
        counts = as_built(counts, built, cases_of(program.game))
        return Round(built, is_confined, counts, next_step(counts), try_input(program, moves))


def row_numbers_of(settings: Settings, source: Source, compiler: Compiler) -> Sequence[int]:
    """Return the program's own indexes for the well's rows, from the top, if a recording tells."""
    with open_program(settings, source, compiler, sandbox_count=1) as program:
        return Recordings(program).row_numbers() if program.built.program else ()


def _input_of(examined: Examined, step: Step) -> Sequence[Move]:
    """Return a step's first wrong case, or else one that shows what the step is about."""
    program = examined.program
    wrong = next(each.wrong for each in examined.assessment.counts if each.step is step)
    if step is Step.FINISH and not wrong:
        return sample_moves(program.game)
    return [*wrong, *cases_for(step, cases_of(program.game))][0].moves
