"""Verdicts and grades as JSON. docs/interface.md lists the keys."""

from typing import Any

from dropwell.programs.grader import Grade
from game.assessment.findings import Finding, Fix
from game.assessment.review import Review
from game.assessment.stage import Stage


def review_json(review: Review) -> dict[str, Any]:
    verdict = review.verdict
    return {
        "matches": verdict.matches,
        "boards_match": verdict.boards_are_right,
        "first_wrong_drop": verdict.first_wrong_drop,
        "findings": list(map(_finding_json, review.findings)),
        "mistakes": review.mistake_ids,
        "explanations": [each.ids for each in review.explanations],
        "format_faults": [
            {"kind": kind, "line": line, "expected": expected, "actual": actual}
            for _, kind, line, expected, actual, _ in verdict.faults
        ],
        "cut_short": review.cut_short,
        "notes": [*verdict.notes, *([verdict.on_other_lines] if verdict.other_lines else [])],
        "other_lines": [{"line": line, "text": text} for line, text in verdict.other_lines],
    }


def grade_json(grade: Grade) -> dict[str, Any]:
    unbuilt = [each for each in grade.findings if each.stage is Stage.BUILDING]
    failing = [each for each in grade.findings if each.wells and grade.passed < len(grade.failures)]
    return {
        "passed": grade.passed,
        "total": len(grade.failures),
        "steps": [
            {"name": count.step, "right": count.right, "cases": count.cases}
            for count in grade.steps
        ],
        "next_step": grade.next_step,
        "stages": grade.stages,
        "findings": [_finding_json(each, grade.fix_of(each)) for each in grade.findings],
        "mistakes": grade.mistake_ids,
        "smallest_failing_input": min((each.input for each in failing), key=len, default=None),
        "failures": {name: cause for name, cause in grade.failures.items() if cause},
        "notes": [*grade.notes, *("\n".join([each.summary, *each.details]) for each in unbuilt)],
        "compiler": grade.compiler or None,
        "confined": grade.is_confined,
    }


def _finding_json(finding: Finding, fix: Fix | None = None) -> dict[str, Any]:
    return {
        "stage": finding.stage,
        "symptom": finding.symptom,
        "summary": finding.summary,
        "details": finding.details,
        "hint": finding.hint,
        "not_written": finding.is_idle,
        "pieces": finding.pieces,
        "rotations": finding.rotations,
        "hides": finding.hides,
        "input": finding.input,
        "line": finding.line,
        "fix_lines": fix.lines if fix else (),
    }
