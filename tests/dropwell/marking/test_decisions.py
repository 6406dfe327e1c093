"""What a marks folder keeps from one run to the next."""

import subprocess
import zipfile

import pytest

from dropwell.marking.adjustments import Adjustment, Adjustments
from game import InputError
from tests.dropwell.marking.classes import SANDBOX, mark, rows_of, zip_of
from tests.programs import changed_code
from tests.support import CASES, DROPWELL, dropwell

RIGHT, UNTURNED = changed_code("table")[1], changed_code("table", "rotation - 1", "0 * rotation")[1]
CLASS = {"rightada_11_901_tetris.c": RIGHT, "slipsam_12_902_tetris.c": UNTURNED}
LATE = {"latelee_LATE_13_903_tetris.c": RIGHT + "/* Lee */"}
EXPORT = (
    'Student,ID,Lab (8)\nPoints Possible,,10\n"Right, Ada",11,\n"Slip, Sam",12,\n"Late, Lee",13,\n'
)
HEADER = "id,student,mark,extra,comment,late_waived\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class.zip").write_bytes(zip_of(CLASS))
    (tmp_path / "export.csv").write_text(EXPORT)
    (tmp_path / "rubric.toml").write_text("late_cost = 20")
    return tmp_path


def cells(folder, name="gradebook.csv"):
    return [row["Lab (8)"] for row in rows_of(folder / "out" / name)][1:]


@pytest.mark.slow
def test_an_appeal_and_then_a_late_submission(folder):
    mark(folder, "--gradebook", "export.csv", "--rubric", "rubric.toml", "--seed", 5)
    path = folder / "out/adjustments.csv"
    decided = path.read_bytes().replace(b'"Slip, Sam",,,', b'"Slip, Sam",95,,Appeal <upheld>')
    path.write_bytes(decided)
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    (folder / "export.csv").unlink()

    said = mark(folder)
    assert "1 program had to be run" in said
    assert "Changed: Slip, Sam (12): 82.4 to 95, because of adjustments.csv" in said
    assert "New: Late, Lee (13): 80" in said
    assert (cells(folder), path.read_bytes()) == (["10.00", "9.50", "8.00"], decided)
    feedback = zipfile.ZipFile(folder / "out/feedback.zip").read("slipsam_12_902_tetris.c").decode()
    assert "Mark: 95 out of 100\nThe gradebook will show 9.50 out of 10." in feedback
    assert "Appeal &lt;upheld&gt;" in (folder / "out/reports/slipsam-12.html").read_text()
    assert (folder / "out/sources/slipsam-12/tetris.c").read_text() == UNTURNED

    path.write_bytes(decided.replace(b'"Late, Lee",,,,', b'"Late, Lee",,-2.5,,yes'))
    mark(folder)
    assert cells(folder) == ["10.00", "9.50", "9.75"]
    assert "No mark has changed." in mark(folder)
    assert "100 to 0, because of another game" in mark(folder, "--game", "pentominoes")


@pytest.mark.slow
def test_a_folder_of_format_1_opens_with_its_edits(folder):
    """It was written by release 7518bf6, and then Sam's cell was changed to 9."""
    zipfile.ZipFile(CASES / "marks-format-1.zip").extractall(folder / "out")
    edited = (folder / "out/gradebook.csv").read_bytes()
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    said = mark(folder, "--gradebook", "export.csv")
    assert "holds no settings" in said
    assert (folder / "out/gradebook.csv").read_bytes() == edited
    assert cells(folder, "gradebook.new.csv") == ["10.00", "9", "10.00"]
    assert len(rows_of(folder / "out/marks.csv")) == 3


@pytest.mark.slow
def test_two_runs_at_once_and_then_damage_lose_nothing(folder):
    command = [DROPWELL, "mark", "class.zip", "--out", "out", "--gradebook", "export.csv", *SANDBOX]
    runs = [subprocess.Popen(command, cwd=folder) for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    marks = (folder / "out/marks.csv").read_bytes()
    assert not list(folder.glob("out/*.new.*"))

    for path in (folder / "out/.dropwell").iterdir():
        path.write_bytes(b"\xff[1, {" + path.read_bytes()[9:])
    refused = dropwell("mark", "class.zip", "--out", "out", *SANDBOX, cwd=folder)
    assert (refused.returncode, b"are damaged" in refused.stderr) == (2, True)
    assert "2 programs had to be run" in mark(folder, "--game", "t-blocks")
    assert (folder / "out/marks.csv").read_bytes() == marks


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "007,Zoë,92.5,,Très bien,yes", "utf-8"),
        (
            "sep=;\r\nID;Student;Mark;Extra;Comment;Late waived\r\n"
            "7;Zoë;92,5;;Très bien;TRUE\r\n;;;;;\r\n",
            "cp1252",
        ),
        (
            "Appeals\n\ncomment\tid\tmark\textra\tlate_waived\nTrès bien\t7.0\t92.50%\t\tx\n",
            "utf-16",
        ),
    ],
)
def test_adjustments_are_read_as_a_spreadsheet_saves_them_and_only_added_to(
    tmp_path, text, encoding
):
    path = tmp_path / "adjustments.csv"
    path.write_bytes(text.encode(encoding))
    Adjustments(path).add_rows({"007": "Zoë", "8": "=Al, B"})
    assert path.read_bytes().decode(encoding).startswith(text)
    assert path.read_bytes().decode(encoding).count("8") == 1
    assert Adjustments(path).of("007") == Adjustment(92.5, 0, "Très bien", True)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7,A,ninety,,,", "Line 3: `mark` must be a number from 0 to 100, not `ninety`"),
        ("7,A,,101,,", "Line 3: `extra` must be"),
        ("7,A,,,,maybe", "Line 3: `late_waived` must be"),
        (",A,50,,,", "Line 3: this row has no `id`"),
        ("6,A,50,,,", "Line 3: an earlier row for the id `6`"),
        ("7,A,,,so, you see,no", "Line 3: this row has more cells"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, row, cause):
    (tmp_path / "adjustments.csv").write_text(f"{HEADER}6,B,40,,,\n{row}\n")
    with pytest.raises(InputError, match=cause):
        Adjustments(tmp_path / "adjustments.csv")
