"""A program's grade: its assessment, with how it was built and run."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache, partial
from typing import NamedTuple

from dropwell.programs.compiler import Build, Compiler, command_of
from dropwell.programs.compiler_messages import Message
from dropwell.programs.machine import check_machine
from dropwell.programs.memory import MemoryEvidence
from dropwell.programs.program import Allowance, Program, Settings, runs_of
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.programs.sanitizers import Sanitized
from dropwell.programs.sources import Source
from dropwell.programs.standing import Standing, erratic_input, has_fixed_well
from game.assessment.assess import assess
from game.assessment.cases import Case, cases_of
from game.assessment.conclusions import Assessment, Status
from game.assessment.explaining.evidence import Evidence
from game.assessment.findings import Finding, Fix
from game.assessment.patterns import Pattern
from game.assessment.progress import StepCount, count_without_a_program, next_step
from game.assessment.stage import Stage, stages_of
from game.assessment.steps import Step, steps_of
from game.engine.rules import Game
from game.observing.observer import Symptom
from game.observing.runs import Runs
from game.observing.workarounds import Feed
from game.wording import listed, quoted

NOT_RUN = "It was not run, since others had taken too long."
_MEMORY_FAULTS = (Pattern.MEMORY, Pattern.UNINITIALISED, Pattern.UNENDED_STRING)
_ZEROED = (
    "One of your variables has no value, so Dropwell looked for faults with each starting at 0. "
    "Your own runs may print other wells than those shown here."
)


class Grade(NamedTuple):
    game: Game
    failures: dict[str, str]  # Every case's name has a cause, which is empty if it passed.
    steps: Sequence[StepCount]  # Only the steps that were tried are here.
    findings: list[Finding]
    stages: dict[Stage, Status]
    standing: Standing
    notes: Sequence[str] = ()
    is_confined: bool = False
    compiler: str = ""
    source: Source | None = None
    row_numbers: Sequence[int] = ()  # The program's array has these, from the top.
    messages: Sequence[Message] = ()  # These come from the compiler.
    fixes: Sequence[tuple[Finding, Fix]] = ()  # Only the findings that were searched are here.

    @property
    def passed(self) -> int:
        return sum(not cause for cause in self.failures.values())

    @property
    def is_right(self) -> bool:
        return not self.findings

    @property
    def next_step(self) -> Step | None:
        return next_step(self.steps)

    def fix_of(self, finding: Finding) -> Fix | None:
        return next((fix for each, fix in self.fixes if each == finding), None)

    @property
    def mistake_ids(self) -> list[str]:
        ids = (
            name for finding in self.findings for each in finding.explanations for name in each.ids
        )
        return list(dict.fromkeys(ids))

    def noting(self, notes: Sequence[str]) -> "Grade":
        return self._replace(notes=[*notes, *self.notes])


class Examined(NamedTuple):
    """A program that builds, with its assessment."""

    program: Program
    assessment: Assessment
    memory: MemoryEvidence

    @property
    def was_zeroed(self) -> bool:
        """Return whether the findings are about a build whose variables start at 0."""
        return self.assessment.observer.run is not self.program.runs


def require_sandbox(compiler: Compiler) -> None:
    """Raise NoSandboxError if this machine has no sandbox."""
    open_sandbox(Confinement.REQUIRED, compiler.path).close()


def grade_command(settings: Settings, command: Sequence[str]) -> Grade:
    with closing(open_sandbox(Confinement.NONE)) as sandbox:
        allowance = Allowance(settings)
        runs = runs_of(settings, partial(allowance.run, sandbox), command, is_c=False)
        assessment = assess(settings.game, settings.seed, runs, Evidence())
        return _grade(settings, assessment, runs, allowance)


def examine(
    program: Program, evidence_for: Callable[[Program, Callable[[], Sanitized]], MemoryEvidence]
) -> Examined | None:
    """Assess a program, or return None if it cannot be built."""
    settings = program.settings
    patterned: Callable[[], Sanitized] = cache(partial(Sanitized, program.beside(), "pattern"))
    with ThreadPoolExecutor(2) as threads:
        if len(program.sandboxes) > 1:  # A whole grading always needs the sanitized build.
            patterned = threads.submit(patterned).result
        building = threads.submit(lambda: program.built)
        cases_of(program.game, settings.seed)  # These are made while the compiler works.
        if not building.result().program:
            return None
        evidence, names = evidence_for(program, patterned), program.source.file_names
        assessment = assess(
            program.game, settings.seed, program.runs, evidence, names, settings.through
        )
    return Examined(program, assessment, evidence)


def grade_of(program: Program, examined: Examined | None) -> Grade:
    """Return a program's grade, with how it was built. `examined` is None if it does not build."""
    settings, game, source, built = program.settings, program.game, program.source, program.built
    cases = cases_of(game, settings.seed)
    if examined:
        grade = _grade_of_examined(examined)
    else:
        check_machine(program.execute, program.compiler, game)
        steps = steps_of(game) if settings.through is Step.FINISH else [Step.PRINT]
        counts = [count_without_a_program(cases, step) for step in steps]
        stages = dict.fromkeys(stages_of(game), Status.NOT_REACHED)
        grade = Grade(game, {}, counts, [], stages, Standing({}, 0, len(cases)))

    grade = grade._replace(
        stages={Stage.BUILDING: Status.FAILED if built.finding else Status.PASSED, **grade.stages},
        notes=[*grade.notes, *_notes_on_the_build(program)],
        is_confined=program.sandboxes[0].is_confined,
        compiler=program.compiler.version,
        source=source,
        messages=built.messages,
    )
    if not built.finding:
        return grade
    return grade._replace(
        failures=dict.fromkeys((case.name for case in cases), "The program does not build."),
        steps=as_built(grade.steps, built, cases),
        findings=[built.finding, *grade.findings],
        standing=grade.standing._replace(builds=False, has_only_warnings=built.has_only_warnings),
    )


