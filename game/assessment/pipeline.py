"""Finding out what a program does wrong, stage by stage, by running it on small inputs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from game.assessment.cases import Case
from game.assessment.findings import Finding, Status, aborted, found, in_order
from game.assessment.hints import Pattern
from game.assessment.known.budget import Budget
from game.assessment.known.matcher import Explanation, explain
from game.assessment.order import PIECE_STAGES, Stage, stages_of
from game.assessment.shrinking import shrink
from game.assessment.stages import clearing, falling, first_move, pieces, printing, reading
from game.assessment.stages.context import Context, ProbeResult
from game.engine.rules import Game, legal_moves
from game.observing.calibration import obstacle
from game.observing.observer import Observation, Observer, OutOfTimeError, Symptom, as_read

Need = Callable[[Context], object]
Stages = tuple[Stage, ...]

_ONE_MOVE: tuple[Need, ...] = (lambda context: not obstacle(context.observer),)
_WHOLE_PIECES = (*_ONE_MOVE, lambda context: context.usable)
_SEVERAL_LINES = (*_WHOLE_PIECES, reading.plays_several_lines)
_STACKS = (*_SEVERAL_LINES, falling.stacks_as_seen)

PIPELINE: tuple[tuple[Stages, Callable[[Context], ProbeResult], tuple[Need, ...]], ...] = (
    # The stages tried, the probe, and what the program must manage for it to be run.
    ((Stage.READING,), first_move.probe, ()),
    ((Stage.PRINTING,), printing.probe, (printing.prints_a_well,)),
    (PIECE_STAGES, pieces.probe, _ONE_MOVE),
    ((Stage.READING,), reading.probe_lines, _WHOLE_PIECES),
    ((Stage.READING,), reading.probe_spellings, _SEVERAL_LINES),
    (PIECE_STAGES, falling.probe_repeats, _SEVERAL_LINES),
    ((Stage.FALLING,), falling.probe_pairs, _STACKS),
    ((Stage.FALLING,), falling.probe_piles, _STACKS),
    ((Stage.CLEARING,), clearing.probe_rows, _STACKS),
    ((Stage.READING,), clearing.probe_long_games, _STACKS),
)

_DROPS_SEARCHED = 400_000  # for known mistakes: about a second


class Diagnosis(NamedTuple):
    findings: list[Finding]  # the one to fix first comes first
    reached: set[Stage]

    def stages(self, game: Game) -> dict[Stage, Status]:
        statuses = dict.fromkeys(stages_of(game), Status.NOT_REACHED)
        statuses |= {stage: Status.PASSED for stage in statuses if stage in self.reached}
        statuses |= {finding.stage: Status.FAILED for finding in self.findings}
        return {stage: statuses[stage] for stage in Stage if stage in statuses}


def diagnose(observer: Observer, cases: Sequence[Case]) -> Diagnosis:
    """Runs the pipeline on a program that fails a case. `calibrate` gives the observer."""
    findings: list[Finding] = []
    evidence: dict[Stages, list[Observation]] = {}
    unconfirmed: set[Stage] = set()
    with suppress(OutOfTimeError):
        failed = next((case for case in cases if not observer.gives(case.text, case.answer)), None)
        if not failed:
            return Diagnosis(list(_waiting(observer, cases[0])), set(Stage))
        for stages, probe, needs in PIPELINE:
            context = Context(observer, cases, tuple(findings))
            if all(need(context) for need in needs):
                result = probe(context)
                evidence.setdefault(stages, []).extend(result.evidence)
                for finding in result.findings:
                    if confirmed := _confirmed(context, finding):
                        findings.append(confirmed)
                    else:
                        unconfirmed.add(finding.stage)
        findings = findings or [_unexplained(observer, failed)]
        if not any(finding.pattern is Pattern.WRONG_FILE for finding in findings):
            findings += _waiting(observer, cases[0])
    reached = {stage for stages, seen in evidence.items() if seen for stage in stages}
    return Diagnosis(_explained(observer, in_order(findings), evidence), reached - unconfirmed)


def _confirmed(context: Context, finding: Finding) -> Finding | None:
    """The finding with an input that is legal and does make the program fail, if there is one."""
    observer, twins = context.observer, {move.bits: move for move in legal_moves(context.game)}
    moves = as_read(context.game, finding.moves)
    if not moves and all(move.bits in twins for move in finding.moves):
        moves = [twins[move.bits] for move in finding.moves]  # these should give the same squares
    if not moves or observer.passes(moves):
        return None
    is_as_seen = (observer.plain.see(moves).wells, moves) == (
        observer.see(finding.moves).wells,
        list(finding.moves),
    )
    is_plain = is_as_seen or finding.stage is Stage.PRINTING or not context.findings
    if is_plain:
        return finding._replace(moves=moves)
    note = f"To see this, Dropwell had to work around the fault in {context.findings[0].stage}."
    return finding._replace(moves=moves, details=(*finding.details, note))


def _unexplained(observer: Observer, case: Case) -> Finding:
    """A finding with a small input, for a failed case that no probe accounts for."""
    moves = shrink(observer.game, case.moves, lambda moves: not observer.passes(moves))
    if (seen := observer.plain.see(moves)).outcome.symptom:
        return aborted(case.stage, "On this input", seen)
    claim = "The output for this input is wrong, but Dropwell cannot tell why."
    return Finding(Pattern.UNEXPLAINED, case.stage, claim, moves)


def _waiting(observer: Observer, case: Case) -> Iterator[Finding]:
    """A finding if the program reads the keyboard. Cases press Enter, so they do not show it."""
    if observer.plain.outcome(case.moves).read_standard_input:
        claim = "Your program waits for Enter, or other input from the keyboard."
        yield found(Pattern.WAITS, claim, case.moves)._replace(symptom=Symptom.HANG)


def _explained(
    observer: Observer, findings: Sequence[Finding], evidence: Mapping[Stages, list[Observation]]
) -> list[Finding]:
    """The findings, each with the known mistakes that agree with all that was seen of its stage."""
    game, budget, failed = observer.game, Budget(_DROPS_SEARCHED), {f.stage for f in findings}
    groups = [stages for stages in evidence if failed & {*stages} - {Stage.PRINTING}]
    by_group = {stages: explain(game, evidence[stages], budget, stages) for stages in groups}
    if groups and all(by_group.values()) and not observer.distortion.claim:
        # Every fault has a name, so together they must give every well that was printed.
        every_stage = [stage for stages in groups for stage in stages]
        together = explain(game, observer.record(), budget, every_stage, most=len(groups) + 1)
        by_group = dict.fromkeys(groups, together)

    def share_of(finding: Finding) -> list[Explanation]:
        group = next((stages for stages in groups if finding.stage in stages), ())
        # A flipped T is just another rotation of it, so a mistake can show at a nearby stage.
        own = {*group} - failed | {finding.stage}
        shares = (
            Explanation(tuple(part for part in each.parts if part[0].pattern.stage in own))
            for each in by_group.get(group, ())
        )
        return list({share.ids: share for share in shares if share.ids}.values())

    return [finding._replace(explanations=share_of(finding)) for finding in findings]
