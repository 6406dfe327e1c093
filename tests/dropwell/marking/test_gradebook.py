import pytest

from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.gradebook import Gradebook
from dropwell.marking.lms.systems import System
from dropwell.marking.rubric import read_rubric
from game import InputError
from game.builtin import built_in_game
from tests.dropwell.marking.classes import GRADEBOOK

MOODLE = (
    '\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Feedback comments"\n'
    '"Participant 5","Åsa Ø","Submitted - 2 hours late",,20.00,"two\nlines, ""quoted"""\n'
    '"Participant 55","Bo Li","No submission",,20.00,\n'
)
GERMAN = "ID-Nr;Name;Bewertung;Bestwertung\r\nTeilnehmer/in5;Jörg;;20,00\r\n"


def row(student, student_id, mark=85):
    return Submission(student, student_id, None, [], "", []), mark


@pytest.mark.parametrize(
    ("text", "encoding", "column", "old", "new"),
    [
        (MOODLE, "utf-8", None, 'late",,', 'late",17.00,'),
        (MOODLE, "utf-16-le", None, 'late",,', 'late",17.00,'),
        (GERMAN, "cp1252", "Bewertung", ";;20", ";17,00;20"),
    ],
)
def test_only_the_one_cell_changes(text, encoding, column, old, new):
    book = Gradebook(text.encode(encoding), column)
    _, unmatched = book.fill([row("Åsa", "5"), row("Stray", "6")], System.MOODLE)
    assert book.to_bytes() == text.replace(old, new).encode(encoding)
    assert unmatched.submissions == ["Stray (6)"]


def test_a_windows_1252_gradebook_keeps_its_names():
    text = "Student,ID,HW (8)\r\nPoints Possible,,10\r\n"
    text += "Šimon O\N{RIGHT SINGLE QUOTATION MARK}Neil,7,\r\n"
    book = Gradebook(text.encode("cp1252"), None)
    assert book.fill([row("šimon_o_neil", "x")], System.PLAIN)[1].submissions == []
    assert book.to_bytes() == text.replace(",7,", ",7,8.50").encode("cp1252")


def test_moodle_tells_who_was_late():
    rows, unmatched = Gradebook(MOODLE.encode(), None).fill([row("Åsa", "5")], System.MOODLE)
    assert (rows[0].is_late, unmatched.students) == (True, ["Bo Li (55)"])


def test_a_plain_folder_is_matched_by_login_or_name_and_never_twice():
    book = Gradebook(GRADEBOOK.encode(), "8")
    rows = [row(name, name) for name in ("ada_right", "kim", "Kim Keeps")]
    assert book.fill(rows, System.PLAIN)[1].submissions == ["kim (kim)", "Kim Keeps (Kim Keeps)"]
    assert book.to_bytes() == GRADEBOOK.replace("9.00,,", "9.00,34.00,").encode()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GRADEBOOK, r"--column` with `HW1 \(7\)` or `HW2 \(8\)`"),
        ("Student,ID,HW2 (8)\nAda,1,\n", "how many points"),
        ("name,mark\nAda,1\n", "neither Canvas"),
        ("", "neither Canvas"),
    ],
)
def test_an_export_that_cannot_be_filled(text, cause):
    with pytest.raises(InputError, match=cause):
        Gradebook(text.encode(), None)


def test_weights_are_rescaled_where_a_game_lacks_a_stage():
    weights = read_rubric("", built_in_game("t-blocks")).weights
    assert "clearing" not in weights
    assert (sum(weights.values()), weights["falling"]) == pytest.approx((100, 2_000 / 85))


@pytest.mark.parametrize(
    "text", ["warning = 1", "weights = 3", "[weights]\nshape = -1", "=", "warning_cost = nan"]
)
def test_a_bad_rubric_is_refused(text):
    with pytest.raises(InputError):
        read_rubric(text, built_in_game("pentominoes"))


def test_a_canvas_export_that_a_spreadsheet_has_rearranged():
    text = "HW2 (8),ID,Student\n40,,Points Possible\n,11.0,Ada\n,12.0,Bo\n"
    book = Gradebook(text.encode(), None)
    _, unmatched = book.fill([row("ada", "11")], System.CANVAS)
    assert (book.to_bytes().splitlines()[2], unmatched.students) == (b"34.00,11.0,Ada", ["Bo (12)"])
