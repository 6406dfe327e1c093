import io
import zipfile

import pytest

from game.assessment import cases as making
from game.assessment.inputs.saved import Inputs
from game.assessment.known.budget import Budget
from game.assessment.known.matcher import coverage
from game.assessment.stages.checks import checks_of, make_checks
from game.builtin import built_in_game
from game.engine.rules import legal_moves
from game.formats.gamefile import read_game
from game.replay.runs import play_text
from tests import naive, programs
from tests.support import DOMINOES, L_BLOCKS, dropwell

UNLISTED = ["top-row-stays", "two-rows-only", "low-rows-only", "refuses-right-wall",
            "refuses-top-row", "turns-up-to-seven", "one-wrong-rotation", "small-prefixes-only",
            "spaces-only", "thousand-moves-only"]  # fmt: skip
SEEDS = range(2)


def cases_of(game, seed):
    return making.cases_of(built_in_game(game), seed)


@pytest.mark.parametrize("game", programs.SOURCES)
def test_the_saved_cases_are_what_the_search_finds(game):
    searched = make_checks(Inputs(built_in_game(game), 0, uses_saved=False))
    saved = checks_of(built_in_game(game))
    assert [each[:3] for each in saved] == [each[:3] for each in searched], (
        "run scripts/save_cases.py"
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_no_case_is_passed_by_dropping_nothing(seed):
    assert all("#" in case.answer for case in cases_of("pentominoes", seed) if case.moves)


@pytest.mark.parametrize("game", programs.SOURCES)
def test_the_answers_are_right_and_no_piece_lands_sticking_out(game):
    program, height = programs.build(game), built_in_game(game).grid.height
    for case in cases_of(game, 0):
        assert case.answer == program(case.text)
        assert not case.moves or case.answer == naive.output(case.text.splitlines())
        assert all(
            y < height
            for drop in play_text(case.text, built_in_game(game)).drops
            for _, y in drop.places
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "mistake"), [*programs.KNOWN_MISTAKES, *(("pentominoes", name) for name in UNLISTED)]
)
def test_every_seed_catches_the_mistake(game, mistake):
    program = programs.build(game, mistake)
    for seed in SEEDS:
        assert any(program(case.text) != case.answer for case in cases_of(game, seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_clears_of_one_two_and_three_rows_low_and_high(seed):
    drops = [
        drop
        for case in cases_of("pentominoes", seed)
        for drop in play_text(case.text, built_in_game("pentominoes")).drops
    ]
    clears = {(len(drop.cleared), min(drop.cleared) > 5) for drop in drops if drop.cleared}
    assert clears >= {(rows, is_high) for rows in (1, 2, 3) for is_high in (False, True)}


def test_every_rotation_is_seen_at_both_walls():
    seen = set()
    for case in cases_of("pentominoes", 0):
        if case.answer.count("#") == 5 * len(case.moves):
            for move in case.moves:
                walls = {move.column, move.column + move.shape.width - 1} & {0, 9}
                seen |= {(move.piece, move.rotation % 4, wall) for wall in walls}
    assert len(seen) == 6 * 4 * 2


def contacts_in(text, game):
    """For each drop that one piece alone stops: the two moves, and the columns where they touch."""
    owners = {}
    for drop in play_text(text, game).drops:
        if drop.cleared:
            return
        under = {x: owners[x, y - 1] for x, y in drop.places if (x, y - 1) in owners}
        if drop.row and len({id(each) for each in under.values()}) == 1:
            yield next(iter(under.values())).move, drop.move, [*under]
        owners |= dict.fromkeys(drop.places, drop)


def ways_in(texts, game):
    ways = set()
    for base, move, columns in (each for text in texts for each in contacts_in(text, game)):
        ways.add(("meets", base[:2], move[:2], move.column - base.column))
        if len(columns) == 1:
            ways |= {
                (role, m[:2], columns[0] - m.column) for role, m in (("under", base), ("on", move))
            }
    return ways


@pytest.mark.parametrize(("name", "seed"), [("t-blocks", 0), ("t-blocks", 1), ("pentominoes", 1)])
def test_two_rotations_meet_in_every_way(name, seed):
    game, moves = built_in_game(name), legal_moves(built_in_game(name))
    pairs = (f"{a.text}\n{b.text}\n" for a in moves for b in moves if 0 in (a.column, b.column))
    possible = {way for way in ways_in(pairs, game) if name == "t-blocks" or way[0] != "meets"}
    assert len(possible) > 50
    assert possible <= ways_in((case.text for case in cases_of(name, seed)), game)


def test_an_early_case_needs_nothing_from_a_later_one():
    def needs(case):
        is_turned = any(move.rotation for move in case.moves)
        clears = any(
            drop.cleared for drop in play_text(case.text, built_in_game("pentominoes")).drops
        )
        return (
            "clearing"
            if clears
            else "rotation"
            if is_turned
            else "several lines"
            if case.moves[1:]
            else ""
        )

    firsts = {}
    for case in cases_of("pentominoes", 0):
        firsts.setdefault(needs(case), case.stage)
    assert [*firsts.items()] == [
        ("", "printing"), ("several lines", "reading"), ("rotation", "rotation"),
        ("clearing", "clearing"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (DOMINOES, naive.Rules(4, 3, True, {"I": "##"})),
        (L_BLOCKS, naive.Rules(4, 4, False, {1: "#./#./##", 2: "..#/###"})),
    ],
    ids=["dominoes", "l-blocks"],
)
def test_a_game_of_ones_own_gets_cases_with_right_answers(text, rules):
    game = read_game(text)
    cases = making.cases_of(game)
    for case in cases:
        lines, filled = case.text.splitlines(), game.filled
        wells = naive.wells(rules, lines)
        assert len(wells) == len(lines) + 1
        printed = [row.strip("|") for row in case.answer.splitlines() if len(row.strip("|")) == 4]
        squares = ["".join("#" if mark == filled else "." for mark in row) for row in printed]
        shown = wells[1:] if game.output.every_drop else wells[-1:]
        assert squares == [row for well in shown for row in well]
    found = (pair for case in cases for pair in coverage(game, case.moves, Budget(10**6)))
    assert {"column-from-one", "sinks", "last-line-twice"} <= {
        m.id for m, caught in found if caught
    }


def test_the_command_and_the_page_give_the_same_files(tmp_path, client):
    assert dropwell("cases", "--out", tmp_path, "--game", "t-blocks", "--seed", 5).returncode == 0
    files = {path.name: path.read_bytes() for path in sorted(tmp_path.iterdir())}
    archive = zipfile.ZipFile(io.BytesIO(client.get("/games/t-blocks/cases.zip?seed=5").data))
    assert files == {name: archive.read(name) for name in archive.namelist()}
    assert cases_of("t-blocks", 0) != cases_of("t-blocks", 1)


def test_a_file_that_differs_is_not_overwritten(tmp_path):
    mine = tmp_path / f"{cases_of('t-blocks', 0)[-1].name}.in"
    mine.write_text("my own")
    assert dropwell("cases", "--out", tmp_path, "--game", "t-blocks").returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my own"]
