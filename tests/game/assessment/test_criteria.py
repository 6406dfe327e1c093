"""What each step asks of an output."""

import pytest

from game.assessment.cases import cases_of
from game.assessment.criteria import is_right_for
from game.assessment.steps import Step, step_needed_for, steps_of
from game.builtin import BUILT_IN, built_in_game
from game.observing.observer import Outcome, Symptom
from tests.support import T_SAMPLE_OUTPUT

T_BLOCKS = built_in_game("t-blocks")
EMPTY_WELL = "........\n" * 8


@pytest.mark.parametrize(
    ("output", "last_step"),
    [
        (T_SAMPLE_OUTPUT, Step.FINISH),
        (f"read 0 1\n{T_SAMPLE_OUTPUT}done", Step.TURN),
        (EMPTY_WELL + T_SAMPLE_OUTPUT, Step.TURN),
        (T_SAMPLE_OUTPUT.replace("X", "."), Step.PRINT),
        (T_SAMPLE_OUTPUT + "........\n", None),
        (T_SAMPLE_OUTPUT.replace("X", "#"), None),
        (T_SAMPLE_OUTPUT[:-1], None),
        ("", None),
    ],
    ids=["exact", "debugging", "a well first", "empty", "a row more", "#", "no blank line", "none"],
)
def test_the_steps_that_an_output_is_right_for(output, last_step):
    steps, outcome = steps_of(T_BLOCKS), Outcome(output.encode())
    right = [step for step in steps if is_right_for(step, T_BLOCKS, T_SAMPLE_OUTPUT, outcome)]
    assert right == steps[: steps.index(last_step) + 1 if last_step else 0]


def test_a_crash_after_the_right_output_is_right_for_no_step():
    outcome = Outcome(T_SAMPLE_OUTPUT.encode(), symptom=Symptom.CRASH)
    assert not any(is_right_for(step, T_BLOCKS, T_SAMPLE_OUTPUT, outcome) for step in Step)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_steps_cases_need_nothing_from_a_later_step(name):
    game = built_in_game(name)
    first, *others = cases_of(game)
    assert list(dict.fromkeys(case.step for case in (first, *others))) == steps_of(game)
    assert all(step_needed_for(game, case.moves).order <= case.step.order for case in others)
