"""One output of a program: compared, and then explained as far as one output allows."""

from collections.abc import Sequence
from typing import NamedTuple

from game.assessment.explaining.picture import format_finding, picture_finding
from game.assessment.findings import Finding, found, in_order
from game.assessment.known.budget import Budget
from game.assessment.known.matcher import Explanation, explain
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.checking.verdict import Verdict, compare
from game.engine.rules import Game, Move
from game.observing.observer import Observation
from game.replay.playback import right_wells
from game.wording import counted, listed


class Review(NamedTuple):
    verdict: Verdict
    findings: Sequence[Finding] = ()
    explanations: Sequence[Explanation] = ()  # that give exactly its boards; several are a tie
    cut_short: bool = False

    @property
    def mistake_ids(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.explanations for name in each.ids))


def review_output(
    game: Game, moves: Sequence[Move], output: str, budget: Budget, right_after: int = 0
) -> Review:
    """`right_after` is a number of these moves after which the program was seen to be right."""
    verdict = compare(game, moves, output)
    faults = [fault for fault in verdict.faults if verdict.wells and not fault.is_of_count]
    findings = [format_finding(faults, moves, verdict.boards_are_right)] if faults else []
    if verdict.boards_are_right or not verdict.wells or not moves:
        return Review(verdict, findings)
    if not verdict.is_whole and verdict.difference:
        return Review(verdict, findings)  # with rows or columns missing, no square can be trusted
    if picture := picture_finding(verdict):
        return Review(verdict, [*findings, picture])

    explanations = _explanations(verdict, budget, moves[:right_after])
    wells = verdict.wells
    if game.output.every_drop and wells[: len(moves)] == right_wells(game, moves)[: len(wells)]:
        count = f"{len(wells):,} for {counted(len(moves), 'move')}"
        findings.append(
            found(Pattern.LINES, f"The boards are right, but there are {count}.", moves)
        )
    else:
        findings += _from_explanations(verdict, explanations)
    return Review(verdict, in_order(findings), explanations, budget.is_spent)


def _explanations(verdict: Verdict, budget: Budget, right: Sequence[Move]) -> list[Explanation]:
    game, moves, wells = verdict.game, verdict.moves, verdict.wells
    if not any(wells):
        return []  # an empty well has too many causes to name one
    earlier = [Observation(right, right_wells(game, right))] if right else []
    explanations = explain(game, [Observation(moves, wells), *earlier], budget)
    stops_early = verdict.difference and game.output.every_drop and len(wells) < len(moves)
    if stops_early and not explanations:
        return explain(game, [Observation(moves[: len(wells)], wells)], budget)
    return explanations


def _from_explanations(verdict: Verdict, explanations: Sequence[Explanation]) -> list[Finding]:
    """One finding for each stage that every explanation blames."""
    findings = []
    for stage in Stage:
        ties = [[m for m in each.mistakes if m.pattern.stage is stage] for each in explanations]
        if ties and all(ties):
            titles = dict.fromkeys(m.title[0].lower() + m.title[1:] for tie in ties for m in tie)
            either = "or if" if len(explanations) > 1 else "and"
            claim = f"Your boards are exactly what comes out if {listed(titles, either)}."
            findings.append(Finding(Pattern.KNOWN, stage, claim, verdict.moves))
    return findings
