"""What a marks folder keeps from one run to the next."""

import re
import subprocess
import zipfile

import pytest

from dropwell.marking.folder import Folder
from dropwell.marking.settings import MarkingSettings, remember, with_remembered
from tests.dropwell.marking.classes import SANDBOX, mark, rows_of, table_of_answers, zip_of
from tests.programs import changed_code
from tests.support import CASES, DROPWELL, dropwell

RIGHT, UNTURNED = changed_code("table")[1], changed_code("table", "rotation - 1", "0 * rotation")[1]
CLASS = {"rightada_11_901_tetris.c": RIGHT, "slipsam_12_902_tetris.c": UNTURNED}
LATE = {"latelee_LATE_13_903_tetris.c": RIGHT + "/* Lee */"}
EXPORT = (
    'Student,ID,Lab (8)\nPoints Possible,,10\n"Right, Ada",11,\n"Slip, Sam",12,\n"Late, Lee",13,\n'
)
HEADER = "id,student,mark,extra,comment,late_waived,program_mark\n"
SAM = 82.4

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class.zip").write_bytes(zip_of(CLASS))
    (tmp_path / "export.csv").write_text(EXPORT)
    (tmp_path / "rubric.toml").write_text("late_cost = 20")
    return tmp_path


def cells(folder, name="gradebook.csv"):
    return [row["Lab (8)"] for row in rows_of(folder / "out" / name)][1:]


def decide(folder, *rows):
    (folder / "out/adjustments.csv").write_text(HEADER + "".join(f"{row}\n" for row in rows))


def column(folder, name, table="marks.csv"):
    return {row["id"]: row[name] for row in rows_of(folder / "out" / table)}


def edit(folder, old, new, name="gradebook.csv"):
    text = (folder / "out" / name).read_text()
    assert old in text
    (folder / "out" / name).write_text(text.replace(old, new))


def test_an_appeal_and_then_a_late_submission(folder):
    mark(folder, "--gradebook", "export.csv", "--rubric", "rubric.toml")
    path = folder / "out/adjustments.csv"
    decided = path.read_bytes().replace(b'"Slip, Sam",,,', b'"Slip, Sam",95,,Appeal <upheld>')
    path.write_bytes(decided)
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    (folder / "export.csv").unlink()

    said = mark(folder)
    assert "1 program had to be run" in said
    assert f"Changed: Slip, Sam (12): {SAM} to 95, because of adjustments.csv" in said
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


def test_an_appeal_can_keep_extra_and_lateness_and_what_has_no_effect_is_named(folder):
    (folder / "class.zip").write_bytes(zip_of(CLASS | {"latelee_LATE_13_903_tetris.c": "#\nmain("}))
    assert "Needs a look: latelee" in mark(folder, "--rubric", "rubric.toml")
    decide(folder, "11,,,3,,yes,", "12,,70,5,,,60", "13,,,4,,,90", "14,,50,,,,")
    said = mark(folder)
    assert column(folder, "mark") == {"11": "100", "12": "70", "13": "74"}
    assert ("Needs a look" in said, column(folder, "needs_a_look")["13"]) == (False, "")
    assert re.findall("No effect: (.*?) in adjustments.csv", said) == [
        "the id `14`",
        "`extra` for rightada (11)",
        "`late_waived` for rightada (11)",
        "`program_mark` for slipsam (12)",
        "`extra` for slipsam (12)",
    ]
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    assert "latelee (13) has a new program, but your decision" in mark(folder)


def test_a_new_folder_has_a_seed_that_only_the_lecturer_sees(folder):
    (folder / "class.zip").write_bytes(zip_of({"cheat_14_904_tetris.c": table_of_answers()}))

    def seed():
        return re.search(r"seed (\d+)", (folder / "out/index.html").read_text())[1]

    assert "a table of their answers" in mark(folder, seed=None)
    secret = seed()
    assert column(folder, "mark") == {"14": "11.8"}
    feedback = zipfile.ZipFile(folder / "out/feedback.zip").read("cheat_14_904_tetris.c").decode()
    pages = [*folder.glob("out/reports/*"), folder / "out/projector.html"]
    assert not any(secret in text for text in (feedback, *(page.read_text() for page in pages)))
    assert ("0 programs had to be run" in mark(folder, seed=None), seed()) == (True, secret)
    assert "answers are in the kit" in mark(folder, "--seed", 0)
    assert column(folder, "mark") == {"14": "100"}


