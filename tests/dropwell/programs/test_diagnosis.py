"""A seeded sample of what `python -m benchmarks --only diagnosis` measures in full."""

import pytest

from benchmarks import diagnosis, mutants
from benchmarks.slips import SLIPS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("path", mutants.RIGHT_PROGRAMS, ids=lambda path: path.parent.name)
def test_a_right_program_gets_no_finding(path):
    assert diagnosis.graded(mutants.program(path)).is_right


@pytest.mark.parametrize("mutant", mutants.sample(16, seed=2), ids=lambda mutant: mutant.label)
def test_a_failing_mutant_gets_a_specific_finding_that_holds(mutant):
    trial = diagnosis.try_out(mutant)
    assert trial.false == []
    assert trial.is_specific or not trial.fails


@pytest.mark.parametrize("slip", SLIPS[::3], ids=lambda slip: f"{slip.stage}: {slip.new[:30]}")
def test_a_slip_is_one_finding_at_its_stage_and_piece(slip):
    assert diagnosis.is_placed(slip)


def test_three_faults_are_three_findings_in_the_order_to_mend_them():
    of_boxes = {slip.stage: slip for slip in reversed(SLIPS) if slip.program == "boxes"}
    trial = diagnosis.try_out(of_boxes["clearing"].mutant(of_boxes["shape"], of_boxes["printing"]))
    assert [finding.stage for finding in trial.findings] == ["printing", "shape", "clearing"]
