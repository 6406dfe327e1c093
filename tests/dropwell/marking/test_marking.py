"""`dropwell mark` from download to upload."""

import io
import os
import re
import signal
import subprocess
import time
import zipfile

import pytest

from tests.dropwell.marking.classes import (
    CANVAS,
    GRADEBOOK,
    HIGH_FLOOR,
    SANDBOX,
    boxes,
    homework,
    mark,
    rows_of,
    table,
    zip_of,
)
from tests.programs import changed_code
from tests.support import DROPWELL, descendants, dropwell

pytestmark = pytest.mark.slow


def test_a_canvas_class_and_then_a_late_submission_an_edit_and_a_rubric(tmp_path):
    (tmp_path / "class.zip").write_bytes(zip_of(CANVAS))
    (tmp_path / "export.csv").write_bytes(GRADEBOOK.encode())
    said, out = mark(tmp_path, "--gradebook", "export.csv", "--column", "HW2"), tmp_path / "out"

    rows = {row["id"]: row for row in rows_of(out / "marks.csv")}
    assert {key: (row["mark"], row["status"]) for key, row in rows.items()} == {
        "11": ("100", "marked"),
        "12": ("95.8", "marked"),
        "13": ("85", "waits"),
        "14": ("88.3", "marked"),
        "15": ("0", "warnings"),
        "16": ("85", "waits"),
        "17": ("0", "no program"),
        "18": ("85", "marked"),
        "19": ("0", "no program"),
    }
    assert (rows["15"]["mark_if_built"], rows["12"]["late"], rows["11"]["late"]) == (
        "100",
        "yes",
        "no",
    )
    assert (rows["17"]["student"], rows["18"]["student"]) == ("'=rarray", "王芳")
    assert (rows["14"]["rotation"], rows["14"]["falling"]) == ("3.33", "20")

    assert [row["HW2 (8)"] for row in rows_of(out / "gradebook.csv")] == ["40.00", "40.00"]
    assert "Waits: Keeps, Kim (13), with 85 proposed. The export has `1.00`" in said
    assert "no submission: Absent, Al (99)" in said
    assert "Not in the gradebook: turnstom (14)" in said

    names = [name.partition("_")[0] for name in CANVAS]
    for row in rows.values():
        report = (out / row["report"]).read_text()
        own = {"11": "Right, Ada", "13": "Keeps, Kim"}.get(row["id"], row["student"].lstrip("'"))
        report = report.replace(
            f"#after={own.lower().replace(', ', '')}", ""
        )  # its own file's name
        assert [name for name in [*names, "Right, Ada", "Keeps, Kim"] if name in report] == [own]
    projector = (out / "projector.html").read_text()
    assert not any(name in projector for name in [*names, "Dan"])
    assert projector.index("clearing · 2 programs") < projector.index("rotation · 1 program")
    feedback = zipfile.ZipFile(out / "feedback.zip")
    assert sorted(feedback.namelist()) == sorted(CANVAS)
    assert zipfile.ZipFile(io.BytesIO(feedback.read(next(iter(CANVAS))))).namelist() == [
        "report.html"
    ]

    late = {"brokenbo_LATE_19_950_HW2_Bo-1.zip": homework("int n;", "int n; /* again */")}
    (tmp_path / "class.zip").write_bytes(zip_of(CANVAS | late))
    (tmp_path / "rubric.toml").write_text("warning_cost = 30\n[weights]\nclearing = 0")
    (out / "marks.csv").write_text("my own")
    assert "1 program had to be run" in mark(tmp_path, "--rubric", "rubric.toml")
    assert (out / "marks.csv").read_text() == "my own"
    marks = {row["id"]: row["mark"] for row in rows_of(out / "marks.new.csv")}
    assert [marks[key] for key in ("19", "15", "13")] == ["100", "70", "99"]


def test_lines_asked_for_later_reach_the_class_page_and_change_no_mark(tmp_path, short_search):
    files = {
        "one.c": table(HIGH_FLOOR.old, HIGH_FLOOR.new),
        "two.c": table("rotation %d:", "rotation %d", HIGH_FLOOR.old, HIGH_FLOOR.new),
    }
    (tmp_path / "class.zip").write_bytes(zip_of(files))
    out = tmp_path / "out"

    def marked(*flags):
        mark(tmp_path, *flags)
        offers = re.findall(r'href="([^"]+)">One change', (out / "index.html").read_text())
        return (out / "marks.csv").read_text(), offers

    marks, offers = marked()
    assert offers == []
    (line,) = HIGH_FLOOR.lines
    (report,) = out.glob("reports/one-*.html")
    assert marked("--lines") == marked() == (marks, [f"reports/{report.name}#line-{line}"])
    assert f'id="line-{line}"' in report.read_text()


def test_interrupted_it_goes_on_from_where_it_was(tmp_path):
    (tmp_path / "class").mkdir()
    for number in range(4):
        change = ("top++;", f"top++; /* {number} */") if number < 3 else ("rotation - 1", "0")
        (tmp_path / f"class/s{number}.c").write_text(changed_code("table", *change)[1])
    command = [DROPWELL, "mark", "class", "--out", "out", "--jobs", "1", *SANDBOX]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as marking:
        while not list(tmp_path.glob("out/.dropwell/*.json")) and marking.poll() is None:
            time.sleep(0.02)
        marking.send_signal(signal.SIGTERM)
        assert (marking.wait(5), marking.stderr.read()) == (130, b"")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {".dropwell", "sources"}
    said = mark(tmp_path, submissions="class", seed=None)
    assert "as T blocks" in said
    assert "4 programs" not in said
    assert [row["mark"] for row in rows_of(tmp_path / "out/marks.csv")] == ["100"] * 3 + ["82.4"]


def test_a_worker_that_dies_costs_nobody_a_mark(tmp_path):
    (tmp_path / "class").mkdir()
    for number in range(4):
        code = changed_code("table", "top++;", f"top++; /* {number} */")[1]
        (tmp_path / f"class/s{number}.c").write_text(code)
    command = [DROPWELL, "mark", "class", "--out", "out", "--jobs", "2", *SANDBOX]
    with subprocess.Popen(command, cwd=tmp_path) as marking:
        while not list(tmp_path.glob("out/.dropwell/*.json")) and marking.poll() is None:
            time.sleep(0.02)
        os.kill(int(descendants(marking.pid)[0]), signal.SIGKILL)
        assert marking.wait(60) == 0
    assert [row["mark"] for row in rows_of(tmp_path / "out/marks.csv")] == ["100"] * 4


def test_without_a_sandbox_it_says_how_to_get_one(tmp_path):
    (tmp_path / "gcc").symlink_to("/usr/bin/gcc")
    (tmp_path / "class.zip").write_bytes(zip_of({"ada.c": boxes()}))
    result = dropwell(
        "mark", "class.zip", "--out", "out", cwd=tmp_path, env={"PATH": str(tmp_path)}
    )
    assert result.returncode == 2
    assert b"apt install bubblewrap" in result.stderr
    assert not (tmp_path / "out").exists()
