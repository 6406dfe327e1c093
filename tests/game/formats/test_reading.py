import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import InputError, expected_output
from game.formats.decoding import decode, stream_lines
from game.replay.runs import play_text
from tests.support import CASES, T_SAMPLE, T_SAMPLE_OUTPUT, each_case

SCRAPS = [*'HhTrRcC0159 \t\n\r,;"#/-.\xa0é\0', "//", "rotation", "position", "H r1 c6\n", "5 1\n"]


def problem_in(moves):
    with pytest.raises(InputError) as caught:
        expected_output(moves)
    return caught.value.problem


@each_case("untidy/*")
def test_untidy_files_read_as_the_tidy_one(path):
    answer = "t-sample" if path.name.startswith("t-") else "p-two-rows-at-once"
    assert expected_output(path.read_bytes()) == (CASES / f"exact/{answer}.ans").read_text()


@each_case("refused/*")
def test_bad_files_are_refused_at_the_bad_line(path):
    line = int(path.stem.rpartition("-")[2])
    problem = problem_in(path.read_bytes())
    assert (problem.line, problem.text) == (line, path.read_text().split("\n")[line - 1])


def test_an_error_quotes_the_line_and_says_what_is_allowed():
    assert str(problem_in("N r0 c0\n\nD r1 c8")) == (
        "Line 3: `D r1 c8`: turned once, D is 4 wide, so its column can be 0 to 6."
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    data = f"# café\n{T_SAMPLE}".replace("\n", line_end).encode(encoding)
    assert decode(data) == f"# café\n{T_SAMPLE}"


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf5\xc2\xa01 # caf\xe9\n",
        "5 1 # 、あ\n".encode("shift_jis"),
        b"# \x81\x8d\r5\xa01",
        b"# padding\n" * 40_000 + b"5\xa01",
        ("# padding\r\n" * 40_000 + "5 1").encode("utf-16"),
    ],
    ids=["joined", "shift-jis", "unassigned", "late", "long-utf-16"],
)
def test_files_in_odd_encodings_open(data):
    for text in (decode(data), "\n".join(stream_lines(io.BytesIO(data)))):
        assert play_text(text).tidy_text == "5 1\n"


def test_utf_8_that_does_not_look_like_prose_is_still_utf_8():
    text = "\x1b[41m  \x1b[0m█\n" * 20
    assert decode(text.encode()) == text


def test_a_line_end_split_between_two_reads_counts_once():
    data = b"#" * 1_000 + b"\n" * 261_143 + b"\r\n5 1"
    assert len(list(stream_lines(io.BytesIO(data)))) == 261_145


@pytest.mark.parametrize(
    "title",
    ["Lab 3", "T blocks", "Homework 2, 2026", "2005 practical exam", "sep=;", "Тест 1", "作业二",
     '"Position","Rotation"', "pos rot", "x,r"],
)  # fmt: skip
def test_a_title_is_skipped_with_a_notice(title):
    run = play_text(f"{title}\n{T_SAMPLE}")
    assert "".join(run.output()) == T_SAMPLE_OUTPUT
    assert [(notice.line, notice.text) for notice in run.notices] == [(1, title)]


@pytest.mark.parametrize(
    "typo",
    ["O 1", "5 l", "51", "five 1", "5 left", "5 1 first", "Hr1c6", "HH r1 c6", "H rl c6", "H",
     "piece r1 c6", "H one six", "H rot1 col6", "5.5 1.0", "-1 1", "\u0665 1", "H r1 r6"],
)  # fmt: skip
@pytest.mark.parametrize("rest", ["5 1", "H r1 c6"])
def test_a_mistyped_first_move_is_never_a_title(typo, rest):
    assert problem_in(f"{typo}\n{rest}").line == 1


@pytest.mark.parametrize(
    ("moves", "tidy"),
    [
        ("rotation position\n1 5", "5 1\n"),
        ("Rotation (1-4);Position (0-7)\n1;5", "5 1\n"),
        ("column,piece,turns\n6,H,1", "H r1 c6\n"),
        ("piece\tcolumn\tturns\nH\t6\t1", "H r1 c6\n"),
    ],
)
def test_a_header_in_another_order_is_followed(moves, tidy):
    assert play_text(moves).tidy_text == tidy


