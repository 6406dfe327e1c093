"""Gradescope's results.json. Run as a script, it is the autograder."""

import json
import os
from pathlib import Path
from typing import Any

from dropwell.marking.rubric import Rubric, Standing, mark_of, read_rubric, scored_stages
from dropwell.programs.archives import entries_at, read_contents
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import Grade, Settings, grade_source
from dropwell.programs.submission import choose_source
from dropwell.rendering.text import finding_text
from dropwell.writing import write_whole
from game.builtin import game_named
from game.diagnosis.findings import Status
from game.errors import InputError
from game.scoring.stages import Stage, scored_as, stages_of

_STUDENT_USER = 61_234  # no account has it, so it owns nothing
_MOST_LINES = 40
_WITHOUT_A_FINDING = {
    Status.PASSED: "Passed.",
    Status.NOT_REACHED: "This could not be tried until another finding is fixed.",
}


def results_of(grade: Grade, rubric: Rubric) -> dict[str, Any]:
    has_wrong_name = bool(grade.source and grade.source.is_misnamed_for(grade.game))
    mark, notes = mark_of(rubric, Standing.of(grade), has_wrong_name), list(grade.notes)
    if mark.if_built is not None:
        notes.append(_text_for(grade, Stage.BUILDING))
        notes += [f"Had it built, the mark would be {mark.if_built:g}."] * bool(mark.if_built)
    earns_nothing = mark.if_built is not None and not mark.total
    stages = scored_stages(rubric, grade.stages)
    tests = [
        {
            "name": stage,
            "score": 0 if earns_nothing else mark.by_stage[stage],
            "max_score": round(weight, 1),
            "status": "passed" if stages[stage] is Status.PASSED else "failed",
            "output": _text_for(grade, stage),
        }
        for stage, weight in rubric.weights.items()
    ]
    return {"score": mark.total, "output": _short("\n\n".join(notes)), "tests": tests}


def refusal(cause: str) -> dict[str, Any]:
    return {"score": 0, "output": cause, "tests": []}


def autograde(root: Path) -> None:
    """What `run_autograder` does, in Gradescope's folders under `root`."""
    path = root / "results" / "results.json"
    write_whole(path, json.dumps(refusal("The autograder did not finish.")).encode())
    chosen = json.loads((root / "source" / "settings.json").read_bytes())
    game = game_named(chosen["game"])
    try:
        source, flags = choose_source(read_contents(entries_at(root / "submission")), [game])
        settings = Settings(game, chosen["seed"], user=_STUDENT_USER * (os.geteuid() == 0))
        grade = grade_source(settings, source, find_compiler()).noting(flags)
        results = results_of(grade, read_rubric(chosen["rubric"], game))
    except InputError as error:
        results = refusal(str(error))
    write_whole(path, json.dumps(results, indent=2).encode())


def _text_for(grade: Grade, stage: Stage) -> str:
    """A stage that the game lacks is told with the one that it costs."""
    for finding, comparison in zip(grade.findings, grade.comparisons, strict=True):
        if scored_as(finding.stage, stages_of(grade.game)) is stage:
            return _short(finding_text(grade.game, finding, comparison))
    return _WITHOUT_A_FINDING[grade.stages[stage]]


def _short(text: str) -> str:
    lines = text.splitlines()
    return "\n".join(lines[:_MOST_LINES] + ["..."] * (len(lines) > _MOST_LINES))


if __name__ == "__main__":
    autograde(Path.cwd().parent)
