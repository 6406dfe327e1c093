"""Verdicts and grades as JSON. docs/interface.md lists the keys."""

from typing import Any

from dropwell.cli.text_reports import grade_text, result_text
from dropwell.programs.grading import Grade
from game.diagnosis.review import Review


def review_json(review: Review) -> dict[str, Any]:
    verdict = review.verdict
    return {
        "matches": verdict.matches,
        "first_wrong_drop": verdict.first_wrong_drop,
        "mistakes": review.mistake_ids,
        "explanations": [finding.explanation.ids for finding in review.findings],
        "format_faults": [fault._asdict() for fault in verdict.faults],
        "cut_short": review.cut_short,
    }


def grade_json(grade: Grade) -> dict[str, Any]:
    return {
        "passed": grade.passed,
        "total": len(grade.results),
        "mistakes": [mistake.id for mistake in grade.mistakes],
        "smallest_failing_input": grade.smallest_failure and grade.smallest_failure.case.text,
        "failures": {
            result.case.name: result.failure for result in grade.results if result.failure
        },
        "notes": grade.notes,
    }


def gradescope_json(grade: Grade) -> dict[str, Any]:
    tests = [
        {
            "name": result.case.name,
            "score": 0 if result.failure else 1,
            "max_score": 1,
            "status": "failed" if result.failure else "passed",
            "output": result_text(result),
        }
        for result in grade.results
    ]
    return {"output": grade_text(grade), "output_format": "text", "tests": tests}
