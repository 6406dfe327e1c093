"""One example of each kind that `python -m benchmarks --only diagnosis` measures in full."""

from dataclasses import replace

import pytest

from benchmarks import diagnosis, mutants
from benchmarks.claims import is_true
from benchmarks.slips import SLIPS, Slip
from benchmarks.witness import Witness
from game.assessment.stage import Stage

pytestmark = pytest.mark.slow

MUTANTS = [each for each in mutants.sample(4, seed=2) if each.label.startswith("boxes")]
ONE_OF_EACH_STAGE = {slip.stage: slip for slip in SLIPS}


@pytest.mark.parametrize("path", mutants.RIGHT_PROGRAMS, ids=lambda path: path.parent.name)
def test_a_right_program_gets_no_finding(path):
    assert diagnosis.graded(mutants.program(path)).is_right


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.label)
def test_a_mutant_gets_a_specific_finding_that_holds_or_is_right_on_other_games(mutant):
    trial = diagnosis.try_out(mutant)
    assert (trial.false, trial.slips_through) == ([], False)
    assert trial.is_specific == bool(trial.findings)
    assert trial.findings or not trial.fails


def test_a_mutant_that_the_cases_miss_would_be_noticed(monkeypatch):
    right = diagnosis.graded(mutants.program(mutants.RIGHT_PROGRAMS[0]))
    monkeypatch.setattr(diagnosis, "graded", lambda mutant: right)
    assert diagnosis.try_out(Slip("boxes", "", "count == 10", "count == 11").mutant()).slips_through


@pytest.mark.parametrize("slip", ONE_OF_EACH_STAGE.values(), ids=ONE_OF_EACH_STAGE)
def test_a_slip_is_one_finding_at_its_stage_and_piece(slip):
    assert diagnosis.is_placed(slip)


def test_three_faults_are_three_findings_in_the_order_to_fix_them():
    of_boxes = {slip.stage: slip for slip in reversed(SLIPS) if slip.program == "boxes"}
    trial = diagnosis.try_out(of_boxes["clearing"].mutant(of_boxes["shape"], of_boxes["printing"]))
    assert [finding.stage for finding in trial.findings] == ["printing", "shape", "clearing"]


def test_a_false_finding_is_caught(tmp_path):
    mutant = Slip(
        "boxes", "shape", "{1, 1, 0, 0}, {1, 0, 0, 0}", "{1, 1, 0, 0}, {0, 0, 0, 0}"
    ).mutant()
    (finding,), witness = diagnosis.graded(mutant).findings, Witness(mutant, tmp_path)
    assert (finding.summary, is_true(witness, finding)) == ("G has 1 square missing.", True)
    for change in (
        {"stage": Stage.CLEARING},
        {"claim": "The moon is in the way."},
        {"claim": "G has 2 squares missing."},
        {"claim": "A full row stays in the well: row 0.", "stage": Stage.CLEARING},
        {"pieces": ("G", "H")},
        {"pieces": ()},
    ):
        assert is_true(witness, replace(finding, **change)) is False, change
