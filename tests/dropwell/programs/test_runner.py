"""How a run's ending is told, and what it leaves for the runs after it."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from dropwell.programs.allowance import Allowance
from dropwell.programs.runner import Runner
from dropwell.programs.sandbox.client import Process, ProcessResult, TimerOnly
from dropwell.programs.sandbox.errors import MachineError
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


@pytest.mark.parametrize(
    ("status", "has_crashed"),
    [
        (0xFFFFFFFF, False),
        (0xFFFFFF9C, False),
        (404, False),
        (0xC0000005, True),
        (0xC00000FD, True),
    ],
)
def test_on_windows_only_an_exceptions_status_is_a_crash(status, has_crashed):
    sandbox = SimpleNamespace(run=lambda _: ProcessResult(b"", "", status))
    runner = Runner(sandbox, Allowance(1), built_in_game("t-blocks"), ["a"], seconds=1, is_c=True)
    assert runner(Feed("0 1\n")).symptom == ("crash" if has_crashed else None)


def test_on_windows_a_program_that_cannot_be_started_is_the_machines_fault():
    with closing(TimerOnly()) as sandbox, pytest.raises(MachineError, match="cannot be started"):
        sandbox.run(Process(["./taken-by-the-virus-scanner"], {}, 1))
