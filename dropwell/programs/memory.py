"""What sanitized builds show: bad indexes with their lines, and variables with no value."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from dropwell.programs.program import Program
from dropwell.programs.sandbox.client import ProcessResult
from dropwell.programs.sanitizers import Sanitized, report_in
from game.assessment.cases import Case, cases_of
from game.assessment.explaining.evidence import BadAccess, Evidence
from game.assessment.findings import Finding
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.engine.rules import Move
from game.formats.movefile import as_written
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.observing.workarounds import Feed
from game.wording import printable, quoted

_MOST_MOVES_SHRUNK = 40
_FAR_QUICKER = 4


class MemoryEvidence(Evidence):
    def __init__(self, program: Program, patterned: Sanitized) -> None:
        self._program, self._patterned, self._game = program, patterned, program.game
        self._cases = cases_of(program.game, program.settings.seed)
        self._results: dict[Feed, ProcessResult | None] = {}

    def unset_variable(self) -> Finding | None:
        return self._unset

    def bad_access(self, moves: Sequence[Move]) -> BadAccess | None:
        return self._access_on(Feed(as_written(moves)))

    def stray_access(self, observer: Observer) -> Finding | None:
        def access_in_a_right_run(moves: Sequence[Move]) -> BadAccess | None:
            feed = observer.workaround.feed(as_written(moves))
            return self._access_on(feed) if observer.is_right(moves) else None

        if observer.distortion.hidden:  # Then no well is seen whole, so none is known to be right.
            return None
        firsts = {case.stage: case for case in reversed(self._cases) if case.moves}
        with suppress(OutOfTimeError):
            for case in (*_telling(self._cases), *firsts.values()):
                if not access_in_a_right_run(case.moves):
                    continue
                start = case.moves[:_MOST_MOVES_SHRUNK]
                moves = shrink(self._game, start, lambda moves: bool(access_in_a_right_run(moves)))
                moves = moves if access_in_a_right_run(moves) else list(case.moves)
                access = access_in_a_right_run(moves)
                assert access
                claim = f"Line {access.line} {access.what}. The wells are right only by luck."
                finding = Finding(Pattern.MEMORY, case.stage, claim, moves, Symptom.MEMORY)
                details = self._sentence(access), *access.remarks
                return finding._replace(details=details, line=access.line)
        return None

    @cached_property
    def _unset(self) -> Finding | None:
        """A finding, if what the program does depends on a variable that has no value."""
        with suppress(OutOfTimeError):
            for case in _telling(self._cases):
                outcome = self._program.runs.so_far(Feed(case.text))
                if not outcome or outcome.symptom is Symptom.HANG:
                    continue
                if not (patterned := self._run(Feed(case.text))):
                    return None
                if (patterned.output, patterned.status) != (outcome.output, outcome.status):
                    if self._depends_on_memory(case.moves):
                        return self._unset_finding(case)
                    # Meeting the limit again, for each other case, would take seconds each time.
                    if patterned.limit_passed or report_in(patterned, self._program):
                        return None
        return None

    @cached_property
    def _zeroed(self) -> Sanitized:
        return Sanitized(self._program, "zero")

    def _depends_on_memory(self, moves: Sequence[Move]) -> bool:
        """Whether two fillings of memory give two results, and one filling the same one twice."""
        feed = Feed(as_written(moves))
        patterned, zeroed = self._run(feed), self._zeroed.run(feed)
        if not (patterned and zeroed) or self._seen(patterned) == self._seen(zeroed):
            return False
        # Being stopped tells nothing, unless it was for far more work than the other run needed.
        quicker, slower = sorted((patterned, zeroed), key=lambda result: result.seconds)
        is_close = quicker.seconds > self._program.settings.seconds / _FAR_QUICKER
        if slower.limit_passed == "time" and (slower.met_the_clock or is_close):
            return False
        return self._seen(self._zeroed.run(feed)) == self._seen(zeroed)

    def _unset_finding(self, case: Case) -> Finding:
        start, depends = case.moves[:_MOST_MOVES_SHRUNK], self._depends_on_memory
        moves = shrink(self._game, start, depends) if depends(start) else case.moves
        claim = "Your program reads a variable that was never given a value."
        seen = "Built twice, with different things left in memory, it does different things."
        finding = Finding(Pattern.UNINITIALISED, case.stage, claim, moves, Symptom.MEMORY)
        if not (access := self._zeroed.unset_variable()):
            return finding._replace(details=(seen,))
        return finding._replace(line=access.line, details=(self._sentence(access), seen))

    def _run(self, feed: Feed) -> ProcessResult | None:
        if feed not in self._results:
            self._results[feed] = self._patterned.run(feed)
        return self._results[feed]

    def _access_on(self, feed: Feed) -> BadAccess | None:
        with suppress(OutOfTimeError):
            if (result := self._run(feed)) and not result.limit_passed:
                return report_in(result, self._program)
        return None

    def _seen(self, result: ProcessResult | None) -> object:
        if not result or result.limit_passed:
            return result and result.limit_passed
        access = report_in(result, self._program)
        return access.line if access else result.output

    def _sentence(self, access: BadAccess) -> str:
        text = "".join(self._program.source.lines[access.line - 1 : access.line])
        return printable(f"Line {access.line} {access.what}: {quoted(text)}")


def _telling(cases: Sequence[Case]) -> list[Case]:
    """A few cases that between them do everything, since a sanitized run is slow to start."""
    largest = {case.stage: case for case in sorted(cases, key=lambda case: len(case.moves))}
    others = [case for case in cases if case.name.endswith(("the-top-row", "very-many-turns"))]
    chosen = [next(case for case in cases if case.moves), *largest.values(), *others]
    # Cases of reading come last, since they use everything else.
    return sorted(
        (case for case in cases if case.moves and case in chosen),
        key=lambda c: c.stage is Stage.READING,
    )
