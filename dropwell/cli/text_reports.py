"""Verdicts and grades as text."""

from collections.abc import Iterator
from textwrap import fill, indent

from dropwell.programs.grading import Grade, Result
from game.checking.verdict import Difference, Verdict
from game.diagnosis.mistakes import Mistake
from game.diagnosis.review import Finding, Review
from game.engine.rules import Game
from game.engine.well import row_pictures
from game.wording import counted, listed, printable, visible

_WIDTH = 88
_EXAMPLES_OF_A_FAULT = 3
_ERROR_LINES = 10


def review_text(review: Review) -> str:
    verdict = review.verdict
    return _paragraphs(verdict.headline, *_comparison(verdict), *_diagnosis(review))


def grade_text(grade: Grade) -> str:
    parts = [*map(_safe, grade.notes), f"Passed {grade.passed} of {len(grade.results)} cases."]
    if grade.mistakes:
        parts += [f"Likely mistake: {_mistake(mistake)}" for mistake in grade.mistakes]
    elif any(result.verdict and result.verdict.difference for result in grade.results):
        parts.append("No known mistake gives these boards.")
    if grade.smallest_failure:
        how = "Shrinking was cut short at" if grade.cut_short else "The smallest failing input is"
        parts += _failure(grade.smallest_failure, f"{how}:")
    return _paragraphs(*parts)


def result_text(result: Result) -> str:
    return _paragraphs(*_failure(result)) if result.failure else "Passed."


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(parts) + "\n"


def _safe(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().splitlines()))


def _wrapped(text: str, margin: str = "  ") -> str:
    return fill(text, _WIDTH, initial_indent=margin, subsequent_indent=margin)


def _failure(result: Result, title: str = "The input:") -> Iterator[str]:
    yield f"{title}\n{indent(result.case.text.rstrip(), '    ')}"
    yield result.failure
    if result.verdict:
        yield from _comparison(result.verdict)
    if lines := result.errors.splitlines():
        last = "\n".join(line[: 2 * _WIDTH] for line in lines[-_ERROR_LINES:])
        yield f"Its standard error ends:\n{indent(_safe(last), '    ')}"


def _comparison(verdict: Verdict) -> Iterator[str]:
    if verdict.difference:
        yield _side_by_side(verdict.game, verdict.difference)
    for kind, faults in verdict.faults_by_kind.items():
        lines = [f"Format: {kind}"]
        for fault in faults[:_EXAMPLES_OF_A_FAULT]:
            for label, text in (("expected", fault.expected), ("yours", fault.actual)):
                if text is not None:
                    lines.append(f"  line {fault.line} {label:>8}: {visible(text)}")
        if others := faults[_EXAMPLES_OF_A_FAULT:]:
            places = listed(fault.line for fault in others)
            lines.append(_wrapped(f"and {counted(len(others), 'more line')}: {places}"))
        yield "\n".join(lines)


def _side_by_side(game: Game, difference: Difference) -> str:
    grid, (_, expected, actual) = game.grid, difference
    right, theirs = (row_pictures(grid, well, "#", ".") for well in (expected, actual))
    marks = {"#.": "-", ".#": "+"}
    gap = max(grid.width, len("Expected")) + 4
    lines = [f"  {'Expected':{gap}}Yours (+ extra, - missing)"]
    for wanted, found in zip(right, theirs, strict=True):
        marked = "".join(marks.get(a + b, b) for a, b in zip(wanted, found, strict=True))
        lines.append(f"  {wanted:{gap}}{marked}")
    return "\n".join(lines)


def _diagnosis(review: Review) -> Iterator[str]:
    verdict = review.verdict
    if len(review.findings) > 1:
        yield f"{len(review.findings)} explanations give exactly your boards."
    for finding in review.findings:
        yield from _finding(verdict, finding)
    if review.cut_short:
        yield "The search for mistakes was cut short. A shorter moves file lets it finish."
    if verdict.difference and not review.findings:
        known = "that was tried" if review.cut_short else "or pair of them"
        evidence = map(_wrapped, verdict.evidence)
        yield "\n".join([f"No known mistake {known} gives your boards.", *evidence])
        if not verdict.first_wrong_drop and len(verdict.moves) > 1:
            half = len(verdict.moves) // 2
            yield _wrapped(
                f"To find the first wrong drop, check a file of just the first {half:,} of the "
                "moves, and keep halving. The Check page makes these files for you.",
                "",
            )


def _finding(verdict: Verdict, finding: Finding) -> Iterator[str]:
    for index, (mistake, moves) in enumerate(finding.examples):
        lines = [f"{'Together with' if index else 'Likely mistake'}: {_mistake(mistake)}"]
        if moves:
            lines.append("  A smallest file that shows it:")
            lines += [f"    {printable(move.text)}" for move in moves]
        yield "\n".join(lines)
    if finding.bite:
        move = printable(verdict.moves[finding.bite.drop - 1].text.strip())
        yield f"  It first goes wrong at drop {finding.bite.drop}, `{move}`."
    if at_edge := finding.explanation.at_edge:
        yield _wrapped(f"This assumes that {at_edge.value}.")


def _mistake(mistake: Mistake) -> str:
    advice = f"{_wrapped(mistake.meaning)}\n{_wrapped(mistake.look_for)}"
    return f"{mistake.title} ({mistake.id})\n{advice}"
