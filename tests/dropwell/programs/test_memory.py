"""What sanitized runs are taken to show, with stand-ins for the builds."""

from types import SimpleNamespace

import pytest

from dropwell.programs.memory import MemoryEvidence
from dropwell.programs.program import Settings
from dropwell.programs.sandbox.client import ProcessResult
from dropwell.programs.sources import Source
from game.assessment.cases import cases_of
from game.builtin import built_in_game
from game.observing.observer import Outcome, Symptom

FILES = [case.moves for case in cases_of(built_in_game("t-blocks"))[:3]]


def evidence_of(plain, patterned, zeroed):
    """Each is what its build gives for any file."""
    game, texts = built_in_game("t-blocks"), set()

    def build(result):
        return SimpleNamespace(
            run=lambda feed: texts.add(feed.text) or result, unset_variable=lambda: None
        )

    runs = SimpleNamespace(so_far=lambda _: plain)
    program = SimpleNamespace(
        game=game, settings=Settings(game), runs=runs, source=Source("a.c", b"")
    )
    evidence = MemoryEvidence(program, lambda: build(patterned))
    evidence._zeroed = build(zeroed)
    return evidence, texts


def test_a_program_that_fills_the_memory_is_tried_on_one_case_only():
    full = ProcessResult(b"", "", -9, "memory")
    evidence, texts = evidence_of(Outcome(b"", "", Symptom.CRASH, "crashes", -11), full, full)
    assert (evidence.unset_variable(FILES), len(texts)) == (None, 1)


@pytest.mark.parametrize(
    ("met_the_clock", "other_seconds", "is_found"),
    [(True, 0.01, False), (False, 1.9, False), (False, 0.01, True)],
    ids=["by the clock", "only just", "in an endless loop"],
)
def test_whether_a_stopped_run_shows_an_unset_variable(met_the_clock, other_seconds, is_found):
    stopped = ProcessResult(b"", "", -9, "time", 2, met_the_clock=met_the_clock)
    evidence, _ = evidence_of(
        Outcome(b"ok"), stopped, ProcessResult(b"ok", "", 0, "", other_seconds)
    )
    assert bool(evidence.unset_variable(FILES)) == is_found
