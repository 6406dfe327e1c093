import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dropwell.cli.json_reports import review_json
from game import InputError, expected_output
from game.assessment.cases import cases_of
from game.assessment.known.budget import Budget
from game.assessment.known.examples import smallest_example
from game.assessment.known.matcher import first_difference
from game.assessment.review import review_output
from game.builtin import built_in_game
from game.checking.verdict import compare
from game.formats.decoding import decode
from game.formats.gamefile import read_game
from game.replay.runs import play_text
from tests import naive, programs
from tests.support import (
    CASES,
    T_SAMPLE,
    T_SAMPLE_OUTPUT,
    TWO_ROWS,
    dropwell,
    each_case,
    long_game,
    words_in,
)

TWO_ROWS_OUTPUT = (CASES / "exact/p-two-rows-at-once.ans").read_text()
HEADER = "T block dropped at position 5, rotation 1:\n"


def verdict_on(moves, output):
    return review_of(moves, output).verdict


def review_of(moves, output, drops=4_000_000):
    run = play_text(moves)
    return review_output(run.game, run.moves, output, Budget(drops))


@each_case("exact/*.in")
def test_only_an_exact_output_matches(path):
    output = path.with_suffix(".ans").read_text()
    for pasted in (output, output.rstrip("\n"), output + "\n\n"):
        verdict = verdict_on(path.read_text(), pasted)
        assert (verdict.boards_are_right, verdict.faults) == (True, [])
        assert verdict.matches == (pasted is output) == (not verdict.notes)


