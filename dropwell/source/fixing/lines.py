"""For each finding, the lines on which a small change is seen to remove it."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property

from dropwell.programs.compiler import build
from dropwell.programs.grader import Grade, Settings, grade_source
from dropwell.programs.runner import process_for
from dropwell.programs.sandbox.client import Sandbox
from dropwell.programs.sources import Source
from dropwell.source.causes import with_causes
from dropwell.source.fixing.changes import Cost
from dropwell.source.fixing.search import Candidate, Goal, Search
from dropwell.source.syntax import UnparsableError
from dropwell.source.tracing.tracer import Tracer
from game.assessment.cases import Case, cases_of
from game.assessment.findings import Finding, Fix, Status
from game.assessment.hints import Pattern
from game.assessment.order import Stage
from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat
from game.engine.rules import Game
from game.engine.searching import Searcher
from game.formats.movefile import as_written
from game.observing.observer import Observer, Outcome, Symptom
from game.observing.workarounds import Feed
from game.replay.playback import answer_to

_MOST_LINES = 3
_MOST_FINDINGS = 3  # that are searched for
_MOST_CONFIRMED = 6  # candidates of each kind, for each finding
_QUICK_WORK = 600  # moves and turns; larger cases are left to the confirming
_FRESH_FILES, _FRESH_MOVES = 12, 12


def with_fix_lines(settings: Settings, tracer: Tracer, second: Sandbox, grade: Grade) -> Grade:
    """Findings that the change for an earlier one removes as well are taken out."""
    findings = [finding._replace(fix=Fix()) for finding in grade.findings]
    removed: set[int] = set()
    with suppress(UnparsableError):
        if tracer.built.program:
            sandboxes, flags = (tracer.sandbox, second), tracer.built.quiet_flags
            search = Search(grade.game, sandboxes, tracer.compiler, tracer.source, flags)
            finder = _LineFinder(settings, tracer, grade, search)
            for index in [n for n, each in enumerate(findings) if each.moves][:_MOST_FINDINGS]:
                if index not in removed:
                    fix, gone = finder.fix_for(findings[index])
                    findings[index] = findings[index]._replace(fix=fix)
                    removed |= {n for n, each in enumerate(grade.findings) if each in gone}
                    removed.discard(index)
    return grade.with_findings([None if n in removed else each for n, each in enumerate(findings)])


class _LineFinder:
    def __init__(self, settings: Settings, tracer: Tracer, grade: Grade, search: Search) -> None:
        self._settings, self._tracer, self._grade, self._search = settings, tracer, grade, search
        self._game, self._all_cases = grade.game, cases_of(grade.game, settings.seed)
        self._cases = [case for case in self._all_cases if _is_quick(case)]

    def fix_for(self, finding: Finding) -> tuple[Fix, Sequence[Finding]]:
        """The fix, which may have no lines, and the findings that it removes."""
        goal, partial = self._goal(finding), list[Candidate]()
        is_alone = sum(bool(each.moves) for each in self._grade.findings) == 1

        def rank(candidate: Candidate) -> tuple[int, int, bool]:
            return -candidate.passed, *goal.rank_of(candidate.change)

        for wave in self._search.waves(goal, self._settings.on_search):
            wave.sort(key=rank)
            if fix := self._whole_fix(finding, [c for c in wave if c.passed == len(self._cases)]):
                return fix, [each for each in self._grade.findings if each.moves]
            partial += [each for each in wave if each.passed < len(self._cases)]
            # With one finding, a change that passes everything is worth waiting for.
            if partial and not is_alone:
                if found := self._partial_fix(finding, partial):
                    return found
                partial = []
        return self._partial_fix(finding, sorted(partial, key=rank)) or (Fix(), [])

    def _whole_fix(self, finding: Finding, candidates: Sequence[Candidate]) -> Fix | None:
        """The lines of the most natural changes after which nothing is wrong."""
        tracer, builds_cleanly, cost = self._tracer, dict[int, bool](), Cost.RARE
        # Two for each line, so that one line's many changes do not crowd out the others.
        lines = [change.line for change, _ in candidates]
        spread = [each for n, each in enumerate(candidates) if lines[:n].count(lines[n]) < 2]
        for change, _ in spread[:_MOST_CONFIRMED]:
            if builds_cleanly.get(change.line) or change.cost > cost:
                continue
            source = self._search.changed(change)
            built = build(tracer.sandbox, tracer.compiler, self._game, source)
            is_unseen = finding.symptom is Symptom.MEMORY or finding.pattern is Pattern.WAITS
            if self._passes_all(built.program) and not (
                is_unseen and self._remains(finding, self._regraded(source))
            ):
                cost = change.cost
                builds_cleanly[change.line] = not built.finding
        lines = sorted(builds_cleanly, key=lambda line: not builds_cleanly[line])[:_MOST_LINES]
        is_all = not tracer.built.finding or any(builds_cleanly.values())
        return Fix(tuple(lines), is_all) if lines else None

    def _partial_fix(
        self, finding: Finding, candidates: Sequence[Candidate]
    ) -> tuple[Fix, Sequence[Finding]] | None:
        """For a program with other faults: a change that loses no check, and adds no finding."""
        stages = {each.stage for each in self._grade.findings}
        lines, gone, cost = list[int](), list[Finding](), Cost.RARE
        for change, _ in candidates[:_MOST_CONFIRMED]:
            if change.line in lines or change.cost > cost:
                continue
            after = self._regraded(self._search.changed(change))
            new = {each.stage for each in after.findings} - stages - {Stage.BUILDING}
            is_sound = not any(self._grade.stages.get(stage) is Status.PASSED for stage in new)
            if is_sound and not self._remains(finding, after) and _lost(after) <= self._lost_before:
                fixed = [f for f in self._grade.findings if f.moves and not self._remains(f, after)]
                lines, gone, cost = [*lines, change.line], gone or fixed, change.cost
        return (Fix(tuple(lines[:_MOST_LINES])), gone) if lines else None

    def _passes_all(self, program: str) -> bool:
        """On the cases, and on fresh files that no change was chosen for."""
        game, seed = self._game, self._settings.seed
        searcher = Searcher(game, seed + 1)
        fresh = [searcher.at_random(_FRESH_MOVES) for _ in range(_FRESH_FILES)]
        for moves in [*(case.moves for case in self._all_cases), *fresh, searcher.long_game(40)]:
            process = process_for(game, [program], Feed(as_written(moves)), self._settings.seconds)
            result = program and self._tracer.sandbox.run(process)
            if not result or result.status < 0 or result.output != answer_to(game, moves).encode():
                return False
        return True

    def _regraded(self, source: Source) -> Grade:
        settings, compiler = self._settings._replace(is_marked=True), self._tracer.compiler
        with closing(settings.sandboxes(compiler)) as sandboxes:
            grade = grade_source(settings._replace(own_moves=()), source, compiler, sandboxes)
        return with_causes(Tracer(self._game, self._tracer.sandbox, compiler, source), grade)

    @cached_property
    def _lost_before(self) -> set[tuple[Stage, str]]:
        return _lost(self._grade if self._grade.standing else self._regraded(self._tracer.source))

    @staticmethod
    def _remains(finding: Finding, after: Grade) -> bool:
        """Whether a finding at its stage could still be the same fault."""
        return any(
            each.stage is finding.stage
            and (not (each.pieces and finding.pieces) or {*each.pieces} & {*finding.pieces})
            for each in after.findings
        )

    def _goal(self, finding: Finding) -> Goal:
        passing = [case.name for case in self._cases if not self._grade.failures[case.name]]
        trace = self._tracer.evidence(finding.moves)
        is_cure = _test_of_cure(self._game, finding, trace.output if trace else b"")
        if not trace or trace.is_cut_short:
            return Goal(finding, is_cure, self._cases, passing)
        steps = trace.recording.steps
        wrong = trace.wrong.step if trace.wrong else 0
        start = next((each.start for each in trace.rounds if wrong in each), 0)
        suspects = {step.line for step in steps[start : wrong + 1]}
        stray = trace.recording.first_stray_on(finding.line)
        if stray is not None and finding.pattern is Pattern.MEMORY:  # then no step is wrong
            suspects = {steps[stray].line, *(loop.site.line for loop in steps[stray].loops[-2:])}
        return Goal(finding, is_cure, self._cases, passing, {step.line for step in steps}, suspects)


def _test_of_cure(game: Game, finding: Finding, before: bytes) -> Callable[[bytes], bool]:
    """Tells an output that is right as far as the finding goes, whatever else is wrong."""
    moves, answer = finding.moves, answer_to(game, finding.moves).encode()
    own_format = OutputFormat.of(game)

    def observer(output: bytes, output_format: OutputFormat) -> Observer:
        return Observer(game, lambda _: Outcome(output), output_format)

    its_format = best_format(game, [(moves, observer(before, own_format).lines(moves))])
    old = observer(before, its_format)

    def is_cure(output: bytes) -> bool:
        if finding.pattern is Pattern.FORMAT:
            new = observer(output, own_format)
            return new.see(moves).wells == old.see(moves).wells and not new.format_faults(moves)
        return bool(old.format_faults(moves)) and observer(output, its_format).is_right(moves)

    return lambda output: output == answer or is_cure(output)


def _is_quick(case: Case) -> bool:
    return len(case.moves) + sum(move.rotation for move in case.moves) < _QUICK_WORK


def _lost(grade: Grade) -> set[tuple[Stage, str]]:
    scores = grade.standing.score if grade.standing else {}
    return {(stage, check.name) for stage, score in scores.items() for check in score.lost}
