"""Putting the cause before the symptom, with the recorded run as evidence."""

import re

from dropwell.programs.grader import Grade
from dropwell.programs.memory import SHOWS_ON
from dropwell.source.doubt import is_in_doubt
from dropwell.source.phases import landing_in, stage_at, writing_test
from dropwell.source.tracing.memory import Stop
from dropwell.source.tracing.tracer import Trace, Tracer
from dropwell.source.tracing.wrong_step import stray_words
from game.assessment.cases import cases_of
from game.assessment.findings import Finding, found
from game.assessment.hints import Pattern
from game.assessment.order import PIECE_STAGES, Stage
from game.engine.well import to_places
from game.observing.observer import Symptom
from game.wording import counted, printable

_OWN_PATH = re.compile(
    r'fopen(?:_s)?\s*\([^"\n]*"((?:[A-Za-z]:)?[~/\\][^"\n]*|[^"\n]*[/\\][^"\n]*)"'
)


def with_causes(tracer: Tracer, grade: Grade) -> Grade:
    findings: list[Finding | None] = []
    strays: dict[int | None, Finding] = {}
    for finding in grade.findings:
        if is_in_doubt(finding) and (trace := tracer.evidence(finding.moves)):
            if finding.symptom is not Symptom.WRONG:
                finding = _placed(finding, trace)
            elif stray := _harmless_stray(tracer, grade, finding):
                details = tuple(each for each in finding.details if not each.startswith(SHOWS_ON))
                finding, strays[stray.line] = finding._replace(line=None, details=details), stray
            others = (cause(finding, trace) for cause in (_with_own_path, _later_cause, _misprint))
            finding = next(filter(None, others), finding)
        findings.append(finding)
    grade = grade.with_findings(_without_effects(grade, findings))
    grade = grade._replace(comparisons=[*grade.comparisons, *[None] * len(strays)])
    return grade.with_findings([*grade.findings, *strays.values()])


def _without_effects(grade: Grade, findings: list[Finding | None]) -> list[Finding | None]:
    """The findings, with None for each that is only another view of the same fault."""
    kept: list[Finding | None] = []
    pairs = [(new, old) for new, old in zip(findings, grade.findings, strict=True) if new]
    for new, old in pairs:
        rivals = [
            (one, its_old) for one, its_old in pairs if one.stage is new.stage and one is not new
        ]
        is_hidden = any(_hides(one, new) for one, _ in rivals)
        has_twin = any(one.stage is its_old.stage or one in kept for one, its_old in rivals)
        has_moved = new.stage is not old.stage and new.symptom is Symptom.WRONG
        is_hidden = is_hidden or any(_crashes_by(new, one) for one, _ in pairs)
        kept.append(None if is_hidden or (has_moved and has_twin) else new)
    return kept


def _crashes_by(crash: Finding, other: Finding) -> bool:
    """Whether one bad index gives both a wrong well and, on other inputs, this crash."""
    is_pair = (crash.symptom, other.symptom) == (Symptom.CRASH, Symptom.WRONG)
    is_elsewhere = other.stage not in (crash.stage, Stage.BUILDING)
    return is_pair and is_elsewhere and crash.line == other.line is not None


def _hides(one: Finding, other: Finding) -> bool:
    if one.pattern is Pattern.UNINITIALISED:  # then the other is most likely what the 0 does
        return True
    return other.symptom is Symptom.WRONG and one.symptom is not Symptom.WRONG and not one.pieces


def _placed(finding: Finding, trace: Trace) -> Finding:
    """A crash, an endless loop or a fault of memory, with the stage that the program was at."""
    steps, loop = trace.recording.steps, trace.endless_loop
    step = len(steps) - 1
    if loop and trace.wrong and finding.pattern is not Pattern.UNINITIALISED:
        is_hungry = finding.symptom is not Symptom.HANG and trace.recording.stop is not Stop.CRASH
        pattern = Pattern.ENDLESS_MEMORY if is_hungry else Pattern.HANG
        details = (printable(trace.wrong.sentence),)
        finding = finding._replace(pattern=pattern, line=loop.site.line, details=details)
        step = loop.start
    elif finding.symptom is Symptom.HANG:
        return finding
    elif on_line := [n for n, each in enumerate(steps) if each.line == finding.line]:
        step = on_line[0 if finding.pattern is Pattern.UNINITIALISED else -1]
    elif not (trace.wrong and trace.wrong.step == step):
        return finding
    stage = stage_at(trace, step)
    # The inputs that set it off tell more than the place where it shows.
    is_open = finding.is_on_any_input or finding.symptom is Symptom.MEMORY or loop
    return finding._replace(stage=stage) if stage and is_open else finding


