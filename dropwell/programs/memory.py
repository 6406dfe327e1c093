"""What sanitized builds add to a diagnosis: lines in the source, and faults that go unnoticed."""

import re
from collections.abc import Callable, Sequence

from dropwell.programs.sandbox.client import ProcessResult
from dropwell.programs.sanitizers import Report, Sanitized, report_in
from dropwell.programs.sources import Source
from game.assessment.cases import Case
from game.assessment.findings import Finding
from game.assessment.hints import Pattern
from game.assessment.order import Stage
from game.assessment.shrinking import shrink
from game.engine.rules import Game, Move
from game.formats.movefile import as_written
from game.observing.observer import Observer, Program, Symptom
from game.observing.workarounds import Feed
from game.wording import printable, quoted

_SECONDS_AHEAD = 0.15  # so that an endless loop holds nothing up
_MOST_MOVES_SHRUNK = 40
_FAR_QUICKER = 4
SHOWS_ON = "It shows on line"


class MemoryCheck:
    def __init__(
        self,
        game: Game,
        source: Source,
        seconds: float,
        patterned: Sanitized,
        zeroed: Callable[[], Sanitized],
    ) -> None:
        self._game, self._source, self._seconds = game, source, seconds
        self._patterned, self._zeroed = patterned, zeroed
        self._results: dict[str, ProcessResult | None] = {}
        self._clean: dict[str, bytes] = {}  # the outputs of inputs that set off no sanitizer

    def run_ahead(self, cases: Sequence[Case], is_marked: bool) -> "MemoryCheck":
        """Clears most of the cases that will be wanted, while the plain build's runs go on.

        A finding never rests on these runs: any case that they leave in doubt gets its own.
        """
        texts = [case.text for case in (_telling_and_first if is_marked else _telling)(cases)]
        self._clean = self._patterned.clean_outputs(texts, min(self._seconds, _SECONDS_AHEAD))
        return self

    def is_clean(self, cases: Sequence[Case], run: Program) -> bool:
        """Whether the forked, sanitized runs did just what the plain build's own runs did."""
        return all(self._agrees(case, run) for case in _telling(cases))

    def _agrees(self, case: Case, run: Program) -> bool:
        outcome = run(Feed(case.text))
        return (outcome.output, outcome.status) == (self._clean.get(case.text), 0)

    def uninitialised(self, cases: Sequence[Case], run: Program) -> Finding | None:
        """A finding, if what the program does depends on a variable that has no value."""
        for case in _telling(cases):
            if self._agrees(case, run):
                continue
            outcome = run(Feed(case.text))
            patterned = None if outcome.symptom is Symptom.HANG else self._run(case.text)
            if not patterned:
                return None
            if (patterned.output, patterned.status) != (outcome.output, outcome.status):
                if self._depends_on_memory(case.moves):
                    return self._uninitialised_finding(case)
                # Filling the memory again, for each other case, would take a second each time.
                if patterned.limit_passed == "memory" or report_in(patterned, self._game):
                    return None
        return None

    def _depends_on_memory(self, moves: Sequence[Move]) -> bool:
        """Whether two fillings of memory give two results, and one filling the same one twice."""
        text = as_written(moves)
        patterned, zeroed = self._run(text), self._zeroed().run(Feed(text), self._seconds)
        if not (patterned and zeroed) or self._seen(patterned) == self._seen(zeroed):
            return False
        # Being stopped tells nothing, unless it was for far more work than the other run needed.
        quicker, slower = sorted((patterned, zeroed), key=lambda result: result.seconds)
        is_close = quicker.seconds > self._seconds / _FAR_QUICKER
        if slower.limit_passed == "time" and (slower.met_the_clock or is_close):
            return False
        return self._seen(self._zeroed().run(Feed(text), self._seconds)) == self._seen(zeroed)

    def _uninitialised_finding(self, case: Case) -> Finding:
        start, depends = case.moves[:_MOST_MOVES_SHRUNK], self._depends_on_memory
        moves = shrink(self._game, start, depends) if depends(start) else case.moves
        claim = "Your program reads a variable that was never given a value."
        seen = "Built twice, with different things left in memory, it does different things."
        finding = Finding(Pattern.UNINITIALISED, case.stage, claim, moves, Symptom.MEMORY)
        if not (report := self._zeroed().unset_variable()):
            return finding._replace(details=(seen,))
        return finding._replace(line=report.line, details=(self._sentence(report), seen))

    def stray_input(self, observer: Observer, cases: Sequence[Case]) -> str:
        """An input whose wells are right, and on which the program leaves an array all the same.

        Where a well is wrong, a bad index is most often the effect of a fault that is charged.
        """
        if observer.distortion.hidden:
            return ""
        is_plain = not observer.workaround.misreading
        for case in _telling_and_first(cases):
            if not (is_plain and case.text in self._clean) and observer.is_right(case.moves):
                feed = observer.workaround.feed(case.text)
                result = (
                    self._run(case.text) if is_plain else self._patterned.run(feed, self._seconds)
                )
                if result and not result.limit_passed and report_in(result, self._game):
                    return case.text
        return ""

    def with_lines(self, finding: Finding) -> Finding:
        """The finding, with the line at which a sanitizer stops on its input, if one does."""
        is_placeless = finding.symptom is Symptom.HANG or finding.pattern is Pattern.FORMAT
        if is_placeless or not (report := self._report(finding.moves)):
            return finding
        shows = f"{SHOWS_ON} {report.line}, which {report.what}. The fault may be on another line."
        finding = finding._replace(line=report.line, details=(shows, *finding.details))
        if finding.pattern is Pattern.CRASH and report.pattern is not Pattern.CRASH:
            claim = re.sub(r" \([^()]*\)\.$", f": line {report.line} {report.what}.", finding.claim)
            return finding._replace(pattern=report.pattern, claim=claim)
        return finding

    def unnoticed(self, cases: Sequence[Case]) -> Finding | None:
        """A finding on a bad index in a program whose wells are right, by luck."""
        for case in _telling(cases):
            if self._report(case.moves):
                moves = shrink(
                    self._game, case.moves[:_MOST_MOVES_SHRUNK], lambda m: bool(self._report(m))
                )
                report = self._report(moves) or self._report(moves := list(case.moves))
                if not report:  # the time has run out
                    return None
                summary = (
                    f"The wells are right, but only by luck: line {report.line} {report.what}."
                )
                details = (self._sentence(report),)
                return Finding(
                    Pattern.MEMORY,
                    case.stage,
                    summary,
                    moves,
                    Symptom.MEMORY,
                    details=details,
                    line=report.line,
                )
        return None

    def _run(self, text: str) -> ProcessResult | None:
        if text not in self._results:
            self._results[text] = self._patterned.run(Feed(text), self._seconds)
        return self._results[text]

    def _report(self, moves: Sequence[Move]) -> Report | None:
        text = as_written(moves)
        result = None if text in self._clean else self._run(text)
        return report_in(result, self._game) if result and not result.limit_passed else None

    def _seen(self, result: ProcessResult | None) -> object:
        if not result or result.limit_passed:
            return result and result.limit_passed
        report = report_in(result, self._game)
        return report.line if report else result.output

    def _sentence(self, report: Report) -> str:
        return printable(f"Line {report.line} {report.what}: {quoted(self._text_of(report))}")

    def _text_of(self, report: Report) -> str:
        return "".join(self._source.lines[report.line - 1 : report.line])


def _telling(cases: Sequence[Case]) -> list[Case]:
    """A few cases that between them do everything, since a sanitized run is slow to start."""
    largest = {case.stage: case for case in cases}
    others = [case for case in cases if "top-row" in case.name or "large-turn" in case.name]
    chosen = [cases[0], *largest.values(), *others[:2]]
    # Cases of reading come last, since they use everything else.
    return sorted(
        (case for case in cases if case in chosen), key=lambda c: c.stage is Stage.READING
    )


def _telling_and_first(cases: Sequence[Case]) -> list[Case]:
    """With each stage's smallest case, which even a faulty program may get right."""
    telling, firsts = _telling(cases), {case.stage: case for case in reversed(cases)}
    return [*telling, *(case for case in firsts.values() if case not in telling)]
