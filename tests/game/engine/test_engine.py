import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import InputError, expected_output
from game.engine.well import row_pictures
from game.formats.gamefile import read_game
from game.replay.frames import frame_at
from game.replay.runs import play_text
from tests import naive
from tests.support import each_case, picture

SEEDS = st.integers(0, 10**9)
SMALL_PIECES = {"A": "#", "B": "##", "C": "###", "L": "#./##", "U": "#.#/###", "S": ".##/##."}


def assert_same_wells(run, expected):
    assert len(run.legal_drops) == len(expected) - 1
    for step, well in enumerate(expected):
        assert row_pictures(run.game.grid, run.well_after(step), "#", ".") == well
        assert picture(frame_at(run, step).board.well) == well


@each_case("exact/*.in")
def test_output_is_exact(path):
    assert expected_output(path.read_bytes()).encode() == path.with_suffix(".ans").read_bytes()


@each_case("exact/*.in")
def test_the_naive_simulator_is_right_too(path):
    assert naive.output(path.read_text().splitlines()) == path.with_suffix(".ans").read_text()


def test_an_empty_file_prints_the_empty_well_or_nothing():
    assert expected_output("", "pentominoes") == "|          |\n" * 12 + "+----------+\n"
    assert expected_output("", "t-blocks") == ""


def test_a_clear_that_is_not_enough_still_overflows():
    game = 'name="x"\nwidth=2\nheight=3\nclears_rows=true\n[pieces]\nI="##"\nL="#.\\n#.\\n##"'
    assert expected_output("L r0 c0", game) == "|  |\n|# |\n|# |\n+--+\n"
    with pytest.raises(InputError, match=r"Line 2: .* sticks out 1 row"):
        expected_output("L r0 c0\nL r0 c0", game)


@pytest.mark.slow
@settings(max_examples=25)
@given(SEEDS)
def test_pentomino_games_that_clear_rows_match_the_naive_simulator(seed):
    lines = naive.tidy_game(random.Random(seed), 50)
    run = play_text("\n".join(lines))
    assert any(drop.cleared for drop in run.drops)
    assert_same_wells(run, naive.wells(naive.PENTOMINOES, lines))

    cleared = 0
    for number, drop in enumerate(run.drops, 1):
        cleared += len(drop.cleared)
        assert drop.well.bit_count() == 5 * number - 10 * cleared


@given(st.lists(st.builds("{} {}".format, st.integers(0, 6), st.integers(1, 4)), min_size=1))
def test_t_blocks_match_the_naive_simulator(lines):
    assert_same_wells(play_text("\n".join(lines)), naive.wells(naive.T_BLOCKS, lines))


@settings(max_examples=300)
@given(SEEDS, st.integers(3, 5), st.integers(3, 9), st.booleans())
def test_any_small_game_matches_the_naive_simulator(seed, width, height, clears_rows):
    pieces = "".join(f'{name} = "{rows}"\n' for name, rows in SMALL_PIECES.items())
    game = read_game(
        f'name="x"\nwidth={width}\nheight={height}\nclears_rows={str(clears_rows).lower()}\n'
        + "[pieces]\n"
        + pieces.replace("/", "\\n")
    )
    choose = random.Random(seed).choice
    lines = [
        f"{choose('ABCLUS')} r{choose(range(9))} c{choose(range(width - 1))}" for _ in range(30)
    ]
    expected = naive.wells(naive.Rules(width, height, clears_rows, SMALL_PIECES), lines)
    assert_same_wells(play_text("\n".join(lines), game), expected)
