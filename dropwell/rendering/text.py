"""Verdicts and grades as text."""

from collections.abc import Iterator
from itertools import zip_longest
from textwrap import fill, indent

from dropwell.programs.grader import Grade
from game.assessment.faults import Drawn
from game.assessment.findings import Finding, Fix
from game.assessment.known.catalogue import Mistake
from game.assessment.known.examples import smallest_example
from game.assessment.known.matcher import Explanation, first_difference
from game.assessment.patterns import Pattern
from game.assessment.progress import StepCount
from game.assessment.review import Review
from game.checking.pairs import Pair
from game.checking.verdict import Verdict
from game.engine.rules import Game, rotation_name
from game.engine.shapes import Shape
from game.engine.well import EMPTY_WELL, row_pictures, stack_height
from game.wording import counted, first_few, listed, printable, visible

_WIDTH = 88
_EXAMPLES_OF_A_FAULT = 3
_INPUT_LINES = 16
_LINES_LISTED = 20
NOT_CONFINED = "It was not confined: it ran with your rights."


def review_text(review: Review) -> str:
    verdict = review.verdict
    return _paragraphs(
        verdict.headline,
        *_comparison(verdict),
        *_diagnosis(review),
        *_other_lines(verdict),
        *(_wrapped(note, "") for note in verdict.notes),
    )


def grade_text(grade: Grade, every_finding: bool = False) -> str:
    """Give the count of each step, and then the first finding, or else every finding in full."""
    parts = ["\n".join(_step_line(count, count.step is grade.next_step) for count in grade.steps)]
    if every_finding:
        parts += [finding_text(grade.game, each, grade.fix_of(each)) for each in grade.findings]
    elif grade.findings:
        first, *later = grade.findings
        title = "Next" if first.is_idle else "Fix this first"
        parts.append(finding_text(grade.game, first, grade.fix_of(first), title))
        if later:
            claims = (_wrapped(printable(f"- {each.claim}"), "  ", "    ") for each in later)
            parts.append("\n".join(["For later:", *claims]))
    parts += map(_safe, grade.notes)
    built = f" Built with {printable(grade.compiler)}." if grade.compiler else ""
    confined = "It ran in a sandbox." if grade.is_confined else NOT_CONFINED
    return _paragraphs(
        *parts, f"Passed {grade.passed} of {len(grade.failures)} cases.{built} {confined}"
    )


def _step_line(count: StepCount, is_next: bool) -> str:
    """Write a step's line, as `selfcheck` does."""
    word = "done" if count.is_done else "next" if is_next else ""
    return f"{count.step.heading:20} {count.right:3} of {count.cases:<3} {word}".rstrip()


def finding_text(game: Game, finding: Finding, fix: Fix | None = None, title: str = "") -> str:
    """Write a finding for a terminal: what is wrong, a hint, and an input that shows it."""
    said = [fix.sentence] if fix else []
    said += filter(None, [*finding.details, finding.what_it_hides, f"Hint: {finding.hint}"])
    headline = _wrapped(printable(f"{title or finding.stage.title()}: {finding.summary}"), "", "  ")
    parts = ["\n".join([headline, *(_wrapped(printable(line)) for line in said)])]
    if finding.drawn:
        parts.append(_drawn(game, finding.drawn[0]))
    if finding.wells and finding.moves:
        lines = [printable(move.text.expandtabs()) for move in finding.moves]
        if len(lines) > _INPUT_LINES:
            lines = [*lines[:_INPUT_LINES], f"... {len(lines):,} lines in all; --json has them"]
        lead = "Try it on this input" if finding.is_idle else "The smallest input that shows it"
        parts.append(f"  {lead}:\n" + indent("\n".join(lines), "    "))
        last = finding.wells.pairs[-1]
        if last.theirs not in (None, last.right) and not finding.drawn:
            parts.append(_side_by_side(game, last))
    elif finding.wells:
        parts.append("  The input is an empty file.")
    explanations = () if finding.is_idle else finding.explanations
    for index, explanation in enumerate(explanations):
        lead = "Another likely mistake" if index else "Likely mistake"
        parts += [f"{lead}: {_mistake(mistake)}" for mistake in explanation.mistakes]
    return "\n\n".join(parts)


