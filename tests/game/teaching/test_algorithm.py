import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.builtin import BUILT_IN, EXERCISES, built_in_game
from game.engine.rules import legal_moves
from game.engine.searching import Searcher
from game.engine.well import to_bits
from game.formats.gamefile import read_game
from game.formats.movefile import as_written
from game.replay.frames import check_position
from game.replay.runs import play_text
from game.teaching.algorithm import Action, filled, play
from game.teaching.arrays import explain
from game.teaching.lectures import frame_of, scenes_for, slides_of, written_scenes
from game.teaching.pseudocode import pseudocode
from game.teaching.tracing import array_of, trace, well_after
from tests.support import CASES, CYCLE, DOMINOES, L_BLOCKS, T_SAMPLE

GAMES = [*map(built_in_game, BUILT_IN), read_game(DOMINOES), read_game(L_BLOCKS)]
TO_THE_TOP = "D r0 c0\n" * 3 + "".join(f"G r2 c{column}\n" for column in (2, 4, 6, 8))


@st.composite
def runs(draw):
    """Games that clear rows, and then random moves, which may overflow."""
    game = draw(st.sampled_from(GAMES))
    moves = Searcher(game, draw(st.integers(0, 99))).long_game(draw(st.integers(0, 12)))
    moves += draw(st.lists(st.sampled_from(legal_moves(game)), min_size=1, max_size=8))
    return play_text(as_written(moves), game)


def moments(run):
    for step in range(len(run.drops) + 1):
        for tick, each in enumerate(trace(run, step)):
            yield step + bool(tick), each


@given(runs())
def test_the_trace_gives_the_engines_wells(run):
    game, well = run.game, well_after(run, 0)
    for step, drop in enumerate(run.drops):
        piece = array_of(drop.move.shape, 1)
        list(play(well, piece, 0, drop.move.column, game.headroom, game.clears_rows))
        for array in (well, trace(run, step)[-1].well):  # the second did its own turning
            assert to_bits(game.grid, ((x, y) for y, x in filled(array[::-1]))) == drop.well
        for each in trace(run, step):
            check_position(run, step, each.tick)


@pytest.mark.parametrize("text", [TO_THE_TOP, T_SAMPLE + "# and no more"])
def test_the_pseudocodes_lines_are_the_traces(text):
    run = play_text(text)
    listed = [line for line, _ in pseudocode(run.game, True) if line]
    seen = [each.moment.line for _, each in moments(run)]
    assert {*listed} - {Action.NEXT} == {*seen} - {Action.NEXT}
    first_drop = [
        line for line in dict.fromkeys(seen[:60]) if line not in (Action.NEXT, Action.PRINT)
    ]
    assert first_drop == sorted(first_drop, key=listed.index)


@pytest.mark.parametrize("from_top", [True, False])
@pytest.mark.parametrize("text", [CYCLE, (CASES / "exact/p-clear-saves-overflow.in").read_text()])
def test_every_index_in_a_sentence_is_that_of_the_marked_square(text, from_top):
    def marked(board):
        rows = zip(board.numbers, [*board.sky, *board.well, *board.under], strict=True)
        (place,) = [
            (number, x)
            for number, row in rows
            for x, square in enumerate(row)
            if {"tested", "failing"} & {*square.states}
        ]
        return place

    run = play_text(text)
    for number, each in moments(run):
        shown = explain(run, number, each, from_top)
        found = list(map(int, re.findall(r"-?\d+", shown.sentence)))
        if shown.line is Action.TEST:
            i, j, row = found[:3]
            column = shown.variables["column"]
            assert found[4] == (column if "well[" in shown.sentence else row + i)
            assert marked(shown.pieces["piece"]) == (i, j)
            assert marked(shown.board) == (row + i, column + j)
            assert shown.variables == {"row": row, "column": column, "i": i, "j": j}
        elif shown.line is Action.TURN:
            (i, j), last = marked(shown.pieces["piece"]), shown.variables["size"] - 1
            assert marked(shown.pieces["turned"]) == ((j, last - i) if from_top else (last - j, i))
            assert found[2:] == [i, j, *marked(shown.pieces["turned"])]
        assert shown.board.numbers[len(shown.board.sky)] == (0 if from_top else 11)


@given(runs() | st.just(play_text(TO_THE_TOP)), st.booleans())
def test_every_index_that_is_shown_is_in_its_array(run, from_top):
    grid = run.game.grid
    for number, each in moments(run):
        shown = explain(run, number, each, from_top)
        for indexes in re.findall(r"well\[(.*?)\]`", shown.sentence):
            sums = [sum(map(int, index.split(" + "))) for index in indexes.split("][")]
            assert all(
                0 <= n < size for n, size in zip(sums, (grid.height, grid.width), strict=False)
            )
        assert 0 <= shown.variables.get("r", 0) < grid.height
        if "Every row has been counted" in shown.sentence:
            assert each.moment.row < run.game.headroom


def test_a_lecture_for_any_game_neither_turns_unseen_nor_asks_what_it_has_shown():
    for game in GAMES:
        scenes = {scene.title: scene for scene in scenes_for(game)}
        (move,) = play_text(scenes["One drop"].moves[0], game).moves
        assert move.rotation == game.notation.first_rotation
        asked, task = scenes["Your turn"], scenes["The task"]
        assert all(asked.moves[:number] != task.moves[:number] for number in asked.drops)


def test_a_clicker_needs_about_ten_presses_for_a_drop():
    run = play_text(CYCLE)
    for step, drop in enumerate(run.drops):
        assert 8 <= sum(each.is_stop for each in trace(run, step)) - 3 * len(drop.cleared) <= 12


@pytest.mark.parametrize("slug", EXERCISES)
def test_a_lectures_scenes_all_have_slides_and_legal_moves(slug):
    slides = slides_of(game := built_in_game(slug), written_scenes(game))
    assert len({id(slide.scene) for slide in slides}) >= 10
    assert not any(slide.run.problems for slide in slides)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_any_game_gets_a_lecture_that_skips_no_step_and_asks_nothing_trivial(game):
    slides = slides_of(game, list(scenes_for(game)))
    assert {slide.scene.view for slide in slides} == {"watch", "algorithm", "predict"}
    assert not any(slide.run.problems for slide in slides)
    moments = [trace(run, step)[tick] for scene, run, step, tick in slides if scene.lines]
    copied = [
        each.well[each.moment.row] for each in moments if each.moment.line is Action.COPY_DOWN
    ]
    assert bool(copied) == any(not any(row) for row in copied)  # The top row is seen to empty.
    assert all(run.drops[step].row for scene, run, step, _ in slides if scene.view == "predict")
    _, run, step, _ = [slide for slide in slides if slide.scene.title == "The task"][-1]
    assert step == len(run.drops)


def test_a_question_whose_drop_fills_a_row_says_so():
    game = built_in_game("pentominoes")
    questions = [
        each for each in slides_of(game, written_scenes(game)) if each.scene.view == "predict"
    ]
    assert frame_of(questions[-1]).sentence.endswith("which will vanish.")
