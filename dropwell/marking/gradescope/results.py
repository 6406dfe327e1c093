"""Gradescope's results.json. Run as a script, it is the autograder."""

import json
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dropwell.marking.doubts import doubts_about
from dropwell.marking.marks import flags_of, mark_of
from dropwell.marking.rubric import Rubric, read_rubric
from dropwell.marking.working import stage_line, why_cases_differ
from dropwell.programs.archives import entries_at, read_contents
from dropwell.programs.compiler import Compiler, find_compiler
from dropwell.programs.grader import Grade
from dropwell.programs.program import Settings
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sandbox.errors import MachineError, NoSandboxError
from dropwell.programs.sources import Source, UnmarkableError
from dropwell.programs.submission import choose_source
from dropwell.rendering.text import finding_text
from dropwell.source.grading import grade_program
from dropwell.writing import write_whole
from game.assessment.cases import cases_of
from game.assessment.stage import Stage
from game.builtin import game_named
from game.errors import InputError
from game.wording import first_few

_SPARE_USERS = range(20_000, 60_000)
_MOST_LINES, _MOST_MOVES = 40, 30


def results_of(grade: Grade, rubric: Rubric, seed: int) -> dict[str, Any]:
    """Return Gradescope's results: a test for each stage, and one for each deduction.

    A finding shows its one input. The cases are secret until the marks are published, and so is a
    mark that waits. Gradescope takes no results without a score, so a mark that waits is given as
    its proposal.
    """
    has_wrong_name = bool(grade.source and grade.source.is_misnamed_for(grade.game))
    standing, mark = grade.standing, mark_of(rubric, grade.standing, has_wrong_name)
    building = _findings_of(grade, Stage.BUILDING)
    notes = [*building, *grade.notes, *flags_of(standing, mark), why_cases_differ(standing, mark)]
    if mark.if_built:
        notes.append(f"Had it built, the mark would be {mark.if_built:g}.")
    is_void = mark.if_built is not None and not mark.total
    tests = []
    for stage, weight in rubric.weights.items():
        said = [stage_line(stage, standing), *_findings_of(grade, stage)]
        if is_void:
            said.insert(0, "This earns nothing, since the program does not build.")
        earned = 0 if is_void else mark.by_stage[stage]
        is_passed = not is_void and stage in standing.score and standing.score[stage].share == 1
        tests.append(_test(stage, earned, weight, is_passed, said))
    if not is_void:
        tests += [_test(each.reason, each.points, 0, False, []) for each in mark.changes]
    failed = [case for case in cases_of(grade.game, seed) if grade.failures[case.name]]
    if failed and standing.builds:
        inputs = (
            f"{case.name}. Input: {' / '.join(first_few(case.text.splitlines(), _MOST_MOVES))}"
            for case in failed
        )
        secret = {"output": "\n".join(inputs), "visibility": "after_published"}
        tests.append(_test("The cases that failed", 0, 0, False, []) | secret)
        # Gradescope hides the total for as long as it hides a test.
        notes.insert(0, f"Mark: {mark.total:g} out of 100")
    if doubts := list(doubts_about(rubric, standing)):
        findings = [finding_text(grade.game, each, grade.fix_of(each)) for each in grade.findings]
        notes = ["This mark waits for your lecturer.", *findings]
        tests.insert(0, _test("This mark is only a proposal", 0, 0, False, doubts))
        tests = [test | {"visibility": "after_published"} for test in tests]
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
    """Grade the submission in Gradescope's folders under `root`, and write the results there."""
    path = root / "results" / "results.json"
    chosen = json.loads((root / "source" / "settings.json").read_bytes())
    game = game_named(chosen["game"])
    try:
        source, flags = choose_source(read_contents(entries_at(root / "submission")), [game])
        settings = Settings(game, chosen["seed"], is_marked=True, finds_lines=chosen["lines"])
        grade = _graded(
            settings, source, find_compiler((root / "source/compiler").read_text().strip())
        )
        results = results_of(
            grade.noting(flags), read_rubric(chosen["rubric"], game), chosen["seed"]
        )
    except (MachineError, UnmarkableError) as error:
        # With no results, Gradescope tells of its own failure, and gives no zero.
        raise SystemExit(f"This program could not be marked: {error}") from None
    except InputError as error:
        results = refusal(str(error))
    write_whole(path, json.dumps(results, indent=2).encode())


def _graded(settings: Settings, source: Source, compiler: Compiler) -> Grade:
    """Grade a program in the sandbox, or as a spare user where Gradescope forbids the sandbox."""
    with suppress(NoSandboxError):
        return grade_program(settings, source, compiler)
    settings = settings._replace(confinement=Confinement.NONE)
    with suppress(MachineError):
        return grade_program(settings._replace(user=_spare_user()), source, compiler)
    return grade_program(settings._replace(user=_spare_user()), source, compiler)


def _spare_user() -> int:
    """Return a user id for one run, or 0 if this process cannot change user.

    Each run gets a new id, since all processes with one id on a host share their limit.
    """
    return secrets.choice(_SPARE_USERS) if os.geteuid() == 0 else 0


def _findings_of(grade: Grade, stage: Stage) -> list[str]:
    findings = (each for each in grade.findings if each.stage is stage)
    return [finding_text(grade.game, each, grade.fix_of(each)) for each in findings]


def _short(paragraphs: Iterable[str]) -> str:
    lines = "\n\n".join(paragraphs).splitlines()
    return "\n".join([*lines[:_MOST_LINES], "..."] if len(lines) > _MOST_LINES else lines)


if __name__ == "__main__":
    autograde(Path.cwd().parent)
