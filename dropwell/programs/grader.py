"""Grading a program: its score on the cases, and what it was seen to do."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import closing, suppress
from functools import cache, partial
from typing import NamedTuple

from dropwell.programs.allowance import Allowance
from dropwell.programs.compiler import (
    ZEROING_ENVIRONMENT,
    ZEROING_FLAG,
    Build,
    Compiler,
    build,
    command_of,
    compile_source,
    with_needed_companions,
)
from dropwell.programs.forking import forking_library
from dropwell.programs.machine import check_machine
from dropwell.programs.memory import MemoryCheck
from dropwell.programs.runner import Runner
from dropwell.programs.sandbox.client import Confinement, Sandbox, open_sandbox
from dropwell.programs.sandbox.pair import SandboxPair
from dropwell.programs.sanitizers import Sanitized
from dropwell.programs.sources import Source
from dropwell.programs.standing import Standing, erratic_input, has_fixed_well, well_fits
from game.assessment.cases import Case, cases_of
from game.assessment.comparison import compare_drops
from game.assessment.findings import Finding, Status, in_order
from game.assessment.hints import Pattern
from game.assessment.order import Stage
from game.assessment.pipeline import Diagnosis, diagnose
from game.assessment.score import full_score, score
from game.checking.output_format import OutputFormat
from game.checking.pairs import Comparison
from game.engine.rules import Game, Move
from game.observing.calibration import calibrate
from game.observing.observer import Observer, OutOfTimeError, RunAhead
from game.observing.workarounds import Feed
from game.wording import listed, quoted

USUAL_SECONDS = 2
_ZEROED = (
    "One of your variables has no value, so Dropwell looked for faults with each starting at 0. "
    "Your own runs may print other wells than those shown here."
)


class Settings(NamedTuple):
    game: Game
    seed: int = 0
    seconds: float = USUAL_SECONDS
    timeouts_in_all: float = 40  # how many times `seconds` all the runs may take together
    confinement: Confinement = Confinement.REQUIRED
    user: int = 0  # to run as, for root without a sandbox
    own_moves: Sequence[Move] = ()  # to try as well
    is_marked: bool = False  # then its checks are counted too
    finds_lines: bool = False  # that fix its findings
    on_run: Callable[[], None] = lambda: None
    on_search: Callable[[float], None] = lambda share: None

    def allowance(self) -> Allowance:
        return Allowance(self.timeouts_in_all * max(self.seconds, USUAL_SECONDS))

    def sandboxes(self, compiler: Compiler) -> SandboxPair:
        return SandboxPair(self.confinement, compiler.path, self.user)


class Grade(NamedTuple):
    game: Game
    failures: dict[str, str]  # by every case's name, with an empty cause if it passed
    findings: list[Finding]
    comparisons: list[Comparison | None]  # the program's wells for each finding's input
    stages: dict[Stage, Status]
    notes: list[str]
    is_confined: bool
    compiler: str = ""
    source: Source | None = None
    on_own_moves: Comparison | None = None
    standing: Standing | None = None  # if it is to be marked
    seed: int = 0
    built: Build | None = None  # whose program is in the first sandbox

    @property
    def passed(self) -> int:
        return sum(not cause for cause in self.failures.values())

    @property
    def is_right(self) -> bool:
        return self.passed == len(self.failures) and not self.findings

    @property
    def mistake_ids(self) -> list[str]:
        ids = (
            name for finding in self.findings for each in finding.explanations for name in each.ids
        )
        return list(dict.fromkeys(ids))

    def with_findings(self, findings: Sequence[Finding | None]) -> "Grade":
        """Each takes the place of one of its own, and None takes that one out."""
        pairs = [pair for pair in zip(findings, self.comparisons, strict=True) if pair[0]]
        kept = [finding for finding in findings if finding]
        order = list(map(kept.index, in_order(kept)))
        # A stage whose only finding came from elsewhere could not be judged.
        stages = {
            stage: Status.NOT_REACHED if status is Status.FAILED else status
            for stage, status in self.stages.items()
        } | {finding.stage: Status.FAILED for finding in kept}
        return self._replace(
            findings=[kept[index] for index in order],
            comparisons=[pairs[index][1] for index in order],
            stages={stage: stages[stage] for stage in Stage if stage in stages},
        )

    def noting(self, notes: Sequence[str]) -> "Grade":
        return self._replace(notes=[*notes, *self.notes])


def require_sandbox(compiler: Compiler) -> None:
    """Raises NoSandboxError if there is none."""
    open_sandbox(Confinement.REQUIRED, compiler.path).close()


def grade_command(settings: Settings, command: Sequence[str]) -> Grade:
    with closing(open_sandbox(Confinement.NONE)) as sandbox:
        run = _runner(settings, sandbox, settings.allowance(), command, is_c=False)
        cases = cases_of(settings.game, settings.seed)
        failures = _failures(run, cases)
        observer = _observer(settings.game, run, failures)
        grade = _grade(settings, observer, failures, _confirmed(run, diagnose(observer, cases)))
        return _with_standing(grade, settings, observer, run) if settings.is_marked else grade


def grade_source(
    settings: Settings, source: Source, compiler: Compiler, sandboxes: SandboxPair
) -> Grade:
    game, allowance, sandbox = settings.game, settings.allowance(), sandboxes.first
    source = with_needed_companions(sandbox, compiler, source)

    sanitized = partial(Sanitized, sandboxes.second, compiler, game, source, allowance=allowance)
    # Both builds go on while the cases are made.
    patterned = sandboxes.threads.submit(sanitized, "pattern")
    building = sandboxes.threads.submit(build, sandbox, compiler, game, source)
    cases, built = cases_of(game, settings.seed), building.result()

    def check_memory() -> MemoryCheck:
        zeroed = cache(partial(sanitized, "zero"))
        memory = MemoryCheck(game, source, settings.seconds, patterned.result(), zeroed)
        return memory.run_ahead(cases, settings.is_marked)

    if built.program:
        memory = sandboxes.threads.submit(check_memory)
        grade = _grade_build(settings, sandbox, allowance, compiler, source, built, memory.result)
    else:
        check_machine(sandbox, compiler, game)
        wait([patterned])  # so that both sandboxes are left idle
        failures = dict.fromkeys((case.name for case in cases), "")
        grade = Grade(game, failures, [], [], Diagnosis([], set()).stages(game), [], False)
    grade = grade._replace(
        is_confined=sandbox.is_confined,
        compiler=compiler.version,
        source=source,
        seed=settings.seed,
        built=built,
    )
    return _with_build(grade, built, source)


def _grade_build(
    settings: Settings,
    sandbox: Sandbox,
    allowance: Allowance,
    compiler: Compiler,
    source: Source,
    built: Build,
    await_memory: Callable[[], MemoryCheck],
) -> Grade:
    """A program that reads a variable with no value is judged with its variables zeroed."""
    cases, run = (
        cases_of(settings.game, settings.seed),
        _runner(settings, sandbox, allowance, [built.program]),
    )
    failures, memory, unset, is_clean = _failures(run, cases), await_memory(), None, False
    with suppress(OutOfTimeError):
        unset, is_clean = memory.uninitialised(cases, run), memory.is_clean(cases, run)
    flags, notes = [*built.flags, "-w", ZEROING_FLAG], []
    if unset and (zeroed := compile_source(sandbox, compiler, source, flags)[0]):
        run = _runner(settings, sandbox, allowance, [zeroed], environment=ZEROING_ENVIRONMENT)
        notes.append(_ZEROED)

    def run_ahead(texts: Sequence[str]) -> None:
        # A program that reads stray memory may find something else there when it is forked.
        if is_clean:
            run.run_ahead(texts, forking_library(compiler))

    observer = _observer(settings.game, run, _failures(run, cases), source.file_names, run_ahead)

    findings, reached = _confirmed(run, diagnose(observer, cases))
    findings = [memory.with_lines(finding) for finding in findings]
    if unset:
        findings = [unset, *findings]
    elif not findings and reached and (unnoticed := memory.unnoticed(cases)):
        findings = [unnoticed]
    grade = _grade(settings, observer, failures, Diagnosis(in_order(findings), reached))
    grade = grade.noting(notes)
    if not settings.is_marked:
        return grade
    memory_fault = unset.input if unset else ""
    with suppress(OutOfTimeError):
        memory_fault = memory_fault or memory.stray_input(observer, cases)
    return _with_standing(grade._replace(source=source), settings, observer, run, memory_fault)


def _with_standing(
    grade: Grade, settings: Settings, observer: Observer, run: Runner, memory_fault: str = ""
) -> Grade:
    game, seed = settings.game, settings.seed
    cases = cases_of(game, seed)
    is_right = not any(_failures(run, cases).values())
    standing = Standing(
        full_score(game, seed) if is_right else score(observer, seed),
        not any(grade.failures.values()),
        memory_fault,
        not is_right and has_fixed_well(observer, cases),
        erratic_input(run, cases, grade.source),
        well_fits=is_right or well_fits(observer, cases),
        met_the_clock=run.allowance.met_the_clock,
    )
    return grade._replace(standing=standing)


def _runner(
    settings: Settings,
    sandbox: Sandbox,
    allowance: Allowance,
    command: Sequence[str],
    is_c: bool = True,
    environment: Mapping[str, str] = {},
) -> Runner:
    run = Runner(sandbox, allowance, settings.game, command, settings.seconds, is_c, environment)
    run.on_run = settings.on_run
    return run


def _observer(
    game: Game,
    run: Runner,
    failures: dict[str, str],
    file_names: Sequence[str] = (),
    run_ahead: RunAhead | None = None,
) -> Observer:
    with suppress(OutOfTimeError):
        if any(failures.values()):
            return calibrate(game, run, file_names, run_ahead)
    return Observer(game, run, OutputFormat.of(game))


def _failures(run: Runner, cases: Sequence[Case]) -> dict[str, str]:
    failures = dict.fromkeys(
        (case.name for case in cases), "It was not run, since the program is too slow."
    )
    with suppress(OutOfTimeError):
        for case in cases:
            outcome = run(Feed(case.text))
            is_right = outcome.output == case.answer.encode()
            cause = "" if is_right else "Its output is wrong."
            failures[case.name] = f"It {outcome.cause}." if outcome.symptom else cause
    return failures


def _confirmed(run: Runner, diagnosis: Diagnosis) -> Diagnosis:
    """Takes out the findings of an endless loop in a program that is only slow."""
    slow = [
        f
        for f in diagnosis.findings
        if f.pattern is Pattern.HANG and not run.confirms(Feed(f.input))
    ]
    findings = [finding for finding in diagnosis.findings if finding not in slow]
    return Diagnosis(findings, diagnosis.reached - {finding.stage for finding in slow})


def _grade(
    settings: Settings, observer: Observer, failures: dict[str, str], diagnosis: Diagnosis
) -> Grade:
    game, notes = settings.game, []
    comparisons = [compare_drops(observer, finding.moves) for finding in diagnosis.findings]
    if any(failures.values()) and not diagnosis.findings:
        notes.append("The program is so slow that its time ran out before a cause was found.")
    grade = Grade(
        game, failures, diagnosis.findings, comparisons, diagnosis.stages(game), notes, False
    )
    own_moves = settings.own_moves
    return grade._replace(
        on_own_moves=compare_drops(observer, own_moves) if own_moves else None,
    )


def several_files(source: Source) -> str:
    others = listed(map(quoted, source.companions))
    return f"The handout's command builds one file. This program was built with {others} as well."


def _with_build(grade: Grade, built: Build, source: Source) -> Grade:
    wanted, notes = grade.game.build.source_file, list(grade.notes)
    if source.is_misnamed_for(grade.game):
        notes.append(f"The file name is wrong: it must be `{wanted}`, not {quoted(source.name)}.")
    if source.companions:
        notes.append(several_files(source))
    if built.warnings:
        notes.append("\n".join([f"`{command_of(grade.game)}` warns:", *built.warnings]))
    if not built.finding:
        return grade._replace(notes=notes, stages={Stage.BUILDING: Status.PASSED, **grade.stages})
    return grade._replace(
        failures=dict.fromkeys(grade.failures, "The program does not build."),
        findings=[built.finding, *grade.findings],
        comparisons=[None, *grade.comparisons],
        stages={Stage.BUILDING: Status.FAILED, **grade.stages},
        notes=notes,
        standing=(grade.standing or Standing({}))._replace(
            builds=False, has_only_warnings=built.has_only_warnings
        ),
    )
