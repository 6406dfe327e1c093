"""Running a program on every case, and working out what its failures have in common."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from dropwell.programs.compiler import run_on
from game.checking.verdict import Verdict, compare
from game.diagnosis.behaviour import EdgeReachedError, would_print
from game.diagnosis.cases import Case
from game.diagnosis.explaining import Deadline, Explanation, diagnose
from game.diagnosis.mistakes import Mistake, mistakes_in
from game.diagnosis.shrinking import shrink
from game.engine.rules import Game, Move
from game.errors import InputError
from game.formats.decoding import decode
from game.replay.playback import right_wells
from game.wording import counted

_DIAGNOSIS_SECONDS = 10
_SHRINKING_SECONDS = 60
_MOST_AT_ONCE = 4


class Result(NamedTuple):
    case: Case
    failure: str  # empty if it passed
    verdict: Verdict | None = None  # of a wrong output that could be read
    errors: str = ""


class Grade(NamedTuple):
    results: list[Result]
    notes: list[str]
    mistakes: list[Mistake]
    smallest_failure: Result | None
    cut_short: bool = False

    @property
    def passed(self) -> int:
        return sum(not result.failure for result in self.results)


def not_built(cases: Sequence[Case]) -> Grade:
    return Grade([Result(case, "The program was not built.") for case in cases], [], [], None)


def grade(
    game: Game,
    cases: Sequence[Case],
    command: Sequence[str],
    seconds: float,
    on_result: Callable[[Result], None],
) -> Grade:
    def attempt(case: Case) -> Result:
        return try_case(game, case, command, seconds)

    results = []
    with ThreadPoolExecutor(min(_MOST_AT_ONCE, os.cpu_count() or 1)) as pool:
        try:
            for result in pool.map(attempt, cases):
                results.append(result)
                on_result(result)
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for them all

    smallest = next((result for result in results if result.failure), None)
    if not smallest:
        return Grade(results, [], [], None)
    mistakes = _likely_mistakes(game, results)

    def still_fails(moves: list[Move]) -> bool:
        nonlocal smallest
        result = attempt(Case.of(game, "shrunk", moves))
        smallest = result if result.failure else smallest
        return bool(result.failure)

    deadline = Deadline(_SHRINKING_SECONDS)
    shrink(game, smallest.case.moves, still_fails, deadline)
    return Grade(results, [], mistakes, smallest, deadline.cut_short)


def try_case(game: Game, case: Case, command: Sequence[str], seconds: float) -> Result:
    output, errors, status, failure = run_on(game, command, case.text, seconds)
    if sys.platform == "win32":
        output = output.replace(b"\r\n", b"\n")  # C's text mode adds these, not the student
    if not failure and output == case.answer.encode():
        return Result(case, "")
    messages = errors.decode(errors="replace")
    if failure:
        return Result(case, failure, None, messages)
    try:
        verdict = compare(game, case.moves, decode(output, allow_nul=True))
    except InputError as error:
        return Result(case, f"Its output cannot be read. {error}", None, messages)
    if verdict.matches:
        # Only a paste excuses these: the exercises are marked on exact bytes.
        ending = f"ends in {_ending(output)}, and should end in {_ending(case.answer.encode())}"
        exact = b"\r" not in output and output.rstrip(b"\n") == case.answer.encode().rstrip(b"\n")
        cause = ending if exact else "must be plain text with `\\n` alone at the end of each line"
        return Result(case, f"Every board is right, but the output {cause}.", None, messages)
    exited = f" It ended with status {status}." if status else ""
    return Result(case, verdict.headline + exited, verdict, messages)


def _ending(output: bytes) -> str:
    return counted(len(output) - len(output.rstrip(b"\n")), "newline")


def _likely_mistakes(game: Game, results: Sequence[Result]) -> list[Mistake]:
    """The fewest mistakes that account for the failures that any can account for."""
    deadline = Deadline(_DIAGNOSIS_SECONDS)
    passed = [
        (result.case.moves, right_wells(game, result.case.moves))
        for result in results
        if not result.failure
    ]

    def is_refuted(explanation: Explanation) -> bool:
        """On a small case a match can be chance, and then some case that passed would not have."""
        for moves, wells in passed:
            with suppress(EdgeReachedError):
                if not would_print(game, moves, explanation.behaviour, wells):
                    return True
        return False

    unexplained = []
    for verdict in filter(None, (result.verdict for result in results)):
        if verdict.wells and not verdict.boards_are_right:
            found = diagnose(game, verdict.moves, verdict.wells, deadline, is_refuted)
            unexplained.append([frozenset(explanation.ids) for explanation in found])

    chosen: set[str] = set()
    while unexplained := [
        ties for ties in unexplained if ties and not any(ids <= chosen for ids in ties)
    ]:
        votes = Counter(ids - chosen for ties in unexplained for ids in set(ties))
        best = max((-len(ids), count) for ids, count in votes.items())
        chosen.update(*(ids for ids, count in votes.items() if (-len(ids), count) == best))
    return [mistake for mistake in mistakes_in(game) if mistake.id in chosen]
