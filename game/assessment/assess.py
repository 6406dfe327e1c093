"""Judging a program once. Its verdict, findings and score are all views of the same results."""

from collections.abc import Sequence
from contextlib import suppress

from game.assessment.cases import Case, cases_of
from game.assessment.conclusions import Assessment, concluded
from game.assessment.explaining.causes import causes_of
from game.assessment.explaining.evidence import Evidence
from game.assessment.explaining.naming import with_known_mistakes
from game.assessment.findings import Finding
from game.assessment.leftovers import (
    beside_the_checks,
    lookup_of_the_kit,
    pause_fault,
    paused_cases,
    unaccounted_for,
)
from game.assessment.stage import Stage
from game.assessment.stages.checks import STACKS, checks_of, needing
from game.assessment.stages.examination import Subject
from game.assessment.stages.games import own_check
from game.assessment.stages.results import HIDDEN, Check, Judgement, Result, judged
from game.assessment.unwritten import with_unwritten
from game.checking.output_format import OutputFormat
from game.engine.rules import Game, Move
from game.formats.movefile import as_written
from game.observing.calibration import calibrate
from game.observing.observer import WRONG_OUTPUT, Observer, OutOfTimeError
from game.observing.runs import Runs
from game.observing.workarounds import Feed
from game.replay.playback import answer_to

NOT_RUN = "It was not run, since others had taken too long."


def failures_of(runs: Runs, cases: Sequence[Case]) -> dict[str, str]:
    """By every case's name: why it fails, or nothing."""
    failures = dict.fromkeys((case.name for case in cases), NOT_RUN)
    for case in cases:
        with suppress(OutOfTimeError):
            failures[case.name] = runs(Feed(case.text)).failure(case.answer)
    return failures


def assess(
    game: Game,
    seed: int,
    runs: Runs,
    evidence: Evidence,
    file_names: Sequence[str] = (),
    own_moves: Sequence[Move] = (),
) -> Assessment:
    """`file_names` are those that the source mentions, and `own_moves` are tried as well."""
    checks, cases = list(checks_of(game, seed)), list(cases_of(game, seed))
    if own_moves:
        checks.append(needing(STACKS, own_check([own_moves])))
        cases.append(
            Case("", Stage.FALLING, own_moves, as_written(own_moves), answer_to(game, own_moves))
        )
    failures = failures_of(runs, cases)
    failed = [case for case in cases if failures[case.name]]
    observer, results = Observer(game, runs, OutputFormat.of(game)), [judged(None)] * len(checks)
    charged: list[Finding] = []
    if seed and (lookup := lookup_of_the_kit(game, runs, cases, failed)):
        absent, charged = Result(Judgement.NOT_WRITTEN, lookup), [lookup]
        results = [judged(None) if check.stage is Stage.PRINTING else absent for check in checks]
    elif failed:
        if any(failures[case.name] in ("", WRONG_OUTPUT) for case in cases if case.moves):
            runs.go_on()
        with suppress(OutOfTimeError):
            observer = calibrate(game, runs, file_names)
        subject = Subject(
            observer, [case.moves for case in failed if failures[case.name] == WRONG_OUTPUT]
        )
        results = [_result(subject, runs, check) for check in checks]
        charged = [*subject.faults, *filter(None, [unaccounted_for(subject, runs, cases, failed)])]
    if pause := pause_fault(runs, cases):
        too_slow = {case.text for case in paused_cases(runs, cases)}
        charged.append(pause)
        results = [
            judged(pause) if too_slow & {*map(as_written, check.files)} else result
            for check, result in zip(checks, results, strict=True)
        ]
    faults = [*charged, *beside_the_checks(runs, cases, charged, evidence)]

    runs.go_on()
    seen = [(check.stage, result.seen) for check, result in zip(checks, results, strict=True)]
    named = with_known_mistakes(observer, faults, seen)
    stray = None if evidence.unset_variable() else evidence.stray_access(observer)
    causes, strays = causes_of(game, named, evidence, stray)
    cause_of = {id(fault): cause for fault, cause in zip(faults, causes, strict=True)}
    results = [result._replace(fault=cause_of.get(id(result.fault))) for result in results]
    pairs = list(zip(checks, results, strict=True))
    assessment = concluded(observer, pairs, causes[: len(charged)], [*causes, *strays])
    return with_unwritten(assessment, [case.moves for case in cases], evidence)


def _result(subject: Subject, runs: Runs, check: Check) -> Result:
    """With no time to examine the program, its cases have to do."""
    with suppress(OutOfTimeError):
        return check.examine(subject, check.files)
    outcomes = ((runs.so_far(Feed(as_written(moves))), moves) for moves in check.files)
    passes = all(
        each and not each.failure(answer_to(subject.game, moves)) for each, moves in outcomes
    )
    return judged(None) if passes else HIDDEN
