"""Gradescope's results.json. Run as a script, it is the autograder."""

import json
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dropwell.marking.marks import flags_of, mark_of
from dropwell.marking.rubric import Rubric, read_rubric
from dropwell.marking.working import lost_lines, stage_line, why_cases_differ
from dropwell.programs.archives import entries_at, read_contents
from dropwell.programs.compiler import Compiler, find_compiler
from dropwell.programs.grader import Grade, Settings
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sandbox.errors import MachineError, NoSandboxError
from dropwell.programs.sources import Source, UnmarkableError
from dropwell.programs.submission import choose_source
from dropwell.rendering.text import finding_text
from dropwell.source.grading import grade_program
from dropwell.writing import write_whole
from game.assessment.order import Stage, scored_as, stages_of
from game.builtin import game_named
from game.errors import InputError

_SPARE_USERS = range(20_000, 60_000)
_MOST_LINES = 40


def results_of(grade: Grade, rubric: Rubric) -> dict[str, Any]:
    """One test for each stage, and one for each thing that is taken from their points.

    A finding shows its one input. The checks' inputs are secret until the marks are published.
    """
    assert grade.standing
    has_wrong_name = bool(grade.source and grade.source.is_misnamed_for(grade.game))
    standing, mark = grade.standing, mark_of(rubric, grade.standing, has_wrong_name)
    building = _findings_of(grade, Stage.BUILDING)
    notes = [*building, *grade.notes, *flags_of(standing, mark), why_cases_differ(standing, mark)]
    notes += [f"Had it built, the mark would be {mark.if_built:g}."] if mark.if_built else []
    is_void = mark.if_built is not None and not mark.total
    tests = []
    for stage, weight in rubric.weights.items():
        score = standing.score.get(stage)
        said = [stage_line(stage, score), *_findings_of(grade, stage)]
        said[:0] = ["This earns nothing, since the program does not build."] * is_void
        is_passed = score and not score.lost and not is_void
        tests.append(
            _test(stage, 0 if is_void else mark.by_stage[stage], weight, bool(is_passed), said)
        )
    for reason, points in () if is_void else mark.changes:
        tests.append(_test(reason, points, 0, False, []))
    if lost := [line for score in standing.score.values() for line in lost_lines(score)]:
        secret = {"output": "\n".join(lost), "visibility": "after_published"}
        tests.append(_test("Every check that was lost", 0, 0, False, []) | secret)
        # Gradescope hides the total for as long as it hides a test.
        notes.insert(0, f"Mark: {mark.total:g} out of 100")
    return {**refusal(_short(filter(None, notes))), "score": mark.total, "tests": tests}


def _test(
    name: str, points: float, most: float, is_passed: bool, said: list[str]
) -> dict[str, Any]:
    return {
        "name": name,
        "score": round(points, 2),
        "max_score": round(most, 2),
        "status": "passed" if is_passed else "failed",
        "output": _short(said),
    }


def refusal(cause: str) -> dict[str, Any]:
    return {"score": 0, "output": cause, "output_format": "text", "tests": []}


def autograde(root: Path) -> None:
    """What `run_autograder` does, in Gradescope's folders under `root`."""
    path = root / "results" / "results.json"
    chosen = json.loads((root / "source" / "settings.json").read_bytes())
    game = game_named(chosen["game"])
    try:
        source, flags = choose_source(read_contents(entries_at(root / "submission")), [game])
        settings = Settings(game, chosen["seed"], is_marked=True, finds_lines=chosen["lines"])
        grade = _graded(
            settings, source, find_compiler((root / "source/compiler").read_text().strip())
        )
        results = results_of(grade.noting(flags), read_rubric(chosen["rubric"], game))
    except (MachineError, UnmarkableError) as error:
        # With no results, Gradescope tells of its own failure, and gives no zero.
        raise SystemExit(f"This program could not be marked: {error}") from None
    except InputError as error:
        results = refusal(str(error))
    write_whole(path, json.dumps(results, indent=2).encode())


def _graded(settings: Settings, source: Source, compiler: Compiler) -> Grade:
    """Gradescope's container forbids the sandbox, so there the program runs as another user."""
    with suppress(NoSandboxError):
        return grade_program(settings, source, compiler)
    settings = settings._replace(confinement=Confinement.NONE)
    with suppress(MachineError):
        return grade_program(settings._replace(user=_spare_user()), source, compiler)
    return grade_program(settings._replace(user=_spare_user()), source, compiler)


def _spare_user() -> int:
    """A new id for each run: the limit on processes is shared by all that have one on a host."""
    return secrets.choice(_SPARE_USERS) if os.geteuid() == 0 else 0


def _findings_of(grade: Grade, stage: Stage) -> list[str]:
    """Those of a stage that the game lacks are told with the one that it costs."""
    return [
        finding_text(grade.game, finding, comparison)
        for finding, comparison in zip(grade.findings, grade.comparisons, strict=True)
        if scored_as(finding.stage, stages_of(grade.game)) is stage
    ]


def _short(paragraphs: Iterable[str]) -> str:
    lines = "\n\n".join(paragraphs).splitlines()
    return "\n".join(lines[:_MOST_LINES] + ["..."] * (len(lines) > _MOST_LINES))


if __name__ == "__main__":
    autograde(Path.cwd().parent)
