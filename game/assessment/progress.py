"""What has changed between two versions of a program."""

from collections.abc import Mapping

from game.assessment.findings import Status
from game.assessment.order import PIECE_STAGES, Stage
from game.wording import listed

StageResults = Mapping[Stage, Status]


def what_changed(before: StageResults, now: StageResults) -> str:
    """A sentence such as: Shapes are right now; next is clearing."""
    failing = [stage for stage in now if now[stage] is Status.FAILED]
    fixed = [s for s in now if (before.get(s), now[s]) == (Status.FAILED, Status.PASSED)]
    broken = [stage for stage in failing if before.get(stage) is Status.PASSED]
    said = [f"{_are(fixed)} right now"] if fixed else []
    said += [f"{_are(broken)} wrong now, after passing before"] if broken else []
    if not failing:
        said.append("every stage passes" if fixed else "no change: every stage passes")
    elif not said and before.get(failing[0]) is Status.FAILED:
        said.append(f"{_are(failing[:1])} still wrong")
    else:
        said.append(f"next is {failing[0]}")
    sentence = "; ".join(said)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _are(stages: list[Stage]) -> str:
    names = [f"{stage}s" if stage in PIECE_STAGES else stage for stage in stages]
    return f"{listed(names)} {'are' if stages[1:] or stages[0] in PIECE_STAGES else 'is'}"