def _with_own_path(finding: Finding, trace: Trace) -> Finding | None:
    lines = enumerate(trace.source.lines, 1) if finding.stage is Stage.READING else ()
    run = {step.line for step in trace.recording.steps}
    for number, line in lines:
        if (path := _OWN_PATH.search(line)) and number in run and path[1][:2] != "./":
            claim = "The path that you give to `fopen` exists only on your own computer."
            name = trace.game.build.input_file
            advice = f"Open `{name}`, with no folder." if name else "Open `argv[1]`."
            return finding._replace(
                pattern=Pattern.OWN_PATH, claim=claim, quote=advice, line=number, details=()
            )
    return None


def _later_cause(finding: Finding, trace: Trace) -> Finding | None:
    """A finding on falling or clearing, if the run shows that the piece itself is right."""
    if finding.symptom is Symptom.HANG or not trace.recording.well:
        return None

    def instead(pattern: Pattern, claim: str, line: int | None = finding.line) -> Finding:
        details = finding.details if line == finding.line else ()
        return found(pattern, claim, finding.moves)._replace(
            line=line, details=details, symptom=finding.symptom
        )

    if line := writing_test(trace):
        return instead(
            Pattern.TEST_WRITES, "A test changes the well, where it should only look.", line
        )
    if finding.symptom is not Symptom.WRONG:
        return None
    landing = landing_in(trace)
    if landing and landing.is_cleared_too_soon:
        return instead(
            Pattern.CLEARS_TOO_SOON, "A row is cleared before the whole piece is in the well."
        )
    if landing and landing.is_cleared_wrongly and finding.stage is not Stage.CLEARING:
        claim = "The piece lands rightly, but then squares move or vanish, although no row is full."
        return instead(Pattern.CLEARS_TOO_MUCH, claim)
    if landing and landing.rise and finding.stage in (Stage.READING, Stage.PRINTING, *PIECE_STAGES):
        rows = counted(abs(landing.rise), "row")
        if landing.rise > 0:
            claim = f"A piece has the right shape, but stops {rows} too high, out of sight."
            return instead(Pattern.NEAR_THE_TOP, claim)
        return instead(
            Pattern.FLOOR, f"A piece has the right shape, but sinks {rows} through the floor."
        )
    return None


def _misprint(finding: Finding, trace: Trace) -> Finding | None:
    """A finding on printing, if the run ends with the right well in its array."""
    well, steps = trace.recording.well, trace.recording.steps
    is_clean = trace.recording.stop is Stop.END and not any(step.stray for step in steps)
    if finding.stage in (Stage.PRINTING, Stage.READING) or not (well and is_clean and trace.drops):
        return None
    right = {*to_places(trace.game.grid, trace.drops[-1].well)}
    if not trace.wrong or trace.wrong_square or well.filled(steps[-1].picture) != right:
        return None
    claim = "The pieces are in the right places in your array, but it is not printed as it is."
    return found(Pattern.PRINTED_WRONGLY, claim, finding.moves)


def _harmless_stray(tracer: Tracer, grade: Grade, finding: Finding) -> Finding | None:
    """The finding's bad index by itself, if a right run has it too, and it changes no output."""
    passed = (each for each in cases_of(grade.game, grade.seed) if not grade.failures[each.name])
    crashes = {each.line for each in grade.findings if each.symptom is Symptom.CRASH}
    case = next(passed, None) if finding.line and finding.line not in crashes else None
    trace = case and tracer.evidence(case.moves)
    if not (case and trace) or (number := trace.recording.first_stray_on(finding.line)) is None:
        return None
    step, stage = trace.recording.steps[number], stage_at(trace, number) or Stage.READING
    if stage is finding.stage or not tracer.are_strays_harmless(finding.moves):
        return None
    assert step.stray
    claim = f"Apart from that, line {step.line} goes outside an array."
    details = (f"Line {step.line} {stray_words(step.stray)}.",)
    return Finding(
        Pattern.MEMORY, stage, claim, case.moves, Symptom.MEMORY, details=details, line=step.line
    )
