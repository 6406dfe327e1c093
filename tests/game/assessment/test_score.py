"""Marks and findings are views of the same results."""

from functools import cache
from itertools import combinations

import pytest

from dropwell.marking.rubric import WEIGHTS
from game.assessment.cases import cases_of
from game.assessment.following import fault_in_the_way, followed_through, note_on_following
from game.assessment.stages.checks import checks_of
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import Judgement
from game.assessment.steps import Step
from game.builtin import built_in_game
from game.formats.gamefile import read_game
from game.formats.movefile import as_written
from game.observing.calibration import calibrate
from game.observing.runs import Runs
from tests.game.stand_ins import FAULTS, PENTOMINOES, StandIn, assessed, with_faults
from tests.support import DOMINOES

NARROW = 'name="Narrow"\nwidth=2\nheight=9\nclears_rows=true\n[pieces]\nI="###"'
STAGES = {
    "no final newline": "printing",
    "upside down": "printing",
    "reads the keyboard": "reading",
    "skips line 1": "reading",
    "holds 100 lines": "reading",
    "no lower case": "reading",
    "G lacks a square": "shape",
    "anticlockwise": "rotation",
    "columns from 1": "position",
    "one square stops it": "falling",
    "no clearing": "clearing",
    "one row at a time": "clearing",
}


@cache
def with_these(*faults):
    return assessed(with_faults(*faults))


def lost(assessment):
    return {stage for stage, score in assessment.score.items() if score.share < 1}


def total(assessment):
    return sum(WEIGHTS[stage] * score.share for stage, score in assessment.score.items())


def without_d(self, name, turns):
    return StandIn.shape(self, name, turns) if name != "D" else None


@pytest.mark.parametrize("game", [PENTOMINOES, built_in_game("tetrominoes"), read_game(DOMINOES)])
def test_a_right_program_passes_every_check_even_when_it_is_examined(game):
    exam, checks = Examination(calibrate(game, Runs(StandIn(game))), Step.FINISH), checks_of(game)
    assert {check.examine(exam, check.files).judgement for check in checks} == {Judgement.RIGHT}
    assert len({check[:2] for check in checks}) == len(checks)
    inputs = {as_written(moves) for check in checks for moves in check.files}
    assert inputs == {case.text for case in cases_of(game)}


def test_a_game_whose_piece_fits_only_once_it_is_turned():
    assert lost(assessed(with_faults("no final newline", game=read_game(NARROW)))) == {"printing"}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_costs_at_least_a_third_of_its_stage_and_nothing_else(fault):
    assert lost(with_these(fault)) == {STAGES[fault]}
    assert with_these(fault).score[STAGES[fault]].share <= 2 / 3


@pytest.mark.parametrize("fault", ["skips line 1", "reads the keyboard", "upside down"])
def test_a_fault_that_spoils_most_files_costs_most_of_its_stage(fault):
    assert with_these(fault).score[STAGES[fault]].share <= 1 / 3


def test_a_piece_that_never_lands_earns_nothing_at_any_stage_and_is_said_to_hide_them():
    assessment = assessed(StandIn(shape=without_d))
    of_d = {each for (_, name), each in assessment.results.items() if "D" in name.split()[:2]}
    (finding,) = assessment.findings
    assert of_d == {Judgement.WRONG}
    assert (
        {"shape", "rotation", "position", "falling"}
        <= lost(assessment)
        == {"shape", *finding.hides}
    )
    assert fault_in_the_way(assessment) is None


def test_a_stage_with_no_code_earns_nothing():
    def fall(self, well, piece):
        return {(x, y - self.height) for x, y in piece}

    steps = {"fall": fall, **FAULTS["no clearing"]}
    program = StandIn(shape=lambda self, name, _: StandIn.shape(self, name, 0), **steps)
    assessment = assessed(program)
    unwritten = {each.stage for each in assessment.findings if each.is_idle}
    assert {stage for stage, each in assessment.score.items() if not each.share} == unwritten
    assert unwritten == {"falling", "rotation", "clearing"}


def independent(pair):
    return not FAULTS[pair[0]].keys() & FAULTS[pair[1]].keys()


@pytest.mark.slow
@pytest.mark.parametrize("pair", [*filter(independent, combinations(FAULTS, 2))][::7], ids=str)
def test_a_further_slip_raises_no_mark_and_every_loss_has_a_finding(pair):
    both = with_these(*pair)
    assert total(both) <= min(total(with_these(fault)) for fault in pair)
    assert lost(both) == {stage for each in both.findings for stage in (each.stage, *each.hides)}


def test_rows_that_are_emptied_but_not_moved_down_earn_nothing_for_keeping_a_row():
    def clear(self, well):
        return {(x, y) for x, y in well if y not in self.full_rows(well)}

    results = assessed(StandIn(clear=clear)).results
    assert {each for (_, name), each in results.items() if "a gap" in name} == {Judgement.WRONG}


def test_what_one_fault_hides_is_judged_on_the_mended_copy():
    one_line = {"lines": lambda self, feed: feed.text.splitlines()[:1]}
    assessment = assessed(StandIn(**one_line, **FAULTS["one row at a time"]))
    fault = fault_in_the_way(assessment)
    assert (fault.stage, fault.hides) == ("reading", ("falling", "clearing"))
    assert assessment.stages["clearing"] == "not reached"

    followed = followed_through(assessment, fault, with_these("one row at a time"))
    assert total(followed) == pytest.approx(total(with_these("one row at a time")) - 15)
    assert [each.stage for each in followed.findings] == ["reading", "clearing"]
    assert "reading earns nothing" in note_on_following(fault)
