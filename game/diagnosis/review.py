"""One output of a program: compared, and then explained as far as one output allows."""

from collections.abc import Sequence
from typing import NamedTuple

from game.checking.verdict import Difference, Verdict, compare
from game.diagnosis import inferring
from game.diagnosis.budget import Budget
from game.diagnosis.explaining import Explanation, explain, first_bite
from game.diagnosis.exposing import Exposer
from game.diagnosis.findings import Finding, found
from game.diagnosis.mistakes import Mistake
from game.diagnosis.naming import OF_PIECES
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.printing import format_finding
from game.engine.rules import Game, Move
from game.replay.playback import right_wells
from game.wording import counted, listed


class Match(NamedTuple):
    """Known mistakes that give exactly the boards that were printed."""

    explanation: Explanation
    bite: Difference | None  # the first drop that they get wrong
    examples: list[tuple[Mistake, list[Move]]]  # the smallest file for each


class Review(NamedTuple):
    verdict: Verdict
    findings: Sequence[Finding] = ()
    matches: Sequence[Match] = ()  # more than one is a tie
    cut_short: bool = False

    @property
    def mistake_ids(self) -> list[str]:
        return list(dict.fromkeys(name for match in self.matches for name in match.explanation.ids))


def check(game: Game, moves: Sequence[Move], output: str, budget: Budget) -> Review:
    verdict = compare(game, moves, output)
    faults = [fault for fault in verdict.faults if not fault.is_of_count]
    findings = (
        [format_finding(faults, moves, verdict.boards_are_right)]
        if faults and verdict.wells
        else []
    )
    if verdict.boards_are_right or not verdict.wells or not moves:
        return Review(verdict, findings)
    if not verdict.is_whole and verdict.difference:
        return Review(verdict, findings)  # with rows or columns missing, no square can be trusted
    if picture := inferring.whole_picture(verdict):
        return Review(verdict, [*findings, picture])

    matches = _matches(verdict, budget)
    if game.output.every_drop:
        findings += _from_every_drop(verdict, matches)
    elif matches:
        findings += _from_matches(verdict, matches)
    elif redrawn := inferring.from_last_well(verdict, budget):
        findings.append(redrawn)
    findings.sort(key=lambda finding: list(Stage).index(finding.stage))
    return Review(verdict, findings, matches, budget.is_spent)


def _matches(verdict: Verdict, budget: Budget) -> list[Match]:
    game, moves, wells = verdict.game, verdict.moves, verdict.wells
    explanations = explain(game, moves, wells, budget)
    if not explanations and verdict.difference and game.output.every_drop and moves[len(wells) :]:
        explanations = explain(game, moves[: len(wells)], wells, budget)  # it also stops early
    exposer = Exposer(game)
    return [
        Match(
            explanation,
            first_bite(game, moves, explanation),
            [(each.mistake, exposer.smallest_file(each)) for each in explanation.suspects],
        )
        for explanation in explanations
    ]


def _from_every_drop(verdict: Verdict, matches: Sequence[Match]) -> list[Finding]:
    moves, wells = verdict.moves, verdict.wells
    findings = inferring.from_every_drop(verdict)
    if len(matches) == 1:
        # Such a match accounts for every board, so what else was seen is only its effect.
        stages = {suspect.mistake.stage for suspect in matches[0].explanation.suspects}
        stages |= {*OF_PIECES} if stages & {*OF_PIECES} else set()
        findings = [finding for finding in findings if finding.stage in stages]
    findings = [finding for finding in findings if finding.pattern is not Pattern.UNEXPLAINED]
    if (
        len(wells) != len(moves)
        and wells[: len(moves)] == right_wells(verdict.game, moves)[: len(wells)]
    ):
        summary = (
            f"The boards are right, but there are {len(wells):,} for {counted(len(moves), 'move')}."
        )
        findings = [found(Pattern.LINES, summary, moves)]
    return findings or _from_matches(verdict, matches)


def _from_matches(verdict: Verdict, matches: Sequence[Match]) -> list[Finding]:
    """One for each stage that every match blames. A tie between stages blames none."""
    findings = []
    for stage in Stage:
        ties = [[m for m, _ in match.examples if m.stage is stage] for match in matches]
        if ties and all(ties):
            titles = dict.fromkeys(m.title[0].lower() + m.title[1:] for tie in ties for m in tie)
            either = "or if" if len(matches) > 1 else "and"
            summary = f"Your boards are exactly what comes out if {listed(titles, either)}."
            names = tuple(dict.fromkeys(tuple(mistake.id for mistake in tie) for tie in ties))
            findings.append(Finding(Pattern.KNOWN, stage, summary, verdict.moves, names=names))
    return findings
