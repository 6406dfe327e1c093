"""Giving a known mistake's name to findings, when it agrees with everything that was seen."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, product

from game.diagnosis.behaviour import EdgeReachedError, would_print
from game.diagnosis.explaining import Explanation, Suspect, suspects_in
from game.diagnosis.findings import Finding
from game.diagnosis.patterns import Pattern, Stage
from game.engine.rules import Game, Move
from game.engine.well import Well
from game.replay.playback import right_wells

OF_PIECES = (Stage.SHAPE, Stage.ROTATION, Stage.POSITION)

Suspects = tuple[Suspect, ...]
Observation = tuple[Sequence[Move], Sequence[Well]]
"""Moves, and the wells that the program printed for them."""


def name_findings(
    game: Game,
    findings: Sequence[Finding],
    evidence: Mapping[Stage, Sequence[Observation]],
    record: Collection[Observation],
) -> list[Finding]:
    """`evidence` has what tried each stage on its own, and `record` everything that was seen."""
    groups = {_group(finding.stage) for finding in findings if finding.stage is not Stage.PRINTING}
    fitting = {group: _fitting(game, group, evidence.get(group, ())) for group in sorted(groups)}
    is_picture_true = all(
        f.pattern is Pattern.FORMAT for f in findings if f.stage is Stage.PRINTING
    )
    if fitting and all(fitting.values()) and is_picture_true:
        # Every fault has a name, so together they must account for every well.
        together = _together(game, fitting.values(), record)
        for group in fitting:
            if not together:  # a second mistake may show only beside those of other stages
                pairs = _fitting(game, group, evidence.get(group, ()), only_pairs=True)
                together = _together(game, {**fitting, group: pairs}.values(), record)
        fitting = {
            group: [choice[index] for choice in together] for index, group in enumerate(fitting)
        }

    named = []
    for finding in findings:
        choices = fitting.get(_group(finding.stage), [])
        stages = {each.stage for each in findings}
        names = (
            tuple(s.mistake.id for s in suspects if _belongs(s, finding.stage, stages))
            for suspects in choices
        )
        named.append(finding._replace(names=tuple(filter(None, dict.fromkeys(names)))))
    return named


def _together(
    game: Game, choices: Iterable[Sequence[Suspects]], record: Collection[Observation]
) -> list[tuple[Suspects, ...]]:
    return [
        choice
        for choice in product(*choices)
        if _agrees(game, [suspect for suspects in choice for suspect in suspects], record)
    ]


def _group(stage: Stage) -> Stage:
    """A piece alone shows its shape, rotation and position at once."""
    return Stage.SHAPE if stage in OF_PIECES else stage


def _belongs(suspect: Suspect, stage: Stage, failed: Collection[Stage]) -> bool:
    """A flipped T is just another rotation of it, so a name can be seen at another stage."""
    return suspect.mistake.stage is stage or suspect.mistake.stage not in failed


def _fitting(
    game: Game, group: Stage, evidence: Sequence[Observation], only_pairs: bool = False
) -> list[Suspects]:
    suspects = [each for each in suspects_in(game) if _group(each.mistake.stage) is group]
    pairs = [(a, b) for a, b in combinations(suspects, 2) if not a.form.keys() & b.form.keys()]
    for candidates in ([(suspect,) for suspect in suspects], pairs)[only_pairs:]:
        if fitting := [each for each in candidates if _agrees(game, each, evidence)]:
            return list(fitting)
    return []


def _agrees(game: Game, suspects: Iterable[Suspect], observations: Iterable[Observation]) -> bool:
    """At an edge programs differ, so nothing there counts. One wrong well must be accounted for."""
    behaviour, has_bitten = Explanation(tuple(suspects)).behaviour, False
    for moves, wells in observations:
        with suppress(EdgeReachedError):
            if not would_print(game, moves, behaviour, wells):
                return False
            has_bitten = has_bitten or list(wells) != right_wells(game, moves)
    return has_bitten
