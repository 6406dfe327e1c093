"""All that a program's mark depends on, and what a lecturer should know of it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from dropwell.programs.sources import Source
from game.assessment.cases import Case
from game.assessment.score import Score
from game.observing.observer import Observer, OutOfTimeError
from game.observing.runs import Runs
from game.observing.workarounds import Feed

_CASES_RUN_AGAIN = 4


class Standing(NamedTuple):
    score: Score  # It is empty if nothing could be built.
    cases_passed: int = 0  # They count even if it took milder flags to build it.
    cases: int = 0
    memory_fault: bool = False  # It has a bad index, or a variable with no value.
    has_fixed_well: bool = False
    knows_only_the_kit: bool = False
    erratic_on: str = ""  # Two runs on this input differ.
    builds: bool = True
    has_only_warnings: bool = False
    has_paused: bool = False
    was_zeroed: bool = False  # It was judged with its variables starting at 0.
    met_the_clock: bool = False  # A run was stopped with processor time to spare.

    @property
    def passes_every_case(self) -> bool:
        return 0 < self.cases == self.cases_passed


def has_fixed_well(observer: Observer, cases: Sequence[Case]) -> bool:
    """Return whether the last well is the same for every case, although the right ones differ."""
    with suppress(OutOfTimeError):
        cases = [case for case in cases if case.moves]
        first = observer.see(cases[0].moves).well
        is_same = first is not None and all(
            observer.see(each.moves).well == first for each in cases
        )
        return is_same and len({case.answer for case in cases}) > 1
    return False


def erratic_input(run: Runs, cases: Sequence[Case], source: Source | None) -> str:
    """Run a few cases again, and return the input of one whose output then differs."""
    if source and "time" in source.without_comments and "rand" in source.without_comments:
        time.sleep(1)  # `srand(time(NULL))` gives the same numbers until the next second.
    with suppress(OutOfTimeError):
        for case in cases[:: max(1, len(cases) // _CASES_RUN_AGAIN)]:
            if (first := run.so_far(Feed(case.text))) and not first.symptom:
                second = run.again(Feed(case.text))
                if not second.symptom and second.output != first.output:
                    return case.text
    return ""
