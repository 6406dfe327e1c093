"""A mark is sure, or it waits for the lecturer."""

import re
import zipfile

import pytest

from dropwell.marking.folder import Folder
from tests.dropwell.marking.classes import boxes, mark, refusal_of, rows_of, zip_of
from tests.dropwell.marking.test_decisions import CLASS, EXPORT, LATE, RIGHT, cells, column
from tests.programs import changed_code
from tests.support import CASES

pytestmark = pytest.mark.slow

HEADER = "id,student,mark,extra,comment,late_waived,program_mark,approved\n"
PAUSING = changed_code("table", "top++;", "{ int usleep(); usleep(1); top++; }")[1]
WITH_A_PAUSE = CLASS | {"slipsam_12_902_tetris.c": PAUSING}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class.zip").write_bytes(zip_of(WITH_A_PAUSE))
    (tmp_path / "export.csv").write_text(EXPORT)
    return tmp_path


def decide(folder, *rows):
    (folder / "out/adjustments.csv").write_text(HEADER + "".join(f"{row}\n" for row in rows))


def test_which_marks_wait_and_why(tmp_path, short_search):
    programs = {path.name: path.read_text() for path in (CASES / "marks").glob("*.c")}
    programs["no-show.c"] = boxes("    print_well();\n", "")
    programs["no-clearing.c"] = boxes("        clear_rows();", "")
    programs["does-not-build.c"] = boxes("int n;", "int n")
    programs["archive.rar"] = "Rar!"
    (tmp_path / "class.zip").write_bytes(zip_of(programs))
    said = mark(tmp_path)
    reasons = {
        "two-slips": "Checks that could not be judged",
        "sleeps-an-hour": "a copy that skips its pauses",
        "no-show": "a copy with one fault mended",
        "archive": "No program was found",
    }
    waiting = {name for name, waits in column(tmp_path, "waits").items() if waits == "yes"}
    assert waiting == set(reasons)
    for name, reason in reasons.items():
        assert re.search(f"^Waits: {name} .*{reason}", said, re.M), name
    assert column(tmp_path, "mark")["sleeps-an-hour"] == "0"


@pytest.mark.parametrize(
    ("decision", "cell"),
    [("12,,70,,,,,", "7.00"), ("12,,,-5,,,70,", "6.50"), ("12,,,-5,,,,yes", "9.50")],
)
def test_a_waiting_mark_is_only_a_proposal_until_it_is_decided(folder, decision, cell):
    said = mark(folder, "--gradebook", "export.csv")
    assert "Waits: Slip, Sam (12), with 100 proposed. It was judged on a copy that skips" in said
    assert "skips its pauses" in (folder / "out/index.html").read_text()
    decide(folder, "11,,,-5,,,,", "12,,,-5,,,,")
    mark(folder)
    assert (column(folder, "mark")["12"], column(folder, "status")["12"]) == ("95", "waits")
    assert cells(folder) == cells(folder, "gradebook-2.csv") == ["9.50"]
    feedback = zipfile.ZipFile(folder / "out/feedback.zip").read("slipsam_12_902_tetris.c").decode()
    for text in (feedback, (folder / "out/reports/slipsam-12.html").read_text()):
        assert "waiting for your lecturer" in text
        assert not re.search(r"\bof (10|100|11\.8)\b|9\.50", text)

    decide(folder, "11,,,-5,,,,", decision)
    assert "Waits" not in mark(folder)
    assert (cells(folder), cells(folder, "gradebook-3.csv")) == (["9.50", cell], [cell])


def test_an_approval_is_for_the_proposal_that_was_shown(folder):
    mark(folder, "--gradebook", "export.csv")
    decide(folder, "12,,,,,,,yes")
    mark(folder)
    assert "Cleared" not in mark(folder)
    (folder / "export.csv").write_text(EXPORT.replace("12,", "12,4"))
    assert "Cleared `approved` for Slip, Sam" in mark(folder, "--gradebook", "export.csv")
    assert (cells(folder), column(folder, "approved", "adjustments.csv")["12"]) == (["10.00"], "")

    decide(folder, "12,,,,,,,yes")
    mark(folder)
    assert cells(folder) == ["10.00", "10.00"]
    worse = PAUSING.replace("rotation - 1", "0 * rotation")
    (folder / "class.zip").write_bytes(zip_of(WITH_A_PAUSE | {"slipsam_12_950_tetris.c": worse}))
    assert "Cleared `approved`" in mark(folder)
    assert cells(folder) == ["10.00"]


