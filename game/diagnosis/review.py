"""One output of a program, compared and then explained."""

from collections.abc import Sequence
from typing import NamedTuple

from game.checking.verdict import Difference, Verdict, compare
from game.diagnosis.explaining import Deadline, Explanation, diagnose, first_bite
from game.diagnosis.exposing import Exposer
from game.diagnosis.mistakes import Mistake
from game.engine.rules import Game, Move


class Finding(NamedTuple):
    explanation: Explanation
    bite: Difference | None  # the first drop that it gets wrong
    examples: list[tuple[Mistake, list[Move]]]  # the smallest file for each of its mistakes


class Review(NamedTuple):
    verdict: Verdict
    findings: Sequence[Finding] = ()  # more than one is a tie
    cut_short: bool = False

    @property
    def mistake_ids(self) -> list[str]:
        ids = (name for finding in self.findings for name in finding.explanation.ids)
        return list(dict.fromkeys(ids))


def check(game: Game, moves: Sequence[Move], output: str, deadline: Deadline) -> Review:
    """Compare, and then look for the mistakes behind any wrong board."""
    verdict = compare(game, moves, output)
    wells = verdict.wells
    if verdict.boards_are_right or not wells:
        return Review(verdict)

    explanations = diagnose(game, moves, wells, deadline)
    if not explanations and verdict.difference and game.output.every_drop and moves[len(wells) :]:
        explanations = diagnose(game, moves[: len(wells)], wells, deadline)  # it also stops early
    cut_short = deadline.cut_short
    exposer = Exposer(game)
    findings = [
        Finding(
            explanation,
            first_bite(game, moves, explanation),
            [
                (each.mistake, exposer.smallest_file(each, deadline))
                for each in explanation.suspects
            ],
        )
        for explanation in explanations
    ]
    return Review(verdict, findings, cut_short)
