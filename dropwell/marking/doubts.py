"""Why a mark is not sure. Such a mark waits for the lecturer, and reaches no gradebook."""

from collections.abc import Iterator

from dropwell.marking.marks import mark_of
from dropwell.marking.rubric import Rubric
from dropwell.programs.standing import Standing
from game.assessment.score import Kept

_LEEWAY = 10  # Checks that could not be judged may move a sure mark by this much.


def doubts_about(rubric: Rubric, standing: Standing) -> Iterator[str]:
    """Yield a sentence for each reason why a program's mark is not sure."""
    is_built_anyway = standing.has_only_warnings and rubric.warning_cost < 100
    if not (standing.builds or is_built_anyway):
        return  # The handout gives a zero, whatever the program does.
    if any(score.kept is Kept.NOTHING for score in standing.score.values()):
        yield "It was judged on a copy with one fault mended."
    if standing.has_paused:
        yield "It was judged on a copy that skips its pauses."
    if standing.was_zeroed and not standing.passes_every_case:
        yield "It was judged on a copy whose variables start at 0."
    if standing.knows_only_the_kit:
        yield "It is right on the kit's cases alone, as a table of their answers would be."
    if standing.met_the_clock:
        yield (
            "A run was stopped by the clock, with processor time to spare: the program pauses, or "
            "the machine was too busy."
        )
    if standing.erratic_on:
        yield "Its output differs between two runs on one input."

    total = mark_of(rubric, standing, has_wrong_name=False).total
    best_score = {
        stage: each._replace(right=each.right + each.hidden, hidden=0)
        for stage, each in standing.score.items()
    }
    best = mark_of(rubric, standing._replace(score=best_score), has_wrong_name=False).total
    if best - total > _LEEWAY:
        yield f"Checks that could not be judged could raise it to {best:g}."
