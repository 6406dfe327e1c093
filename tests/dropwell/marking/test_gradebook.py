import csv
import io

import pytest

from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.gradebook import Gradebook
from dropwell.marking.lms.roster import match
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


def handed(student, student_id):
    return Submission(student, student_id, None, [], "", [])


def fill(book, system, *who):
    """Return the submissions as they were matched, and the file to import if each gets 85."""
    matched = match(book, [handed(*each) for each in who], system)
    students = filter(None, (each.enrolled for each in matched))
    return matched, book.to_import({student.id: student.scaled(85) for student in students})


def owners(matched):
    return [each.enrolled and each.enrolled.id for each in matched]


def table(text):
    return list(
        csv.reader(io.StringIO(text.lstrip("\ufeff")), delimiter=";" if ";" in text else ",")
    )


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
    matched, written = fill(book, System.MOODLE, (book.students[0].name, "5"), ("Stray", "6"))
    assert table(written.decode(encoding)) == table(text.replace(old, new))[:2]
    assert owners(matched) == ["5", None]


def test_a_windows_1252_gradebook_keeps_its_names():
    text = "Student,ID,HW (8)\r\nPoints Possible,,10\r\n"
    text += "Šimon O\N{RIGHT SINGLE QUOTATION MARK}Neil,7,\r\n"
    _, written = fill(Gradebook(text.encode("cp1252"), None), System.PLAIN, ("šimon_o_neil", "x"))
    assert written == text.replace(",7,", ",7,8.50").encode("cp1252")


def test_moodle_tells_who_was_late():
    book = Gradebook(MOODLE.encode(), None)
    matched, _ = fill(book, System.MOODLE, ("Åsa Ø", "5"), ("Bo Li", "55"))
    assert [each.is_late for each in matched] == [True, False]


def test_a_plain_folder_is_matched_by_login_or_name_and_never_twice():
    who = [(name, name) for name in ("ada_right", "kim", "Kim Keeps")]
    matched, written = fill(Gradebook(GRADEBOOK.encode(), "8"), System.PLAIN, *who)
    assert owners(matched) == ["11", None, None]
    assert written.decode().splitlines() == [
        "Student,ID,SIS Login ID,Section,HW2 (8)",
        "Points Possible,,,,40.00",
        '"Right, Ada",11,ada,A,34.00',
    ]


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
    "text",
    [
        "warning = 1",
        "weights = 3",
        "[weights]\nshape = -1",
        "=",
        "warning_cost = nan",
        "partial_credit = 0",
    ],
)
def test_a_bad_rubric_is_refused(text):
    with pytest.raises(InputError):
        read_rubric(text, built_in_game("pentominoes"))


def test_a_canvas_export_that_a_spreadsheet_has_rearranged():
    text = "HW2 (8),ID,Student\n40,,Points Possible\n,11.0,Ada\n,12.0,Bo\n"
    book = Gradebook(text.encode(), None)
    assert fill(book, System.CANVAS, ("ada", "11"))[1].splitlines()[2:] == [b"34.00,11.0,Ada"]