@pytest.mark.parametrize(
    ("name", "mistakes"),
    [
        ("sinks", ["sinks"]),
        ("squares-fall", ["fills-lowest-gap"]),
        ("full-row-stays", ["one-row-only", "skips-shifted-row"]),
    ],
)
def test_a_real_students_outputs_are_explained(name, mistakes):
    path = CASES / "wrong-outputs" / name
    result = dropwell("check", path.with_suffix(".in"), path.with_suffix(".out"), "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["matches"], report["mistakes"]) == (1, False, mistakes)
    assert report["first_wrong_drop"] is None


@pytest.mark.slow
@pytest.mark.parametrize(("game", "mistake"), programs.KNOWN_MISTAKES)
def test_each_mistake_is_named_with_a_smallest_file_that_shows_it(game, mistake):
    program = programs.build(game, mistake)
    short = [case for case in cases_of(built_in_game(game)) if 0 < len(case.moves) < 12]
    short.sort(key=lambda case: -len(case.moves))
    wrong = (case for case in short if program(case.text) != case.answer)
    # An empty well gets no name.
    longest = next(case for case in wrong if {*program(case.text)} & {*"#X"})
    review = review_of(longest.text, program(longest.text))
    (((_, form),),) = (each.parts for each in review.explanations if each.ids == (mistake,))
    lines = [move.text for move in smallest_example(built_in_game(game), form)]
    assert program("\n".join([*lines, ""])) != naive.output(lines)
    assert len(lines) <= 5


def test_two_mistakes_at_once():
    pair = ("sinks", "fills-lowest-gap")
    program = programs.build("pentominoes", *pair)
    moves = (CASES / "wrong-outputs/squares-fall.in").read_text() + "N r1 c1\nD r1 c0\n"
    review = review_of(moves, program(moves))
    assert [each.ids for each in review.explanations] == [pair]


@pytest.mark.slow
@pytest.mark.parametrize("mistake", ["anticlockwise", "sinks", "column-from-one"])
def test_a_mistake_is_named_after_it_has_made_the_well_overflow(mistake):
    moves = (CASES / "long-game.in").read_text()
    review = review_of(moves, programs.build("pentominoes", mistake)(moves))
    assert review.mistake_ids == [mistake]
    assert review.explanations[0].at_edge


def test_the_first_wrong_drop_and_the_mistakes_first_effect():
    moves = "0 2\n1 1\n2 1\n5 1\n"
    review = review_of(moves, programs.build("t-blocks", "tunnels")(moves))
    assert (review.verdict.first_wrong_drop, review.verdict.faults, review.mistake_ids) == (
        2,
        [],
        ["tunnels"],
    )
    verdict, (explanation,) = review.verdict, review.explanations
    assert first_difference(verdict.game, verdict.moves, explanation) == verdict.difference


def test_wrong_boards_are_explained_even_if_the_output_then_stops():
    moves = "0 2\n1 1\n2 1\n"
    output = programs.build("t-blocks", "tunnels")(moves)
    review = review_of(moves + "5 1\n5 1\n", "debugging\n" + output)
    assert (review.mistake_ids, len(review.verdict.faults)) == (["tunnels"], 1)


@pytest.mark.parametrize(
    ("spoil", "kind", "line"),
    [
        (lambda text: text.replace("position 5", "pos 5"), "A header is wrong", 11),
        (lambda text: text.replace(HEADER, ""), "A header is missing", 11),
        (lambda text: text.replace("\n\n", "\n"), "blank line after a board is missing", 10),
        (lambda text: text.replace("\n\n", "\n\n\n"), "blank line too many", 11),
        (lambda text: text.replace("\n\n", "\n \n", 1), "trailing spaces", 10),
        (lambda text: text.replace(".\n", ". \n"), "trailing spaces", 2),
        (lambda text: text.replace("\n.", "\n\t."), "starts with extra spaces", 2),
        (lambda text: "Enter a file: " + text, "stray text on the same line", 1),
        (lambda text: text.replace(HEADER, "read 5 1\n" + HEADER), "stray text, such as", 11),
        (lambda text: text.replace(HEADER, HEADER + "--------\n"), "stray text, such as", 12),
        (lambda text: text.replace("X", "#"), "characters are wrong", 8),
        (lambda text: text.replace("X", "1").replace(".", "0"), "characters are wrong", 2),
        (lambda text: text.replace(".", " "), "characters are wrong", 2),
        (lambda text: text.replace("X", "X ").replace(".", ". "), "spaces between", 2),
        (lambda text: text.replace(":\n", ":\n........\n"), "has 9 rows, not 8", 2),
        (lambda text: text.replace("........", "........."), "has 9 squares, not 8", 2),
    ],
)
def test_a_format_fault_in_t_blocks_is_no_board_fault(spoil, kind, line):
    review = review_of(T_SAMPLE, spoil(T_SAMPLE_OUTPUT))
    assert (review.verdict.matches, review.verdict.boards_are_right, review.mistake_ids) == (
        False,
        True,
        [],
    )
    assert [kind in found for found in review.verdict.faults_by_kind] == [True]
    assert review.verdict.faults[0].line == line


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (lambda text: text.replace(" ", "."), "characters are wrong"),
        (lambda text: text.replace(" ", "\0"), "characters are wrong"),
        (lambda text: text.replace("#", "G"), "characters are wrong"),
        (lambda text: text.replace("|", ""), "needs `|` at both ends"),
        (lambda text: text.replace("+", "-"), "The floor is wrong"),
        (lambda text: text.replace("+----------+", ""), "The floor is missing"),
        (lambda text: "File: " + text, "stray text on the same line"),
        (lambda text: "|          |\n" * 4 + text, "has 16 rows, not 12"),
        (lambda text: text[13:], "has 11 rows, not 12"),
    ],
)
def test_a_format_fault_in_pentominoes_is_no_board_fault(spoil, kind):
    verdict = verdict_on(TWO_ROWS, spoil(TWO_ROWS_OUTPUT))
    assert (verdict.matches, verdict.boards_are_right) == (False, True)
    assert [kind in found for found in verdict.faults_by_kind] == [True]


def test_a_full_row_under_a_spare_one_is_not_taken_for_a_floor():
    moves = "5 1\n4 2\n1 1\n0 2\n"
    for old, new in ((":\n", ":\n........\n"), ("\n\n", "\nXXXXXXXX\n\n")):
        verdict = verdict_on(moves, expected_output(moves).replace(old, new))
        assert (verdict.matches, verdict.boards_are_right) == (False, True)