def test_a_folder_of_format_1_opens_with_its_edits(folder):
    """It was written by release 7518bf6, and then Sam's cell was changed to 9."""
    zipfile.ZipFile(CASES / "marks-format-1.zip").extractall(folder / "out")
    edit(folder, "12,82.4", "12,90", "marks.csv")
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    said = mark(folder, "--gradebook", "export.csv", seed=None)
    assert ("holds no settings" in said, "seed is 0" in said) == (True, True)
    assert "Changed: Slip, Sam (12): 82.4 to 90" in said
    assert column(folder, "mark", "adjustments.csv") == {"11": "", "12": "90", "13": ""}
    # The export is fresh, and has none of them.
    assert cells(folder) == cells(folder, "gradebook-2.csv") == ["10.00", "9.00", "10.00"]


def test_a_folder_of_format_2_opens_with_its_edits(folder):
    """Release 176e91a marked it twice. In between, Sam's cell became 9, and Ada lost 5."""
    zipfile.ZipFile(CASES / "marks-format-2.zip").extractall(folder / "out")
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    said = mark(folder, seed=None)
    assert re.findall("Changed: .*", said) == [
        "Changed: Slip, Sam (12): 82.4 to 90, because of adjustments.csv"
    ]
    assert "seed is 0" in said
    assert column(folder, "comment", "adjustments.csv")["11"] == "Style"
    assert column(folder, "program_mark", "adjustments.csv")["11"] == ""
    # The manual said to import gradebook.csv, which had none of these.
    assert cells(folder) == cells(folder, "gradebook-2.csv") == ["9.50", "9.00", "8.00"]
    assert not list(folder.glob("out/*.new.*"))


def test_a_mark_that_is_changed_in_the_table_is_named(folder):
    mark(folder)
    edit(folder, f"12,{SAM}", "12,91", "marks.csv")
    assert "No effect: `91` for slipsam (12) in marks.csv" in mark(folder)


def test_a_run_that_has_waited_uses_the_settings_of_the_one_before_it(folder):
    (folder / "class.zip").write_bytes(zip_of(LATE))
    mark(folder)
    command = [DROPWELL, "mark", "class.zip", "--out", "out", "--verbose", *SANDBOX]
    with Folder(folder / "out").opened():
        waiting = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE)
        waiting.stderr.readline()  # it is trying the compiler, so it has read the settings
        earlier, _ = with_remembered(
            MarkingSettings(rubric="late_cost = 20"), Folder(folder / "out")
        )
        remember(earlier, Folder(folder / "out"))
    waiting.communicate(timeout=120)
    assert column(folder, "mark") == {"13": "80"}
    assert "No mark has changed." in mark(folder)


def test_two_runs_at_once_and_then_damage_lose_nothing(folder):
    command = [DROPWELL, "mark", "class.zip", "--out", "out", "--gradebook", "export.csv", *SANDBOX]
    runs = [subprocess.Popen(command, cwd=folder) for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    marks = (folder / "out/marks.csv").read_bytes()
    assert not list(folder.glob("out/*.new.*"))

    seed = re.search(r"seed (\d+)", (folder / "out/index.html").read_text())[1]
    for path in (folder / "out/.dropwell").iterdir():
        path.write_bytes(b"\xff[1, {" + path.read_bytes()[9:])
    refused = dropwell("mark", "class.zip", "--out", "out", *SANDBOX, cwd=folder)
    assert (refused.returncode, b"are damaged" in refused.stderr) == (2, True)
    assert "2 programs had to be run" in mark(folder, "--game", "t-blocks", seed=seed)
    assert (folder / "out/marks.csv").read_bytes() == marks
