import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import InputError, expected_output
from game.builtin import built_in_game
from game.engine.rules import legal_moves
from game.formats.gamefile import read_game
from game.replay.frames import frame_at
from game.replay.runs import play_text
from tests.support import DOMINOES, L_BLOCKS, ROOT, dropwell

KEYS = ["name", "width", "height", "clears_rows", "notation", "output", "filled", "program"]
VALUES = ["1", "0", "true", "1.5", '""', '"#"', '"\\u0000"', "[]", '["#"]', "[[1]]", "{}", "{a=1}",
          "2026-01-01", '"every-drop"', '"position-rotation"', "{gcc_flags=1}"]  # fmt: skip


def test_a_t_block_exam_becomes_an_l_block_exam(tmp_path):
    (tmp_path / "l.toml").write_text(L_BLOCKS, encoding="utf-16")
    result = dropwell("run", "-", "--game", tmp_path / "l.toml", stdin=b"1 2")
    assert result.stdout.decode().split("\n") == [
        "L block dropped at position 1, rotation 2:",
        *["----", "----", "---@", "-@@@"],
        *["", ""],
    ]


def test_the_smallest_game_file_uses_the_pentomino_notation_and_output():
    assert (
        expected_output("i r0 c0\nI r5 c3\nI r1 c2", DOMINOES) == "|    |\n|    |\n|  ##|\n+----+\n"
    )


def test_a_game_file_copied_from_a_web_page():
    copied = DOMINOES.replace(" ", "\N{NO-BREAK SPACE}")
    assert expected_output("I r0 c1", copied) == "|    |\n|    |\n| ## |\n+----+\n"


def test_tetrominoes():
    rows = expected_output("I r0 c0\nI r0 c4\nO r0 c8\nS r0 c0", "tetrominoes").split("\n")
    assert rows[-5:-2] == ["|          |", "| ##       |", "|##      ##|"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("width = 4", "width = ", "Line 2: `width =`: this is not valid TOML"),
        ("width = 4", "wdith = 4", "`wdith` is an unknown key"),
        ("width = 4", "", "`width` is missing"),
        ("width = 4", "width = 41", "`width` must be a whole number from 1 to 40"),
        ("width = 4", "width = true", "`width` must be"),
        ("height = 3", "height = 101", "`height` must be a whole number from 1 to 100"),
        ("true", '"yes"', "`clears_rows` must be true or false"),
        ("true", 'true\nnotation = "chess"', "`notation` must be"),
        ("true", 'true\nfilled = " "', "`filled` must differ"),
        ("true", 'true\nempty = "\\n"', "`empty` holds '\\n', which is not a printable"),
        ('"##"', '".."', "`pieces.I` is empty"),
        ('"##"', '"#.\\n.#"', "`pieces.I` is disconnected"),
        ('"##"', '"#########"', "`pieces.I` is too big: 9 by 1"),
        ('"##"', '"#####"', "`pieces.I` is too big for the well"),
        ('"##"', '"#o"', "`pieces.I` holds 'o'"),
        ('"##"', '["#.", "##"]', "`pieces.I` must have as many squares"),
        ('"##"', '"##"\ni = "#"', "`pieces.i` is there twice"),
        ('"##"', '"##"\nempty = "."', "`pieces.empty` is in the wrong place"),
        ("I =", "long =", "`pieces.long` must be named by one letter"),
        ("[pieces]", 'notation = "position-rotation"\n[pieces]\nA = "#"', "just one piece"),
        ('"##"', '"##"\n[program]\ninput_file = "../x"', "`program.input_file`"),
        ('"##"', '"##"\n[program]\ngcc_flags = ["-Wl,-x"]', "`program.gcc_flags`"),
        ('"##"', "[" * 2_000, "nest too deeply"),
        ('"##"', '"##"' + "\n" * 40_000, "at most 32 kB"),
    ],
    ids=range(24),
)
def test_a_wrong_game_file_names_the_key(old, new, message):
    with pytest.raises(InputError) as caught:
        read_game(DOMINOES.replace(old, new))
    assert message in str(caught.value)


def test_the_terminal_blames_the_game_file(tmp_path):
    (tmp_path / "bad.toml").write_text("name = \n")
    result = dropwell("run", "-", "--game", "bad.toml", cwd=tmp_path)
    assert result.returncode == 2
    assert result.stderr.startswith(b"bad.toml:1: ")


def test_only_the_t_blocks_rotations_are_not_turns():
    assert built_in_game("pentominoes").turns_clockwise
    assert not built_in_game("t-blocks").turns_clockwise


@pytest.mark.slow
@settings(max_examples=500)
@given(
    st.dictionaries(st.sampled_from([*KEYS, "pieces.I"]), st.sampled_from(VALUES), max_size=2),
    st.just("") | st.text(max_size=10),
)
def test_any_game_file_gives_a_playable_game_or_a_message(changes, tail):
    keys = {"name": '"x"', "width": 3, "height": 3, "clears_rows": "true", "pieces.I": '"##"'}
    text = "".join(f"{key} = {value}\n" for key, value in (keys | changes).items()) + tail
    try:
        game = read_game(text)
    except InputError as error:
        assert str(error).isprintable()  # noqa: PT017
    else:
        run = play_text(legal_moves(game)[0].text, game)
        assert (run.problems, frame_at(run, 1).number) == ((), 1)


def test_the_game_files_in_the_manual_work():
    corners, exam = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/games.md").read_text(), re.S)
    assert expected_output("L r1 c0", corners).endswith("|##    |\n|#     |\n+------+\n")
    assert expected_output("5 3", exam).endswith(".......X\n.....XXX\n\n")


@pytest.mark.parametrize(
    "name", ["\u843d\u3000\u4e0b", "\u0645\u06cc\u200c\u0631", "A\u202fB\u200dC"]
)
def test_a_name_may_hold_any_scripts_spaces_and_joiners(name):
    assert read_game(DOMINOES.replace("Dominoes", name)).name == name
