"""How a mark was reached, in words that the report, the feedback and Gradescope share."""

from dropwell.marking.marks import Mark
from dropwell.marking.rubric import Rubric
from dropwell.programs.standing import Standing
from game.assessment.score import Kept
from game.assessment.stage import Stage


def points(value: float, digits: int = 1) -> str:
    return f"{round(value, digits):g}"


def stage_line(stage: Stage, standing: Standing) -> str:
    """Return the working for a stage's points, such as "rotation: 14 of 15 checks"."""
    if not (score := standing.score.get(stage)):
        return f"{stage}: not checked, since nothing could be built"
    if score.kept is Kept.NOTHING:
        return f"{stage}: nothing, since its fault had to be mended to try the other stages"
    if score.is_hidden and score.kept is Kept.ALL:
        return (
            f"{stage}: {score.right} of {score.checks} checks, since another fault hides the rest"
        )
    why = {
        Kept.ALL: "",
        Kept.WITH_A_FINDING: ", times 2/3 for its finding",
        Kept.WITH_MOST_FILES_SPOILT: ", times 1/3 since its fault spoils most files",
    }[score.kept]
    return f"{stage}: {score.right} of {score.counted} checks{why}"


def why_cases_differ(standing: Standing, mark: Mark) -> str:
    """Return a sentence that explains a mark which stands beside failed test cases."""
    if standing.passes_every_case or not mark.total:
        return ""
    return (
        "A test case fails if one character of the output is wrong, so one small fault can fail "
        "them all. The mark counts the checks that pass, and charges each fault once."
    )


def working_text(rubric: Rubric, standing: Standing, mark: Mark) -> str:
    lines = [
        f"{points(mark.by_stage[stage]):>5} of {points(weight):4} {stage_line(stage, standing)}"
        for stage, weight in rubric.weights.items()
    ]
    lines += [f"{change.points:+5g}{'':9}{change.reason}" for change in mark.changes]
    return "\n".join(filter(None, [*lines, why_cases_differ(standing, mark)]))
