from functools import cache
from itertools import combinations

import pytest

from dropwell.marking.rubric import WEIGHTS
from game.assessment.score import checks_of, full_score, score
from game.builtin import built_in_game
from game.formats.gamefile import read_game
from game.observing.calibration import calibrate
from game.observing.workarounds import Feed
from tests import naive
from tests.game.stand_ins import FAULTS, PENTOMINOES, StandIn, with_faults
from tests.support import DOMINOES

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


def score_of(program):
    return score(calibrate(program.game, cache(program)), 0)


@cache
def lost_with(*faults):
    return {stage: each.lost for stage, each in score_of(with_faults(*faults)).items() if each.lost}


@pytest.mark.parametrize("game", [PENTOMINOES, built_in_game("tetrominoes"), read_game(DOMINOES)])
def test_a_right_program_passes_every_check(game):
    assert score_of(StandIn(game)) == full_score(game, 0)
    names = [check[:2] for check in checks_of(game, 0)]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("fault", FAULTS)
def test_an_error_is_charged_once_and_each_loss_has_an_input_that_fails(fault):
    assert list(lost_with(fault)) == [STAGES[fault]]
    for check in lost_with(fault)[STAGES[fault]]:
        output = with_faults(fault)(Feed(check.input)).output.decode()
        assert output != naive.output(check.input.splitlines()), check


def test_a_piece_that_never_lands_earns_nothing_at_any_stage():
    def shape(self, name, turns):
        return StandIn.shape(self, name, turns) if name != "D" else None

    scores = score_of(StandIn(shape=shape))
    lost = {check.name for each in scores.values() for check in each.lost}
    of_d = {check.name for check in checks_of(PENTOMINOES, 0) if "D" in check.name}
    assert of_d <= lost
    assert all(
        scores[stage].lost for stage in ("reading", "shape", "rotation", "position", "falling")
    )


def test_a_stage_with_no_code_earns_nothing():
    def fall(self, well, piece):
        return {(x, y - self.height) for x, y in piece}

    steps = {"fall": fall, **FAULTS["no clearing"]}
    scores = score_of(StandIn(shape=lambda self, name, _: StandIn.shape(self, name, 0), **steps))
    assert [stage for stage, each in scores.items() if not each.passed] == [
        "rotation",
        "falling",
        "clearing",
    ]


def independent(pair):
    return not FAULTS[pair[0]].keys() & FAULTS[pair[1]].keys()


@pytest.mark.slow
@pytest.mark.parametrize("pair", [*filter(independent, combinations(FAULTS, 2))][::3], ids=str)
def test_a_further_slip_raises_no_mark(pair):
    def total(*faults):
        counts = full_score(PENTOMINOES, 0)
        return -sum(
            WEIGHTS[s] * len(lost) / counts[s].checks for s, lost in lost_with(*faults).items()
        )

    assert total(*pair) <= min(map(total, pair))


def test_a_check_of_reading_names_a_piece_only_if_that_piece_is_why_it_is_lost():
    assert [check.name for check in lost_with("skips line 1")["reading"]] == [
        "plays the first line once"
    ]

    def shape(self, name, turns):
        return StandIn.shape(self, name, turns) if name != "D" else None

    reasons = {check.name: check.reason for check in score_of(StandIn(shape=shape))["reading"].lost}
    assert (
        reasons["plays the second line once"] == "D never lands, which costs its share of reading"
    )


def test_a_program_that_prints_no_well_is_not_told_that_its_pieces_never_land():
    scores = score_of(StandIn(show=lambda self, well: "done\n"))
    assert {check.reason for check in scores["reading"].lost} == {"no piece shows in the output"}


def test_rows_that_are_emptied_but_not_moved_down_earn_nothing_for_keeping_a_row():
    def clear(self, well):
        return {(x, y) for x, y in well if y not in self.full_rows(well)}

    clearing = score_of(StandIn(clear=clear))["clearing"]
    assert clearing.passed  # rows with nothing above them
    assert {check.reason for check in clearing.lost if check.name.startswith("keeps")} == {
        "a single full row is not cleared rightly, so keeping a row earns nothing"
    }


def test_clearing_that_could_not_be_tried_is_not_called_wrong():
    scores = score_of(StandIn(lines=lambda self, feed: feed.text.splitlines()[:1]))
    assert {check.reason for check in scores["clearing"].lost} == {
        "the program could not be brought to fill a row"
    }
