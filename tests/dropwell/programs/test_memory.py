"""How many sanitized runs a program costs."""

from types import SimpleNamespace

from dropwell.programs.memory import MemoryCheck
from dropwell.programs.sandbox.client import ProcessResult
from dropwell.programs.sources import Source
from game.assessment.cases import cases_of
from game.builtin import built_in_game
from game.observing.observer import Symptom


def test_a_program_that_fills_the_memory_is_tried_on_one_case_only():
    texts = set()

    def run(feed, seconds):
        texts.add(feed.text)
        return ProcessResult(b"", "", -9, "memory")

    game, sanitized = built_in_game("pentominoes"), SimpleNamespace(run=run)
    crash = SimpleNamespace(output=b"", status=-11, symptom=Symptom.CRASH)
    check = MemoryCheck(game, Source("a.c", b""), 1, sanitized, lambda: sanitized)
    assert check.uninitialised(cases_of(game, 0), lambda feed: crash) is None
    assert len(texts) == 1