@pytest.mark.parametrize("header", ["Rotation first, and then, position", "Rotation;Spalte"])
def test_a_doubtful_header_is_refused_by_name(header):
    assert "`position rotation`" in problem_in(f"{header}\n1 2").cause


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\n# nothing\n", "empty"),
        (b"some words\nand more", "no move follows"),
        (b"\x00\x01\x02\xff", "binary"),
        (b"PK\x03\x04", "Excel"),
        ("5 1\n".encode("utf-16-le"), "byte-order mark"),
        (b"/* Lab work */\n#include <stdio.h>\nint main(void) {}", "C program"),
        (b"/*\n * 1 2\n */\n#include <stdio.h>\n", "C program"),
        (T_SAMPLE_OUTPUT.encode(), "program's output"),
        (b"5 1\n" + b"1" * 4_097, "4,096 characters"),
        (b"\n" * (2**20 + 1), "1 MB"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_the_wrong_kind_of_file_is_named(data, cause):
    assert cause in problem_in(data).cause


def test_every_bad_line_is_listed_and_nothing_after_the_first_is_played():
    run = play_text("0 1\n9 1\n5 1\n\n3 7\n")
    assert [problem.line for problem in run.problems] == [2, 5]
    assert run.tidy_text == "0 1\n"


@settings(max_examples=1_000)
@given(st.binary() | st.lists(st.sampled_from(SCRAPS)).map(lambda parts: "".join(parts).encode()))
def test_any_bytes_give_moves_or_problems(data):
    try:
        run = play_text(decode(data))
    except InputError as error:
        message = str(error)
    else:
        assert run.drops or run.problems
        message = " ".join(map(str, run.problems))
    assert message.isprintable()


@pytest.mark.parametrize(
    ("moves", "tidy", "notices"),
    [
        ("1) H r1 c6\n2) N 0 0", "H r1 c6\nN r0 c0\n", []),
        ("H,1.0,6.00", "H r1 c6\n", []),
        ('No;Piece;Turns;Column;Why\n1;H;1;6;"a; b # c"\n2;N;0;0', "H r1 c6\nN r0 c0\n", [1]),
        ("Remarks,Rotation,Position\nfirst one,1,5\n,2,0", "5 1\n0 2\n", [1]),
        ("Position,Rotation,Position notes\n5,1,a, b and c", "5 1\n", [1]),
        ("position rotation note\n5 1 at the wall\n0 1", "5 1\n0 1\n", [1]),
        ("```\n5 1\n```\n", "5 1\n", [1, 3]),
        ("ann@lab:~/hw 2$ cat tetris1.txt\n5 1\nann@lab:~/hw 2$ ", "5 1\n", [1, 3]),
        ("C:\\Users\\ann> type a.txt\n5 1\n\nC:\\Users\\ann>", "5 1\n", [1, 4]),
        ("(base) ann@mac hw % cat a\n5 1\n(base) ann@mac hw %", "5 1\n", [1, 3]),
        ("position,rotation\n#5,1\n#TODO!\n### 3\n0,1", "0 1\n", [1]),
    ],
)
def test_ordinary_files_are_read_and_what_is_skipped_is_named(moves, tidy, notices):
    run = play_text(moves)
    assert (run.tidy_text, run.problems) == (tidy, ())
    assert [notice.line for notice in run.notices] == notices


@pytest.mark.parametrize("header", ["position,rotation", "Spalte,Drehung", "Position,Rotation,Why"])
@pytest.mark.parametrize(
    "row", ["NaN,1", "#N/A,1", "#WERT!,1", "####,1", "left,1", "1,#REF!", "#REF!,#REF!"]
)
@pytest.mark.parametrize("above", ["", "0,1\n"])
def test_a_damaged_row_is_never_skipped(header, row, above):
    assert problem_in(f"{header}\n{above}{row}\n5,1").line == 2 + bool(above)


@pytest.mark.parametrize(
    "moves", ["0 1\n$ cat b\n5 1", "0 1\n$ 5 1", "0 1\n$ H r1 c6", "0 1\n5.1 1"]
)
def test_a_prompt_among_the_moves_is_an_error(moves):
    assert problem_in(moves).line == 2


def test_a_file_for_a_game_that_is_not_recognised_says_how_to_choose_it():
    assert "`--game tetrominoes`" in problem_in("I r0 c0\nO r0 c8").cause
    assert "--game" not in problem_in("X r0 c0").cause
