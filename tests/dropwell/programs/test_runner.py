"""What a run that does not end leaves for the runs after it."""

from types import SimpleNamespace

import pytest

from dropwell.programs.allowance import Allowance
from dropwell.programs.runner import Runner
from dropwell.programs.sandbox.client import ProcessResult
from game.builtin import built_in_game
from game.observing.workarounds import Feed


@pytest.mark.parametrize(("moves", "megabytes"), [(1, 32), (2, 512)])
def test_only_a_single_move_that_fills_the_memory_cuts_later_runs_short(moves, megabytes):
    limits = []

    def run(process):
        limits.append(process.memory >> 20)
        return ProcessResult(b"", "", -9, "memory")

    game, sandbox = built_in_game("pentominoes"), SimpleNamespace(run=run)
    runner = Runner(sandbox, Allowance(1), game, ["program"], seconds=1, is_c=True)
    first, later = runner(Feed("F r0 c0\n" * moves)), runner(Feed("L r0 c0\n"))
    assert limits == [512, megabytes]
    assert first.cause == "uses more than the limit of 512 MB of memory"
    assert f"{megabytes} MB of memory" in later.cause
    assert "the limit of 512 MB" in later.cause
