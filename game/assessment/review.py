"""One output of a program: compared, and then explained as far as one output allows."""

from collections.abc import Sequence
from typing import NamedTuple

from game.assessment.explaining.picture import fault_of_format, picture_fault
from game.assessment.faults import Fault, found
from game.assessment.findings import Finding, finding_of, in_order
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
    explanations: Sequence[Explanation] = ()  # These give exactly its boards. Several are a tie.
    cut_short: bool = False

    @property
    def mistake_ids(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.explanations for name in each.ids))


def review_output(
    game: Game, moves: Sequence[Move], output: str, budget: Budget, right_after: int = 0
) -> Review:
    """Compare a pasted output with the answer, and name the faults that it shows.

    `right_after` is a number of these moves after which the program was seen to be right.
    """
    verdict = compare(game, moves, output)
    of_format = [fault for fault in verdict.faults if verdict.wells and not fault.is_of_count]
    faults = [fault_of_format(of_format, moves, verdict.boards_are_right)] if of_format else []
    explanations: Sequence[Explanation] = ()
    # With rows or columns missing, no square can be trusted.
    is_readable = verdict.wells and (verdict.is_whole or not verdict.difference)
    if verdict.has_too_many_wells:
        # Several runs would not give exactly what one known mistake gives, well for well.
        explanations = _explanations(verdict, budget, ()) if game.output.every_drop else ()
    elif moves and is_readable and not verdict.boards_are_right:
        if picture := picture_fault(verdict):
            faults.append(picture)
        else:
            explanations = _explanations(verdict, budget, moves[:right_after])
            faults += _wrong_count(verdict) or _from_explanations(verdict, explanations)
    findings = in_order(finding_of(game, fault) for fault in faults)
    return Review(verdict, findings, explanations, budget.is_spent)


def _wrong_count(verdict: Verdict) -> list[Fault]:
    """Return a fault if every board is right, but there are too few."""
    game, moves, wells = verdict.game, verdict.moves, verdict.wells
    if not game.output.every_drop or wells[: len(moves)] != right_wells(game, moves)[: len(wells)]:
        return []
    count = f"{len(wells):,} for {counted(len(moves), 'move')}"
    return [found(Pattern.LINES, f"The boards are right, but there are {count}.", moves)]


def _explanations(verdict: Verdict, budget: Budget, right: Sequence[Move]) -> list[Explanation]:
    game, moves, wells = verdict.game, verdict.moves, verdict.wells
    if not any(wells):
        return []  # An empty well has too many causes to name one.
    earlier = [Observation(right, right_wells(game, right))] if right else []
    explanations = explain(game, [Observation(moves, wells), *earlier], budget)
    stops_early = verdict.difference and game.output.every_drop and len(wells) < len(moves)
    if stops_early and not explanations:
        return explain(game, [Observation(moves[: len(wells)], wells)], budget)
    return explanations


def _from_explanations(verdict: Verdict, explanations: Sequence[Explanation]) -> list[Fault]:
    """Return one fault for each stage that every explanation blames."""
    faults = []
    for stage in Stage:
        ties = [[m for m in each.mistakes if m.pattern.stage is stage] for each in explanations]
        if ties and all(ties):
            titles = dict.fromkeys(m.title[0].lower() + m.title[1:] for tie in ties for m in tie)
            either = "or if" if len(explanations) > 1 else "and"
            claim = f"Your boards are exactly what comes out if {listed(titles, either)}."
            faults.append(Fault(Pattern.KNOWN, stage, claim, verdict.moves))
    return faults