def as_built(counts: Sequence[StepCount], built: Build, cases: Sequence[Case]) -> list[StepCount]:
    """Return the counts, with the last step at 0 unless the handout's command builds it."""
    unbuilt = count_without_a_program(cases, Step.FINISH)
    return [unbuilt if built.finding and each.step is Step.FINISH else each for each in counts]


def _grade_of_examined(examined: Examined) -> Grade:
    program, assessment, memory = examined
    settings = program.settings
    grade = _grade(settings, assessment, program.runs, program.allowance, program.source)
    if any(each.wells and (each.line or settings.numbers_rows) for each in grade.findings):
        grade = grade._replace(row_numbers=memory.row_numbers())
    if not examined.was_zeroed:
        return grade
    # A variable with no value is known to make runs differ, and has a finding of its own.
    standing = grade.standing._replace(was_zeroed=True, erratic_on="")
    return grade.noting([_ZEROED])._replace(standing=standing)


def _grade(
    settings: Settings,
    assessment: Assessment,
    runs: Runs,
    allowance: Allowance,
    source: Source | None = None,
) -> Grade:
    """Return the grade for an assessment: each case's result, and what a mark would depend on."""
    cases, observer = cases_of(settings.game, settings.seed), assessment.observer
    failures = {case.name: _failure_of(case, runs, settings.seconds) for case in cases}
    standing = Standing(assessment.score, sum(not each for each in failures.values()), len(cases))
    if settings.is_marked:
        standing = standing._replace(
            memory_fault=any(map(_is_of_memory, assessment.findings)),
            has_fixed_well=has_fixed_well(observer, cases),
            knows_only_the_kit=any(f.pattern is Pattern.LOOKUP for f in assessment.findings),
            erratic_on=erratic_input(runs, cases, source),
            has_paused=any(each.has_paused for each in runs.outcomes),
            met_the_clock=allowance.met_the_clock,
        )
    counts, findings = assessment.counts, assessment.findings
    return Grade(settings.game, failures, counts, findings, assessment.stages, standing)


def _is_of_memory(finding: Finding) -> bool:
    """Return whether this is a fault of memory that no stage is charged for."""
    return finding.symptom is Symptom.MEMORY and finding.pattern in _MEMORY_FAULTS


def _failure_of(case: Case, runs: Runs, seconds: float) -> str:
    """Say why a case fails, or return nothing if it passes."""
    if not (outcome := runs.so_far(Feed(case.text))):
        return NOT_RUN
    if outcome.pauses_too_long:
        return f"It pauses for more than the limit of {seconds:g} s."
    return outcome.failure(case.answer)


def several_files(source: Source) -> str:
    others = listed(map(quoted, source.companions))
    return f"The handout's command builds one file. This program was built with {others} as well."


def _notes_on_the_build(program: Program) -> list[str]:
    game, source, notes = program.game, program.source, []
    if source.is_misnamed_for(game):
        wanted = game.build.source_file
        notes.append(f"The file name is wrong: it must be `{wanted}`, not {quoted(source.name)}.")
    if source.companions:
        notes.append(several_files(source))
    if program.built.warnings:
        notes.append("\n".join([f"`{command_of(game)}` warns:", *program.built.warnings]))
    return notes