@pytest.mark.parametrize("lines", [0, 20, 21, 25])
def test_output_that_stops_early(lines):
    review = review_of(T_SAMPLE, "".join(T_SAMPLE_OUTPUT.splitlines(True)[:lines]))
    assert (review.verdict.first_wrong_drop, review.verdict.difference) == (lines // 10 + 1, None)
    assert review.mistake_ids == []
    assert all(
        "stops" in kind or "no whole board" in kind for kind in review.verdict.faults_by_kind
    )


def test_an_unknown_mistake_gets_evidence_and_no_name():
    rows = TWO_ROWS_OUTPUT.splitlines(True)
    review = review_of(TWO_ROWS, "".join([*rows[11::-1], rows[12]]))
    assert (review.mistake_ids, review.cut_short) == ([], False)
    assert "upside down" in review.findings[0].summary
    review = review_of(TWO_ROWS, "".join(["|##########|\n", *rows[1:]]))
    assert review.verdict.evidence == [
        "Your well has 10 squares too many, as many as 1 whole row.",
        "Your well still has a full row: row 11 from the floor.",
        "Your well has filled to the top, which hides the cause. Try a shorter file.",
    ]


def test_a_search_that_runs_out_of_work_says_so():
    review = review_of(long_game(5_000), TWO_ROWS_OUTPUT, drops=0)
    assert (review.cut_short, review.mistake_ids) == (True, [])


@given(
    st.sampled_from([(T_SAMPLE, T_SAMPLE_OUTPUT), (TWO_ROWS, TWO_ROWS_OUTPUT)]),
    st.lists(
        st.tuples(st.integers(0, 700), st.integers(0, 130), st.text(" \n\t|#X.+-:T1", max_size=14))
    ),
)
def test_any_change_to_the_output_is_found(case, edits):
    run, output = play_text(case[0]), case[1]
    for start, length, text in edits:
        start %= len(output) + 1
        output = output[:start] + text + output[start + length * (length % 3 == 0) :]
    verdict = compare(run.game, run.moves, output)
    assert verdict.matches == (output == case[1])
    assert any(
        (verdict.matches, verdict.faults, verdict.difference, verdict.other_lines, verdict.notes)
    )
    assert all(fault.kind for fault in verdict.faults)


def test_an_output_past_the_limit_is_refused():
    with pytest.raises(InputError, match="100,000 lines too many"):
        verdict_on(T_SAMPLE, "x\n" * 101_000)


@each_case("outputs/*")
def test_right_boards_are_never_called_wrong(path):
    moves = CASES / "exact" / ("t-sample.in" if path.name[0] == "t" else "p-two-rows-at-once.in")
    run, output = play_text(moves.read_text()), decode(path.read_bytes(), allow_nul=True)
    report = review_json(review_output(run.game, run.moves, output, Budget(99_999)))
    has_fault = "-format-" in path.name or "no-last-newline" in path.name
    assert (report["boards_match"], report["matches"], report["mistakes"]) == (True, False, [])
    assert [finding["stage"] for finding in report["findings"]] == ["printing"] * has_fault


@pytest.mark.parametrize("between", ["", "$ ./tetris\n"])
def test_of_two_runs_the_last_is_judged(between):
    wrong = T_SAMPLE_OUTPUT.replace("XXX..XXX", "XXX..XX.")
    verdict = verdict_on(T_SAMPLE, wrong + between + T_SAMPLE_OUTPUT)
    assert (verdict.boards_are_right, verdict.faults) == (True, [])
    assert not verdict_on(T_SAMPLE, T_SAMPLE_OUTPUT + between + wrong).boards_are_right


def test_an_empty_well_is_given_no_cause():
    review = review_of("D r0 c0", "|          |\n" * 12 + "+----------+\n")
    assert review.mistake_ids == []
    assert [finding.summary for finding in review.findings] == [
        "Your well is empty: none of the pieces is in it."
    ]


def test_no_shape_is_guessed_from_one_output():
    typo = built_in_game("pentominoes").text.replace("##\n##\n#.", "##\n##\n.#")
    moves = "G r0 c0\nD r1 c3\nG r1 c7\nN r0 c2\n"
    review = review_of(moves, expected_output(moves, typo))
    assert (review.verdict.boards_are_right, review.findings) == (False, [])

    review = review_of(T_SAMPLE, T_SAMPLE_OUTPUT.replace("XXX..XXX", "XXX..XX."))
    assert (review.verdict.first_wrong_drop, review.findings) == (2, [])


def test_the_terminal_shows_white_space_and_spells_out_control_characters(tmp_path):
    (tmp_path / "moves").write_text(T_SAMPLE)
    output = "\x1b[2J\n" + T_SAMPLE_OUTPUT.replace("XXX.....\n", "XXX..... \n")
    result = dropwell("check", tmp_path / "moves", "-", stdin=output.encode())
    assert result.returncode == 1
    assert "line 1: \\x1b[2J" in result.stdout.decode()
    assert "line 10    yours: XXX.....·¶" in result.stdout.decode()


def test_the_terminal_takes_windows_output_and_refuses_bad_moves():
    saved = T_SAMPLE_OUTPUT.replace("\n", "\r\n").encode("utf-16")
    assert dropwell("check", CASES / "exact/t-sample.in", "-", stdin=saved).returncode == 0
    result = dropwell("check", CASES / "refused/t-rotation-5-line-2.txt", "-", stdin=saved)
    assert (result.returncode, result.stdout) == (2, b"")


def test_the_page_keeps_a_students_text_as_text(client, link_to):
    page = client.post(link_to(T_SAMPLE) + "/check", data={"output": "<script>alert(1)</script>"})
    assert "<script>alert" not in page.text
    assert "<script>alert(1)</script>" in words_in(page)


@pytest.mark.parametrize("query", ["wrong=0", "wrong=6", "right=3&wrong=3", "wrong=x"])
def test_a_wrong_range_of_moves_is_refused(client, link_to, query):
    assert client.get(f"{link_to(TWO_ROWS)}/check?{query}").status_code == 400


@settings(max_examples=400)
@given(
    size=st.tuples(st.integers(1, 5), st.integers(1, 4)),
    marks=st.permutations("#X. |-+A0"),
    output=st.sampled_from(["last-well", "every-drop"]),
    columns=st.lists(st.integers(0, 4), max_size=8),
)
def test_right_output_matches_in_any_game(size, marks, output, columns):
    game = read_game(
        f'name="Any"\nwidth={size[0]}\nheight={size[1]}\nclears_rows=false\noutput="{output}"\n'
        f'filled="{marks[0]}"\nempty="{marks[1]}"\n[pieces]\nA="#"'
    )
    run = play_text("".join(f"A r0 c{column % size[0]}\n" for column in columns), game)
    assert compare(game, [drop.move for drop in run.legal_drops], "".join(run.output())).matches


@pytest.mark.parametrize(
    ("printed", "words"),
    [("", "Your well is empty."), ("G r0 c5", "the right number of squares")],
)
def test_a_wrong_well_is_described_by_its_squares(printed, words):
    review = review_of("G r0 c0", expected_output(printed, "pentominoes"))
    assert words in review.verdict.evidence[0]


def test_wells_that_are_each_one_drop_behind_are_printed_too_soon():
    lines = T_SAMPLE_OUTPUT.splitlines()
    headers, wells = lines[::10], [lines[n + 1 : n + 9] for n in range(0, len(lines), 10)]
    behind = zip(headers, [["." * 8] * 8, *wells], strict=False)
    output = "".join("\n".join([header, *well, "", ""]) for header, well in behind)
    (finding,) = review_of(T_SAMPLE, output).findings
    assert finding.claim == "Each well is printed before its piece has landed."


def test_a_closing_line_in_place_of_the_last_blank_one_is_a_fault():
    review = review_of(T_SAMPLE, T_SAMPLE_OUTPUT[:-1] + "Done\n")
    assert [*review.verdict.faults_by_kind] == ["The blank line after a board is missing."]
