"""For each finding, the lines on which a small change is seen to remove it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from dropwell.programs.grader import Examined, examine
from dropwell.programs.program import Program
from dropwell.source.errors import CannotFollowError, owning_up
from dropwell.source.evidence import RecordedEvidence
from dropwell.source.fixing.changes import Change, Cost
from dropwell.source.fixing.search import Candidate, Goal, Search
from dropwell.source.tracing.tracer import Tracer
from game.assessment.cases import Case, cases_of
from game.assessment.conclusions import Assessment, Status
from game.assessment.findings import Finding, Fix
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.results import Judgement
from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat
from game.engine.rules import Game
from game.observing.observer import Observer, Outcome, OutOfTimeError, Symptom
from game.observing.workarounds import Feed
from game.replay.playback import answer_to

_MOST_LINES = 3
_MOST_FINDINGS = 3  # Only so many findings are searched for.
_MOST_CONFIRMED = 6  # So many candidates of each kind are built for each finding.
_QUICK_WORK = 600  # A case with more moves and turns is tried only to confirm a change.
_CASES_OF_A_STAGE = 8  # Every cure is tried on so many.
_LIKELY_WAVES = 4


class Mending(NamedTuple):
    """A change that has been built by itself, and seen to remove a finding."""

    change: Change
    copy: Program
    passes_everything: bool


class LineFinder:
    def __init__(self, examined: Examined) -> None:
        self._program, self._game = examined.program, examined.program.game
        self._assessment, self._tracer = examined.assessment, Tracer(examined.program)
        self._all_cases = cases_of(self._game, self._program.settings.seed)
        self._cases = _spread([case for case in self._all_cases if _is_quick(case)])
        self._assessments: dict[Change, Assessment | None] = {}

    def fixes_for(self, findings: Sequence[Finding]) -> list[tuple[Finding, Fix]]:
        """Search for the first few findings. Those that one change removes get the same lines."""
        fixes: list[tuple[Finding, Fix]] = []
        left = [each for each in findings if each.can_be_searched]
        for finding in left[:_MOST_FINDINGS]:
            if finding not in left:
                continue
            fix, first = self.fix_for(finding)
            others = (each for each in left if each != finding)
            removed = [finding, *(each for each in others if first and self._removes(first, each))]
            fixes += [(each, fix) for each in removed]
            left = [each for each in left if each not in removed]
        return fixes

    def mended(self, finding: Finding) -> Assessment | None:
        """Assess a copy with the one change that removes this fault, if there is one."""
        with suppress(CannotFollowError, OutOfTimeError), owning_up("search this program"):
            if mending := next(self._mendings(finding, _LIKELY_WAVES), None):
                return self._assessed(mending)
        return None

    def fix_for(self, finding: Finding) -> tuple[Fix, Mending | None]:
        """Return what to tell of a finding's line, and the likeliest change, if there is one."""
        mendings: list[Mending] = []
        try:
            with owning_up("search this program"):
                mendings += self._mendings(finding)
                if not mendings and (fix := self._fix_beside_another(finding)):
                    return fix, None
        except CannotFollowError as error:
            return Fix(obstacle=f"The search could not be made. {error}"), None
        except OutOfTimeError:
            if not mendings:
                return Fix(obstacle="The time for the search ran out before it found a line."), None
        if not mendings:
            source = self._program.source
            return Fix(only_in=source.name if source.companions or source.headers else ""), None
        mendings.sort(key=lambda each: bool(each.copy.built.finding))
        first = mendings[0]
        lines = tuple(dict.fromkeys(each.change.line for each in mendings))
        return Fix(lines[:_MOST_LINES], first.passes_everything and self._builds(first)), first

    def _fix_beside_another(self, finding: Finding) -> Fix | None:
        """Search for a fix once a second fault has been mended.

        The second fault can spoil this one's input, so that no change alone puts it right.
        """
        others = (each for each in self._assessment.findings if each.stage is not finding.stage)
        other = next((each for each in others if each.can_be_searched and not each.can_wait), None)
        mending = other and next(self._mendings(other, _LIKELY_WAVES), None)
        if not (other and mending and (examined := examine(mending.copy, RecordedEvidence))):
            return None
        for same in examined.assessment.findings:
            is_alike = same.stage is finding.stage and same.can_wait == finding.can_wait
            if is_alike and same.can_be_searched:
                second = next(LineFinder(examined)._mendings(same, _LIKELY_WAVES), None)
                return second and Fix((second.change.line,), after=other.stage)
        return None

    def _builds(self, mending: Mending) -> bool:
        """Return whether the student's own file builds with this change.

        The searched copy has no comments, and a comment may be what stops the build.
        """
        if not self._program.built.finding:
            return True
        with suppress(OutOfTimeError):
            unchanged = self._program.changed(self._search.changed([]))
            return bool(unchanged.built.finding) and not mending.copy.built.finding
        return False

    @cached_property
    def _search(self) -> Search:
        return Search(self._program)

    def _mendings(self, finding: Finding, most_waves: int | None = None) -> Iterator[Mending]:
        """Yield the most natural changes that remove the finding.

        They all come from the first wave that has any.
        """
        goal = self._goal(finding)
        partial: list[Candidate] = []
        is_alone = len(self._assessment.findings) == 1

        def rank(candidate: Candidate) -> tuple[int, int, bool]:
            return -candidate.passed, *goal.rank_of(candidate.change)

        for wave in islice(self._search.waves(goal, self._program.settings.on_search), most_waves):
            wave.sort(key=rank)
            whole = [each for each in wave if each.passed == len(self._cases)]
            partial += [each for each in wave if each not in whole]
            found = self._confirmed(finding, whole, passes_everything=True)
            # With one finding, a change that passes everything is worth waiting for.
            if not (first := next(found, None)) and not is_alone:
                found, partial = self._confirmed(finding, partial, passes_everything=False), []
                first = next(found, None)
            if first:
                yield first
                yield from found
                return
        yield from self._confirmed(finding, sorted(partial, key=rank), passes_everything=False)

    def _confirmed(
        self, finding: Finding, candidates: Sequence[Candidate], passes_everything: bool
    ) -> Iterator[Mending]:
        # Two for each line, so that one line's many changes do not crowd out the others.
        """Yield the candidates that still work when each is built by itself and tried in full."""
        lines = [change.line for change, _ in candidates]
        done: set[int] = set()
        cost = Cost.RARE
        spread = [each for n, each in enumerate(candidates) if lines[:n].count(lines[n]) < 2]
        for change, _ in spread[:_MOST_CONFIRMED]:
            if change.line in done or change.cost > cost:
                continue
            copy = self._program.changed(self._search.changed(change.edits))
            mending = Mending(change, copy, passes_everything)
            works = self._is_whole if passes_everything else self._is_sound
            if works(finding, mending):
                cost = change.cost
                if not (passes_everything and copy.built.finding):
                    done.add(change.line)
                yield mending

    def _is_whole(self, finding: Finding, mending: Mending) -> bool:
        """Return whether a changed program passes every case. The search tried only some."""
        runs = mending.copy.built.program and mending.copy.runs
        if not runs or any(runs(Feed(case.text)).failure(case.answer) for case in self._all_cases):
            return False
        is_unseen = finding.symptom is Symptom.MEMORY or finding.pattern is Pattern.WAITS
        return not (is_unseen and self._remains(finding, mending))

    def _is_sound(self, finding: Finding, mending: Mending) -> bool:
        """Return whether a change removes the finding, loses no check and adds no finding.

        This is the test for a program that has other faults too.
        """
        if not (after := self._assessed(mending)) or self._remains(finding, mending):
            return False
        before = self._assessment
        has_new = any(before.stages[each.stage] is Status.PASSED for each in after.findings)
        right = (key for key, judgement in before.results.items() if judgement is Judgement.RIGHT)
        return not has_new and all(after.results[key] is not Judgement.WRONG for key in right)

    def _removes(self, mending: Mending, finding: Finding) -> bool:
        with suppress(OutOfTimeError):
            return finding.can_be_searched and not self._remains(finding, mending)
        return False

    def _remains(self, finding: Finding, mending: Mending) -> bool:
        """Return whether the changed program has a finding that could still be the same fault."""
        after = self._assessed(mending)
        # The stage of a fault of memory is only a guess.
        if after and finding.pattern is Pattern.MEMORY:
            return any(each.line == finding.line for each in after.findings)
        return not after or any(
            (each.stage, each.can_wait) == (finding.stage, finding.can_wait)
            and (not (each.pieces and finding.pieces) or set(each.pieces) & set(finding.pieces))
            for each in after.findings
        )

    def _assessed(self, mending: Mending) -> Assessment | None:
        if mending.change not in self._assessments:
            examined = examine(mending.copy, RecordedEvidence)
            self._assessments[mending.change] = examined and examined.assessment
        return self._assessments[mending.change]

    def _goal(self, finding: Finding) -> Goal:
        """Return what a change must achieve for this finding, and which lines are suspect."""
        wrong_cases = self._assessment.counts[-1].wrong
        passing = [case.name for case in self._cases if case not in wrong_cases]
        trace = self._tracer.evidence(finding.moves)
        is_cure = _test_of_cure(self._game, finding, trace.output if trace else b"")
        if not trace or trace.is_cut_short:
            return Goal(finding, is_cure, self._cases, passing)
        steps = trace.recording.steps
        wrong = trace.wrong.step if trace.wrong else 0
        start = next((each.start for each in trace.rounds if wrong in each), 0)
        suspects = {step.line for step in steps[start : wrong + 1]}
        stray = trace.recording.first_stray_on(finding.line)
        # With a fault of memory, no step need be wrong.
        if stray is not None and finding.pattern is Pattern.MEMORY:
            suspects = {steps[stray].line, *(loop.site.line for loop in steps[stray].loops[-2:])}
        return Goal(finding, is_cure, self._cases, passing, {step.line for step in steps}, suspects)