def _drawn(game: Game, drawn: Drawn) -> str:
    def rows(shape: Shape | None) -> list[str]:
        if not shape:
            return ["(nothing)"]
        columns = range(shape.width)
        return [
            "".join("#" if (x, y) in shape.squares else "." for x in columns)
            for y in range(shape.height)
        ]

    pairs = [*zip_longest(rows(drawn.right), rows(drawn.theirs), fillvalue="")]
    title = f"{drawn.piece}, {rotation_name(game, drawn.rotation)}", "Yours"
    return "\n".join(f"  {right:16}{theirs}".rstrip() for right, theirs in [title, *pairs[::-1]])


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(parts) + "\n"


def _safe(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().splitlines()))


def _wrapped(text: str, margin: str = "  ", hanging: str | None = None) -> str:
    return fill(text, _WIDTH, initial_indent=margin, subsequent_indent=hanging or margin)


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
            places = listed(first_few([str(fault.line) for fault in others], _LINES_LISTED))
            lines.append(_wrapped(f"and {counted(len(others), 'more line')}: {places}"))
        yield "\n".join(lines)


def _other_lines(verdict: Verdict) -> Iterator[str]:
    if others := verdict.other_lines:
        lines = [f"  line {n}: {printable(text[:_WIDTH])}" for n, text in others[:_LINES_LISTED]]
        if len(others) > _LINES_LISTED:
            lines.append(f"  and {counted(len(others) - _LINES_LISTED, 'more line')}")
        yield "\n".join([_wrapped(verdict.on_other_lines, ""), *lines])


def _side_by_side(game: Game, difference: Pair) -> str:
    grid = game.grid
    expected = difference.right
    actual = difference.theirs or EMPTY_WELL
    right, theirs = (row_pictures(grid, well, "#", ".") for well in (expected, actual))
    marks = {"#.": "-", ".#": "+"}
    gap = max(grid.width, len("Expected")) + 4
    lines = [f"  {'Expected':{gap}}Yours (+ extra, - missing)"]
    top = max(0, grid.height - 1 - stack_height(grid, expected | actual))
    for wanted, found in zip(right[top:], theirs[top:], strict=True):
        marked = "".join(marks.get(a + b, b) for a, b in zip(wanted, found, strict=True))
        lines.append(f"  {wanted:{gap}}{marked}")
    return "\n".join(lines)


def _diagnosis(review: Review) -> Iterator[str]:
    """Yield the paragraphs that say why an output is wrong, or how to find out."""
    verdict = review.verdict
    seen = [each for each in review.findings if each.pattern not in (Pattern.FORMAT, Pattern.KNOWN)]
    yield from (finding_text(verdict.game, finding) for finding in seen)
    if len(review.explanations) > 1:
        yield f"{len(review.explanations)} explanations give exactly your boards."
    for explanation in review.explanations:
        yield from _explanation(verdict, explanation)
    if review.cut_short:
        yield "The search for mistakes was cut short. A shorter moves file lets it finish."
    if verdict.difference and not (review.explanations or seen):
        evidence = map(_wrapped, verdict.evidence)
        yield "\n".join(["This output alone does not show the cause.", *evidence])
        yield "`dropwell grade` on your program tries each stage by itself, and can say more."
        if not verdict.first_wrong_drop and len(verdict.moves) > 1:
            half = len(verdict.moves) // 2
            yield _wrapped(
                f"To find the first wrong drop, check a file of just the first {half:,} of the "
                "moves, and keep halving. The Check page makes these files for you.",
                "",
            )


def _explanation(verdict: Verdict, explanation: Explanation) -> Iterator[str]:
    for index, (mistake, form) in enumerate(explanation.parts):
        lead = "Together with" if index else "Likely mistake"
        lines = [f"{lead}: {_mistake(mistake)}", _wrapped(mistake.pattern.hint_for(verdict.game))]
        if moves := smallest_example(verdict.game, form):
            lines.append("  A smallest file that shows it:")
            lines += [f"    {printable(move.text)}" for move in moves]
        yield "\n".join(lines)
    if first := first_difference(verdict.game, verdict.moves, explanation):
        move = printable(verdict.moves[first.drop - 1].text.strip())
        yield f"  It first goes wrong at drop {first.drop}, `{move}`."
    if explanation.at_edge:
        yield _wrapped(f"This assumes that {explanation.at_edge.value}.")


def _mistake(mistake: Mistake) -> str:
    return f"{mistake.title} ({mistake.id})\n{_wrapped(mistake.meaning)}"
