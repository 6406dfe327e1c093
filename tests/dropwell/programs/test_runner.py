"""How a run's ending is told."""

from contextlib import closing

import pytest

from dropwell.programs.runner import outcome_of
from dropwell.programs.sandbox.client import Process, ProcessResult, TimerOnly
from dropwell.programs.sandbox.errors import MachineError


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
    assert outcome_of(ProcessResult(b"", "", status), 1).symptom == (
        "crash" if has_crashed else None
    )


def test_on_windows_a_program_that_cannot_be_started_is_the_machines_fault():
    with closing(TimerOnly()) as sandbox, pytest.raises(MachineError, match="cannot be started"):
        sandbox.run(Process(["./taken-by-the-virus-scanner"], {}, 1))
