"""A program's grade: its assessment, with how it was built and run."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from dropwell.programs.compiler import ZEROING_ENVIRONMENT, ZEROING_FLAG, Compiler, command_of
from dropwell.programs.machine import check_machine
from dropwell.programs.memory import MemoryEvidence
from dropwell.programs.program import Allowance, Program, Settings, runs_of
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.programs.sanitizers import Sanitized
from dropwell.programs.sources import Source
from dropwell.programs.standing import Standing, erratic_input, has_fixed_well
from game.assessment.assess import assess, failures_of
from game.assessment.cases import cases_of
from game.assessment.conclusions import Assessment
from game.assessment.explaining.evidence import Evidence
from game.assessment.findings import Finding, Status
from game.assessment.leftovers import paused_cases
from game.assessment.patterns import Pattern
from game.assessment.progress import Progress, progress_of
from game.assessment.stage import Stage, stages_of
from game.engine.rules import Game
from game.observing.runs import Runs
from game.wording import listed, quoted

_MEMORY_FAULTS = (Pattern.MEMORY, Pattern.UNINITIALISED)
_ZEROED = (
    "One of your variables has no value, so Dropwell looked for faults with each starting at 0. "
    "Your own runs may print other wells than those shown here."
)


class Grade(NamedTuple):
    game: Game
    failures: dict[str, str]  # by every case's name, with an empty cause if it passed
    findings: list[Finding]
    stages: dict[Stage, Status]
    standing: Standing
    notes: Sequence[str] = ()
    is_confined: bool = False
    compiler: str = ""
    source: Source | None = None
    row_numbers: Sequence[int] = ()  # as in its own array, from the top

    @property
    def passed(self) -> int:
        return sum(not cause for cause in self.failures.values())

    @property
    def is_right(self) -> bool:
        return not self.findings

    @property
    def progress(self) -> dict[Stage, Progress]:
        return progress_of(self.stages, self.findings)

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
    runs: Runs  # that the assessment is of: a build with its variables zeroed, if need be
    failures: dict[str, str]  # of the plain build


def require_sandbox(compiler: Compiler) -> None:
    """Raises NoSandboxError if there is none."""
    open_sandbox(Confinement.REQUIRED, compiler.path).close()


def grade_command(settings: Settings, command: Sequence[str]) -> Grade:
    with closing(open_sandbox(Confinement.NONE)) as sandbox:
        allowance = Allowance(settings)
        runs = runs_of(settings, partial(allowance.run, sandbox), command, is_c=False)
        failures = failures_of(runs, cases_of(settings.game, settings.seed))
        assessment = assess(settings.game, settings.seed, runs, Evidence())
        return _grade(settings, failures, assessment, runs, allowance)


def examine(
    program: Program, evidence_for: Callable[[Program, Sanitized], MemoryEvidence]
) -> Examined | None:
    """None if it cannot be built. One that reads a variable with no value is judged zeroed."""
    settings = program.settings
    with ThreadPoolExecutor(2) as threads:  # both builds go on while the cases are made
        patterned = threads.submit(Sanitized, program.beside(), "pattern")
        building = threads.submit(lambda: program.built)
        cases = cases_of(program.game, settings.seed)
        if not building.result().program:
            return None
        runs = program.runs
        failures = failures_of(runs, cases)
    failures |= {
        case.name: f"It pauses for more than the limit of {settings.seconds:g} s."
        for case in paused_cases(runs, cases)
    }
    evidence = evidence_for(program, patterned.result())
    flags = [*program.built.quiet_flags, ZEROING_FLAG]
    if evidence.unset_variable() and (zeroed := program.compile(flags)[0]):
        runs = runs_of(settings, program.execute, [zeroed], ZEROING_ENVIRONMENT)
    names, own_moves = program.source.file_names, settings.own_moves
    assessment = assess(program.game, settings.seed, runs, evidence, names, own_moves)
    return Examined(program, assessment, evidence, runs, failures)


def grade_of(program: Program, examined: Examined | None) -> Grade:
    settings, game, source, built = program.settings, program.game, program.source, program.built
    cases = cases_of(game, settings.seed)
    if examined:
        _, assessment, memory, runs, failures = examined
        grade = _grade(settings, failures, assessment, runs, program.allowance, source)
        if any(each.wells and (each.line or settings.numbers_rows) for each in grade.findings):
            grade = grade._replace(row_numbers=memory.row_numbers())
        if runs is not program.runs:
            grade = grade.noting([_ZEROED])._replace(
                standing=grade.standing._replace(was_zeroed=True)
            )
    else:
        check_machine(program.execute, program.compiler, game)
        grade = Grade(
            game,
            {},
            [],
            dict.fromkeys(stages_of(game), Status.NOT_REACHED),
            Standing({}, 0, len(cases)),
        )

    grade = grade._replace(
        stages={Stage.BUILDING: Status.FAILED if built.finding else Status.PASSED, **grade.stages},
        notes=[*grade.notes, *_notes_on_the_build(program)],
        is_confined=program.sandboxes[0].is_confined,
        compiler=program.compiler.version,
        source=source,
    )
    if not built.finding:
        return grade
    return grade._replace(
        failures=dict.fromkeys((case.name for case in cases), "The program does not build."),
        findings=[built.finding, *grade.findings],
        standing=grade.standing._replace(builds=False, has_only_warnings=built.has_only_warnings),
    )


def _grade(
    settings: Settings,
    failures: dict[str, str],
    assessment: Assessment,
    runs: Runs,
    allowance: Allowance,
    source: Source | None = None,
) -> Grade:
    cases, observer = cases_of(settings.game, settings.seed), assessment.observer
    standing = Standing(assessment.score, sum(not each for each in failures.values()), len(cases))
    if settings.is_marked:
        standing = standing._replace(
            memory_fault=any(f.pattern in _MEMORY_FAULTS for f in assessment.findings),
            has_fixed_well=has_fixed_well(observer, cases),
            knows_only_the_kit=any(f.pattern is Pattern.LOOKUP for f in assessment.findings),
            erratic_on=erratic_input(runs, cases, source),
            has_paused=any(each.has_paused for each in runs.outcomes),
            met_the_clock=allowance.met_the_clock,
        )
    return Grade(settings.game, failures, assessment.findings, assessment.stages, standing)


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