def test_a_late_submission_replaces_the_zero_for_missing_work_once_approved(folder):
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    (folder / "export.csv").write_text(EXPORT.replace("13,", "13,0.00"))
    (folder / "rubric.toml").write_text("late_cost = 20")
    said = mark(folder, "--gradebook", "export.csv", "--rubric", "rubric.toml")
    assert "Waits: Late, Lee (13), with 80 proposed. The export has `0.00`" in said
    decide(folder, "13,,,5,,,,yes")
    mark(folder)
    assert cells(folder, "gradebook-2.csv") == ["8.50"]


def test_a_style_mark_clears_no_flag(folder):
    (folder / "class.zip").write_bytes(zip_of(dict.fromkeys(CLASS, RIGHT)))
    mark(folder)
    decide(folder, "11,,,-5,,,,", "12,,,-5,,,,yes")
    mark(folder)
    assert column(folder, "status") == {"11": "needs a look", "12": "marked"}


@pytest.mark.parametrize("style_mark", [0, 10])
def test_a_folder_of_format_3_opens_and_a_mark_that_an_upgrade_lowers_waits(folder, style_mark):
    """Release e554e43 marked it twice, and in between Ada lost 5. Here it gave Sam 90, too."""
    zipfile.ZipFile(CASES / "marks-format-3.zip").extractall(folder / "out")
    (folder / "class.zip").write_bytes(zip_of(CLASS))
    history = Folder(folder / "out").load("history")
    history["12"]["marks"] = [90]
    Folder(folder / "out").store("history", history)
    decide(folder, "11,,,-5,Style,,,", f"12,,,{style_mark},,,,")
    for _ in range(2):
        said = mark(folder, seed=None)
        assert re.findall("Waits: (.*?), with .*? proposed. (.*?),", said) == [
            ("Slip, Sam (12)", "It had 90 before")
        ]
        assert cells(folder) == cells(folder, "gradebook-2.csv") == ["9.50"]
    assert "Changed: Right" not in said


def test_whatever_a_fresh_export_lacks_is_offered_again(folder):
    (folder / "class.zip").write_bytes(zip_of(CLASS))
    mark(folder, "--gradebook", "export.csv")
    (folder / "export.csv").write_text(EXPORT.replace("11,", "11,10").replace("12,", "12,8.24"))
    decide(folder, "12,,95,,,,,")
    mark(folder, "--gradebook", "export.csv")
    assert "Wrote" not in mark(folder, "--gradebook", "export.csv")
    (folder / "out/gradebook-2.csv").unlink()
    assert "Import gradebook-3.csv" in mark(folder, "--gradebook", "export.csv")
    assert cells(folder, "gradebook-3.csv") == ["9.50"]


def test_a_wrong_game_on_a_second_run_changes_nothing(folder):
    mark(folder, "--gradebook", "export.csv")
    before = {path: path.read_bytes() for path in (folder / "out").glob("*.*") if path.is_file()}
    assert "most programs get less" in refusal_of(folder, "--game", "pentominoes")
    assert before == {path: path.read_bytes() for path in before}
    assert "as T blocks" in mark(folder)


def test_a_class_that_is_right_for_another_game_gets_no_mark(tmp_path):
    mirrored = changed_code("table", "rotation - 1", "(rotation + 1) % 4")[1]
    (tmp_path / "class.zip").write_bytes(zip_of({f"s{n}.c": mirrored for n in range(3)}))
    assert "Give `--game`" in refusal_of(tmp_path)
    assert not (tmp_path / "out/marks.csv").exists()
    assert mark(tmp_path, "--game", "t-blocks").count("Is it the right game?") == 3
    assert [row["waits"] for row in rows_of(tmp_path / "out/marks.csv")] == ["yes"] * 3
