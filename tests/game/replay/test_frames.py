import random

import pytest

from game.replay.frames import frame_at, timing
from game.replay.runs import play_text
from game.teaching.lessons import lessons
from tests import naive
from tests.support import CASES, TWO_ROWS, picture


def marked(frame, state):
    rows = enumerate(reversed(frame.board.sky + frame.board.well))
    return {(x, y) for y, row in rows for x, square in enumerate(row) if state in square.states}


def test_a_piece_appears_above_the_well_and_falls_a_row_a_frame():
    run = play_text("5 4")
    assert frame_at(run, 0, 1).sentence == (
        "T appears above the well, in rotation 4, with its leftmost square in column 5."
    )
    for tick, row in enumerate(range(8, 0, -1), 1):
        frame = frame_at(run, 0, tick)
        assert marked(frame, "falling") == {(6, row), (5, row + 1), (6, row + 1), (7, row + 1)}
        assert marked(frame, "filled") == set()
    assert frame_at(run, 1).sentence == "T stops here: column 6 rests on the floor."
    assert frame_at(run, 1).board.floor == {6}


def test_the_squares_that_stop_a_piece_are_marked_and_named():
    frame = frame_at(play_text("\nD r0 c6\nH r1 c6"), 2)
    assert frame.sentence == "H stops here: column 7 rests on the D from line 2."
    assert marked(frame, "blocking") == {(7, 3)}
    assert marked(frame, "newest") == {(6, 5), (7, 5), (7, 4), (8, 4), (9, 4)}


def test_landing_full_rows_and_the_clear_are_separate_frames():
    run = play_text(TWO_ROWS)
    landed, full, cleared = frame_at(run, 4, 13), frame_at(run, 4, 14), frame_at(run, 5)
    assert landed.sentence == (
        "G stops here: column 7 rests on the M from line 3, and columns 8 and 9 on the floor."
    )
    assert marked(landed, "clearing") == set()
    assert full.sentence == "Rows 0 and 1 are full."
    assert marked(full, "clearing") == {(x, y) for x in range(10) for y in (0, 1)}
    assert cleared.sentence.startswith(f"{landed.sentence} Rows 0 and 1 vanish")
    assert picture(cleared.board.well)[-3:] == [".....#....", "....##....", "....##...."]


def test_a_clear_can_save_a_piece_that_sticks_out():
    run = play_text((CASES / "exact/p-clear-saves-overflow.in").read_text())
    landed = frame_at(run, 22, timing(run.game, run.drops[22])[0])
    assert max(y for _, y in marked(landed, "newest")) >= 12
    assert marked(landed, "overflow") == set()
    assert "down inside the well" in frame_at(run, 23).sentence


def test_neighbours_with_one_letter_are_outlined_apart():
    floor = frame_at(play_text("G r2 c0\nG r2 c2"), 2).board.well[-1]
    assert [square.edges for square in floor[:4]] == ["sw", "es", "sw", "es"]


@pytest.mark.parametrize("seed", range(3))
def test_a_falling_piece_never_disturbs_the_well(seed):
    lines = naive.tidy_game(random.Random(seed), 30)
    run, wells = play_text("\n".join(lines)), naive.wells(naive.PENTOMINOES, lines)
    for step, drop in enumerate(run.drops):
        for tick in range(1, timing(run.game, drop)[0]):
            frame = frame_at(run, step, tick)
            assert picture(frame.board.well) == wells[step]
            assert len(marked(frame, "falling")) == 5


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("0 2,1 1,2 1", "column 2 rests on the T from line 3"),
        ("G r3 c0,H r1 c2,M r1 c5,H r2 c4,G r1 c7", "Rows 0 and 1 vanish"),
        ("B r0 c7,N r0 c3,D r1 c0,H r1 c4", "Row 2 vanishes"),
        ("D r0 c0,D r0 c0,D r2 c8,D r2 c8,M r1 c0,N r1 c7,D r3 c2,H r0 c6", "down inside the well"),
    ],
)
def test_the_last_sentence_says_what_happened(moves, words):
    run = play_text("# a comment\n" + moves.replace(",", "\n"))
    assert words in frame_at(run, len(run.drops)).sentence


def test_the_clean_sweep_ends_with_what_it_promises():
    (run,) = [lesson.run for lesson in lessons() if lesson.run.name == "A clean sweep"]
    assert "the well is empty" in frame_at(run, len(run.drops)).sentence


def test_every_lesson_is_legal_and_says_what_to_watch():
    assert [lesson.run.problems for lesson in lessons()] == [()] * 3
    assert all(lesson.run.caption for lesson in lessons())
