"""Searching for the changes that put a finding's input right, the most natural first."""

import re
import sys
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from dropwell.programs.compiler import ZEROING_FLAG
from dropwell.programs.program import Program
from dropwell.programs.runner import outcome_of, process_for
from dropwell.programs.sources import Source
from dropwell.source.errors import CannotFollowError
from dropwell.source.fixing.batch import Batch, Trial
from dropwell.source.fixing.catalogue import changes_in, fixed_changes
from dropwell.source.fixing.changes import Change, Edit, edited
from dropwell.source.fixing.switchable import SwitchableSource
from dropwell.source.fixing.vocabulary import Vocabulary
from dropwell.source.preprocessing import syntax_tree
from dropwell.source.syntax import text_of, why_no_copy
from game.assessment.cases import Case
from game.assessment.findings import Finding
from game.assessment.patterns import Pattern
from game.observing.observer import Outcome, Symptom
from game.observing.workarounds import Feed

MOST_CHANGES = 8_000
_MOST_LISTED, _BATCH_SIZE, _MOST_OWN_BUILDS, _MOST_CURES_TESTED = 40_000, 500, 24, 60
_SECONDS = 0.1
_WAITS = re.compile(r"(getchar|scanf|system)\b")
_STRICT_MEMORY = ("-fsanitize=bounds", "-fsanitize-undefined-trap-on-error")


class Goal(NamedTuple):
    finding: Finding
    is_cure: Callable[[bytes], bool]  # It tests an output for the finding's input.
    cases: Sequence[Case]
    passing: Collection[str]  # The cases with these names must go on passing.
    lines_run: Collection[int] | None = None  # The finding's input reaches these lines.
    suspects: Collection[int] = ()  # These lines lead up to its wrong step or bad index.

    def rank_of(self, change: Change) -> tuple[int, bool]:
        """Return a change's rank, which is lower for a likelier change."""
        return change.cost, change.line not in self.suspects


class Candidate(NamedTuple):
    change: Change
    passed: int  # This counts cases.


class Search:
    """Tries many changes to one program. Each of its sandboxes runs one batch at a time.

    Its methods raise CannotFollowError if the program cannot be searched.
    """

    def __init__(self, program: Program) -> None:
        if sys.platform == "win32":
            raise CannotFollowError("It does not run on Windows.")
        self._game, self._source = program.game, program.source
        self._flags, self._has_failed = program.built.quiet_flags, False
        self._workers = program, program.beside()
        self._words = Vocabulary(program.game, syntax_tree(program, keeps_expressions=True))
        self._switchable = SwitchableSource(self._words)
        empty = Source("empty.c", b"int main(void) { return 0; }")
        self._can_fill = bool(program.compile([ZEROING_FLAG], empty)[0])

    def changed(self, edits: Sequence[Edit]) -> Source:
        """Return the source with these edits.

        It keeps the student's line numbers, but has no comments.
        """
        root = self._words.root
        text = "\n" * root.start_point[0] + edited(root, edits)
        return self._source._replace(code=text.encode())

    def waves(self, goal: Goal, show: Callable[[float], None]) -> Iterator[list[Candidate]]:
        """Yield the changes that meet a goal, from a few batches at a time."""
        goal = goal._replace(is_cure=cache(goal.is_cure))
        changes = self._in_order(goal)
        batches = [changes[n : n + _BATCH_SIZE] for n in range(0, len(changes), _BATCH_SIZE)]
        width = len(self._workers)
        # Changes that need a build each come after the likelier ones.
        own_builds_at = width if len(batches) > width else 0
        with ThreadPoolExecutor(width) as pool:
            for start in range(0, len(batches), width):
                found = pool.map(partial(self._try_batch, goal), self._workers, batches[start:])
                yield [candidate for each in found for candidate in each]
                show(min(1, (start + width) / len(batches)))
                if start == own_builds_at:
                    fixed = sorted(fixed_changes(self._words), key=lambda each: each.cost)
                    shares = [fixed[n:_MOST_OWN_BUILDS:width] for n in range(width)]
                    found = pool.map(partial(self._try_singly, goal), self._workers, shares)
                    yield [candidate for each in found for candidate in each]
        if self._has_failed:
            raise CannotFollowError(why_no_copy(self._words.root))

    def _in_order(self, goal: Goal) -> list[Change]:
        """Return the changes to try for a goal, each once, with the likeliest first."""
        listed: Iterator[Change] = islice(changes_in(self._words, goal.lines_run), _MOST_LISTED)
        # A program that only waits has the right output, whatever is changed.
        if goal.finding.pattern is Pattern.WAITS:
            listed = (c for c in listed if _WAITS.match(text_of(c.edits[0].node)))
        changes = sorted(filter(self._switchable.can_hold, listed), key=goal.rank_of)
        distinct: dict[object, Change] = {}
        for change in changes:
            distinct.setdefault(frozenset(change.edits), change)
        return list(distinct.values())[:MOST_CHANGES]

    def _try_batch(self, goal: Goal, program: Program, changes: list[Change]) -> list[Candidate]:
        """Build these changes into one program, and return those that meet the goal."""
        game = self._game
        flags = self._flags_for(goal)
        numbered = dict(
            enumerate(sorted(changes, key=lambda each: each.edits[0].node.start_byte), 1)
        )
        batch = Batch(program, flags, self._switchable, numbered)
        self._has_failed |= not batch.path
        outputs, texts = batch.run(game, list(batch.changes), [Trial(goal.finding.moves)])
        cures = [
            n for n, each in outputs.items() if each[0] in texts and goal.is_cure(texts[each[0]])
        ]
        cures.sort(key=lambda number: goal.rank_of(numbered[number]))
        trials = [Trial(case.moves, case.name in goal.passing) for case in goal.cases]
        answers = [zlib.crc32(case.answer.encode()) for case in goal.cases]
        candidates = []
        for number, sums in batch.run(game, cures[:_MOST_CURES_TESTED], trials).outputs.items():
            right = {goal.cases[n].name for n, checksum in sums.items() if checksum == answers[n]}
            if right >= set(goal.passing):
                candidates.append(Candidate(numbered[number], len(right)))
        return candidates

    def _try_singly(self, goal: Goal, program: Program, changes: list[Change]) -> list[Candidate]:
        """Build a program for each of these changes, and return those that meet the goal."""

        def outcome(path: str, text: str) -> Outcome:
            result = program.execute(process_for(self._game, [path], Feed(text), _SECONDS))
            return outcome_of(result, _SECONDS)

        candidates = []
        for change in changes:
            path, _ = program.compile(self._flags_for(goal), self.changed(change.edits))
            first = outcome(path, goal.finding.input) if path else None
            if first and not first.symptom and goal.is_cure(first.output):
                right = {c.name for c in goal.cases if not outcome(path, c.text).failure(c.answer)}
                if right >= set(goal.passing):
                    candidates.append(Candidate(change, len(right)))
        return candidates

    def _flags_for(self, goal: Goal) -> list[str]:
        """Return the compiler flags with which to search for this goal.

        A fault of memory must show in the output, or every harmless change would seem a fix.
        """
        flags = [*self._flags]
        is_unset = goal.finding.pattern is Pattern.UNINITIALISED
        if self._can_fill:
            flags.append(ZEROING_FLAG.replace("zero", "pattern") if is_unset else ZEROING_FLAG)
        if goal.finding.symptom is Symptom.MEMORY and not is_unset:
            flags += _STRICT_MEMORY
        return flags