def _test_of_cure(game: Game, finding: Finding, before: bytes) -> Callable[[bytes], bool]:
    """Return a test of whether an output is free of this finding, whatever else is wrong."""
    moves, answer = finding.moves, answer_to(game, finding.moves).encode()
    own_format = OutputFormat.of(game)

    def observer(output: bytes, output_format: OutputFormat) -> Observer:
        return Observer(game, lambda _: Outcome(output), output_format)

    its_format = best_format(game, [(moves, observer(before, own_format).lines(moves))])
    old = observer(before, its_format)

    def is_cure(output: bytes) -> bool:
        if finding.format_faults:
            new = observer(output, own_format)
            return new.see(moves).wells == old.see(moves).wells and not new.format_faults(moves)
        return bool(old.format_faults(moves)) and observer(output, its_format).is_right(moves)

    return lambda output: output == answer or is_cure(output)


def _is_quick(case: Case) -> bool:
    return len(case.moves) + sum(move.rotation for move in case.moves) < _QUICK_WORK


def _spread(cases: Sequence[Case]) -> list[Case]:
    """Return a few cases of each stage, taken from all through its list."""
    chosen = []
    for stage in Stage:
        own = [case for case in cases if case.stage is stage]
        chosen += own[:: 1 + len(own) // _CASES_OF_A_STAGE]
    return chosen
