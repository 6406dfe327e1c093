"""How far a program has come in the order of work."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from itertools import takewhile

from game.assessment.findings import Finding, Status
from game.assessment.stage import Stage
from game.assessment.steps import WorkStep, step_for
from game.engine.rules import Game
from game.wording import listed


class Progress(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_WRITTEN = "not written yet"
    NOT_REACHED = "not reached"


def due_now(findings: Sequence[Finding]) -> list[Finding]:
    """Letter case, debugging lines and the like wait until nothing else is left."""
    return [finding for finding in findings if not finding.can_wait] or list(findings)


def progress_of(
    stages: Mapping[Stage, Status], findings: Sequence[Finding]
) -> dict[Stage, Progress]:
    progress = {}
    for stage, status in stages.items():
        if due := [finding for finding in due_now(findings) if finding.due_at is stage]:
            is_unwritten = all(finding.not_written for finding in due)
            progress[stage] = Progress.NOT_WRITTEN if is_unwritten else Progress.FAILED
        else:
            is_hidden = any(stage in finding.hides for finding in findings)
            is_tried = status is not Status.NOT_REACHED and not is_hidden
            progress[stage] = Progress.PASSED if is_tried else Progress.NOT_REACHED
    return progress


def what_works(now: Mapping[Stage, Progress], passed_before: Collection[str] = ()) -> str:
    """A sentence such as: Falling passes now."""
    passed = [stage for stage in now if now[stage] is Progress.PASSED]
    if len(passed) == len(now):
        return "Every stage passes."
    broken = [stage for stage in now if stage in passed_before and now[stage] is Progress.FAILED]
    if broken and Stage.BUILDING not in broken:
        return f"{listed(broken).capitalize()} passed before this change."
    new = [stage for stage in passed if passed_before and stage not in passed_before]
    if told := [stage for stage in new or passed if stage is not Stage.BUILDING]:
        verb = "pass" if told[1:] else "passes"
        return f"{listed(told).capitalize()} {verb}{' now' if new else ''}."
    return "It builds." if passed else ""


def what_is_next(findings: Sequence[Finding]) -> str:
    if not findings:
        return ""
    if step := findings[0].to_write:
        return f"Next: {step.title.lower()}."
    return f"Next: fix {findings[0].stage}."


def finished_step(game: Game, now: Mapping[Stage, Progress]) -> WorkStep | None:
    """Return the last step that is done, with all before it."""
    passed = list(takewhile(lambda stage: now[stage] is Progress.PASSED, now))
    return step_for(game, passed[-1]) if passed[1:] else None
