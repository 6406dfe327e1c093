"""Giving faults the names of the known mistakes that agree with all that was seen."""

from collections.abc import Iterable, Sequence

from game.assessment.faults import Fault
from game.assessment.known.budget import Budget
from game.assessment.known.matcher import Explanation, explain
from game.assessment.patterns import Pattern
from game.assessment.stage import PIECE_STAGES, Stage
from game.observing.observer import Observation, Observer
from game.replay.playback import right_wells

_DROPS_SEARCHED = 400_000  # These take about a second.


def known_mistakes_behind(
    observer: Observer,
    faults: Sequence[Fault],
    seen: Iterable[tuple[Stage, Sequence[Observation]]],
) -> list[list[Explanation]]:
    """Return the known mistakes that explain each fault. `seen` has what each check saw."""
    evidence: dict[tuple[Stage, ...], dict[object, Observation]] = {}
    for stage, observations in seen:
        group = evidence.setdefault(PIECE_STAGES if stage in PIECE_STAGES else (stage,), {})
        group |= {tuple(each.moves): each for each in observations}
    game = observer.game
    budget = Budget(_DROPS_SEARCHED)
    failed = {f.stage for f in faults}
    # A mistake that would spoil a run that came out right is not the program's.
    right = [run for run in observer.record() if run.wells == right_wells(game, run.moves)]
    groups = [stages for stages in evidence if failed & set(stages) - {Stage.PRINTING}]
    by_group = {
        each: explain(game, [*evidence[each].values(), *right], budget, each) for each in groups
    }
    if groups and all(by_group.values()) and not observer.distortion.claim:
        # Every fault has a name, so together they must give every well that was printed.
        every_stage = [stage for stages in groups for stage in stages]
        together = explain(game, observer.record(), budget, every_stage, most=len(groups) + 1)
        by_group = dict.fromkeys(groups, together)

    def share_of(fault: Fault) -> list[Explanation]:
        group = next((stages for stages in groups if fault.stage in stages), ())
        # A flipped T is just another rotation of it, so a mistake can show at a nearby stage.
        own = set(group) - failed | {fault.stage}

        def fits(pattern: Pattern) -> bool:
            """Return whether a known mistake with this pattern could be the fault.

            A line that is played once it is spelt otherwise is not lost for being the last.
            """
            is_belied = (fault.pattern, pattern) == (Pattern.SPELLING, Pattern.LINES)
            return pattern.stage in own and not is_belied

        shares = (
            Explanation(tuple(part for part in each.parts if fits(part[0].pattern)))
            for each in by_group.get(group, ())
        )
        return list({share.ids: share for share in shares if share.ids}.values())

    return list(map(share_of, faults))
