"""How a mark was reached, in words that the report, the feedback and Gradescope share."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from dropwell.marking.marks import Mark
from dropwell.marking.rubric import Rubric
from dropwell.programs.standing import Standing
from game.assessment.order import Stage
from game.assessment.score import LostCheck, StageScore
from game.wording import printable

_INPUT_LINES = 8


def points(value: float) -> str:
    return f"{round(value, 1):g}"


def stage_line(stage: Stage, score: StageScore | None) -> str:
    """For example "rotation: 17 of 18 checks; L at r3 is mirrored from left to right"."""
    if not score:
        return f"{stage}: not checked, since nothing could be built"
    first = f"; {score.lost[0].reason}" if score.lost else ""
    return f"{stage}: {score.passed} of {score.checks} checks{first}"


def grouped(lost: Sequence[LostCheck]) -> list[tuple[list[str], LostCheck]]:
    """The names of the checks that were lost for the same reason on the same input."""
    groups: dict[tuple[str, str], list[LostCheck]] = {}
    for check in lost:
        groups.setdefault((check.reason, check.input), []).append(check)
    return [([check.name for check in checks], checks[0]) for checks in groups.values()]


def lost_lines(score: StageScore) -> Iterator[str]:
    for names, check in grouped(score.lost):
        lines = check.input.expandtabs().splitlines()
        shown = " / ".join(lines[:_INPUT_LINES]) + f" / ... ({len(lines):,} lines)" * (
            len(lines) > _INPUT_LINES
        )
        yield printable(
            f"Lost: {'; '.join(names)}: {check.reason}.{f' Input: {shown}' * bool(lines)}"
        )


def why_cases_differ(standing: Standing, mark: Mark) -> str:
    """A sentence for a mark that stands beside failed test cases."""
    if standing.passes_every_case or not mark.total:
        return ""
    return (
        "A test case fails if one character of the output is wrong, so one small fault can fail "
        "them all. The mark counts the checks that pass, and charges each fault once."
    )


def working_text(rubric: Rubric, standing: Standing, mark: Mark) -> str:
    lines = []
    for stage, weight in rubric.weights.items():
        score = standing.score.get(stage)
        lines.append(
            f"{points(mark.by_stage[stage]):>5} of {points(weight):4} {stage_line(stage, score)}"
        )
        lines += [indent(line, " " * 16) for line in lost_lines(score)] if score else []
    lines += [f"{change.points:+5g}{'':9}{change.reason}" for change in mark.changes]
    return "\n".join(filter(None, [*lines, why_cases_differ(standing, mark)]))
