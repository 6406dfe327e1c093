"""Finding out what a program does, stage by stage, by running it on small inputs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from game.diagnosis import reading
from game.diagnosis.alone import drop_alone
from game.diagnosis.cases import Case
from game.diagnosis.findings import Finding, Status, Symptom, found, stages_of
from game.diagnosis.naming import OF_PIECES, Observation, name_findings
from game.diagnosis.observing import Feed, Observer, OutOfTimeError, as_read, trouble
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.printing import examine_format
from game.diagnosis.shrinking import shrink
from game.diagnosis.stacking import Stacking
from game.diagnosis.starting import get_started, sample_of
from game.engine.rules import Game, Move, legal_moves
from game.replay.playback import right_wells

_WORKED_AROUND = "This was seen with an earlier fault worked around, so fix that one first."


class Diagnosis(NamedTuple):
    findings: list[Finding]  # the one to fix first comes first
    reached: set[Stage]

    def stages(self, game: Game) -> dict[Stage, Status]:
        failed = {finding.stage for finding in self.findings}
        return {
            stage: Status.FAILED
            if stage in failed
            else Status.PASSED
            if stage in self.reached
            else Status.NOT_REACHED
            for stage in Stage
            if stage in failed or stage in stages_of(game)
        }


def examine(observer: Observer, cases: Sequence[Case], file_names: Sequence[str] = ()) -> Diagnosis:
    """`file_names` are those that the source mentions, in case it opens one of them."""
    examination = _Examination(observer, cases)
    with suppress(OutOfTimeError):
        if examination.failed_cases:
            examination.probe(file_names)
            examination.account_for_the_rest()
        else:
            examination.reached |= set(Stage)
        examination.look_for_waiting()
    findings = sorted(examination.findings, key=lambda finding: list(Stage).index(finding.stage))
    named = name_findings(observer.game, findings, examination.evidence, observer.record.values())
    return Diagnosis(named, examination.reached)


class _Examination:
    def __init__(self, observer: Observer, cases: Sequence[Case]) -> None:
        self.observer, self.game, self.cases = observer, observer.game, cases
        self.failed_cases = [case for case in cases if not observer.passes(case.moves)]
        self.findings: list[Finding] = []
        self.reached: set[Stage] = set()
        self.evidence: dict[Stage, list[Observation]] = {}

    def probe(self, file_names: Sequence[str]) -> None:
        observer, sample = self.observer, sample_of(self.game)
        findings, can_go_on = get_started(observer, file_names)
        self.findings += findings
        shown = [move for move in sample if observer.see([move]).well is not None]
        if shown:
            self.reached.add(Stage.PRINTING)
            is_plain = can_go_on and observer.view.pattern is not Pattern.FLOOR
            others = [case.moves for case in self.failed_cases] if is_plain else []
            self._add(examine_format(observer, shown, others), may_repeat_stage=True)
        if not can_go_on:
            return

        alone = drop_alone(observer)
        self.reached |= {Stage.READING, *OF_PIECES}
        landings = (each.move for each in alone.seen)
        self.evidence[Stage.SHAPE] = self._observations([[move] for move in landings])
        for finding in alone.findings:
            self._add(finding, may_repeat_stage=True)
        if not alone.usable:
            return
        if self._read_lines(alone.usable):
            stacking = Stacking(observer, alone.usable, self._failed())
            stacking.examine(self.cases if alone.is_right else None)
            self.reached |= stacking.reached
            self.evidence |= {
                stage: self._observations(tried) for stage, tried in stacking.tried.items()
            }
            for finding in stacking.findings.values():
                self._add(finding)

    def _read_lines(self, usable: Sequence[Move]) -> bool:
        observer = self.observer
        finding, can_go_on = reading.which_lines(observer, usable)
        if finding:
            # It says more than what one line showed.
            self.findings = [each for each in self.findings if each.pattern is not finding.pattern]
            moves = shrink(self.game, self._repeatable(finding.moves), self._has_wrong_wells)
            self.findings.append(finding._replace(moves=moves))
        if can_go_on and not any(each.pattern is Pattern.SPELLING for each in self.findings):
            for each in reading.spellings(observer, self.cases, not self._failed() & {*OF_PIECES}):
                self._add(each, may_repeat_stage=True)
        inputs = [each.moves for each in self.findings if each.stage is Stage.READING]
        inputs += (
            [reading.side_by_side(self.game, usable, count) for count in (1, 3)] if inputs else []
        )
        self.evidence[Stage.READING] = [
            (moves, observer.see_plainly(moves).wells) for moves in inputs
        ]
        return can_go_on

    def account_for_the_rest(self) -> None:
        """A program that fails a case is never left without an input that shows it."""
        if not self.findings:
            case, observer = self.failed_cases[0], self.observer
            moves = shrink(self.game, case.moves, lambda moves: not observer.passes(moves))
            outcome = observer.see_plainly(moves).outcome
            summary = "The output for this input is wrong, but no smaller probe shows why."
            self.findings.append(
                trouble(case.stage, "On this input", moves, outcome)
                if outcome.symptom
                else Finding(Pattern.UNEXPLAINED, case.stage, summary, moves)
            )

    def look_for_waiting(self) -> None:
        """Such a program passes its cases, which press Enter, but hangs in front of a person."""
        first = self.cases[0]
        outcome = self.observer.run(Feed(first.text))
        is_known = any(finding.pattern is Pattern.WRONG_FILE for finding in self.findings)
        if outcome.read_standard_input and not is_known:
            summary = "Your program waits for Enter, or other input from the keyboard."
            self.findings.append(
                found(Pattern.WAITS, summary, first.moves)._replace(symptom=Symptom.HANG)
            )

    def _has_wrong_wells(self, moves: Sequence[Move]) -> bool:
        """With another fault about, a shorter file could be wrong for that reason instead."""
        is_only_fault = all(each.pattern is Pattern.FORMAT for each in self.findings)
        wells = self.observer.see_plainly(moves).wells
        return is_only_fault and wells != right_wells(self.game, moves)

    def _failed(self) -> set[Stage]:
        return {finding.stage for finding in self.findings}

    def _observations(self, inputs: Sequence[Sequence[Move]]) -> list[Observation]:
        return [(moves, self.observer.see(moves).wells) for moves in inputs]

    def _add(self, finding: Finding | None, may_repeat_stage: bool = False) -> None:
        """Only a finding whose input is legal, and does make the program fail, is kept."""
        if not finding or (finding.stage in self._failed() and not may_repeat_stage):
            return
        moves = self._repeatable(finding.moves)
        if moves and not self.observer.passes(moves):
            is_as_seen = (
                self.observer.see_plainly(moves).wells == self.observer.see(finding.moves).wells
            )
            is_plain = finding.stage is Stage.PRINTING or (
                is_as_seen and moves == list(finding.moves)
            )
            details = finding.details if is_plain else (*finding.details, _WORKED_AROUND)
            self.findings.append(finding._replace(moves=moves, details=details))
        else:
            self.reached.discard(finding.stage)

    def _repeatable(self, moves: Sequence[Move]) -> list[Move]:
        """The same lines if they are legal, or else those that would give the same squares."""
        twins = {move.bits: move for move in legal_moves(self.game)}
        others = [twins[move.bits] for move in moves if move.bits in twins]
        return as_read(self.game, moves) or (others if len(others) == len(moves) else [])
