"""Gradescope's folders, laid out here, and its two scripts run in them."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

from tests.dropwell.marking.classes import HIGH_FLOOR, boxes, table, table_of_answers
from tests.programs import changed, write_source
from tests.support import dropwell

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Unpack the bundle, and run its `setup.sh`."""
    folder = tmp_path_factory.mktemp("bundle")
    assert dropwell("autograder", "--out", folder / "bundle.zip").returncode == 0
    zipfile.ZipFile(folder / "bundle.zip").extractall(folder / "source")
    subprocess.run(["/bin/sh", folder / "source/setup.sh"], check=True)
    return folder / "source"


@pytest.fixture
def autograde(public_folder, installed):
    """With no sandbox, as in Gradescope's container."""
    root, tools = public_folder / "autograder", public_folder / "tools"
    shutil.copytree(installed, root / "source", symlinks=True)
    tools.mkdir()
    for name in ("gcc", "as", "ld", "mkdir", "chmod"):
        (tools / name).symlink_to(shutil.which(name))

    def run(files):
        (root / "submission").mkdir(exist_ok=True)
        for name, text in files.items():
            (root / "submission" / name).write_text(text.replace("ROOT", str(root)))
        command = ["/bin/sh", "source/run_autograder"]
        subprocess.run(command, cwd=root, env={"PATH": str(tools)}, check=True)
        assert json.loads((root / "source/settings.json").read_text())["seed"] != 0
        return json.loads((root / "results/results.json").read_text())

    return run


def shown(results):
    return [test for test in results["tests"] if "visibility" not in test]


def test_each_stage_is_a_short_test_and_the_cases_stay_secret_until_marks_are_published(autograde):
    faults = "        clear_rows();", "", "turned[j][3 - i]", "turned[3 - j][i]"
    results = autograde({"pentominoes.c": boxes(*faults)})
    assert [test["score"] for test in shown(results)] == [10, 15, 15, 3.33, 10, 20, 0]
    assert "Full rows do not clear yet" in shown(results)[-1]["output"]
    assert shown(results)[-1]["output"].count("\n") <= 40
    said = results["output"] + "".join(test["output"] for test in shown(results))
    assert (
        said.count("input that shows it") + said.count("on this input"),
        said.count("Input:"),
    ) == (2, 0)
    assert results["output"].startswith("Mark: 73.3 out of 100")
    assert results["tests"][-1]["visibility"] == "after_published"
    assert results["tests"][-1]["output"].count("Input:") > 10


def test_a_bundle_with_lines_names_the_line_and_gives_the_same_mark(autograde, public_folder):
    code, (line,) = table(HIGH_FLOOR.old, HIGH_FLOOR.new), HIGH_FLOOR.lines

    def results(*flags):
        bundle = public_folder / "bundle.zip"
        flags = ("--game", "t-blocks", "--seed", "7", *flags)
        assert dropwell("autograder", "--out", bundle, *flags).returncode == 0
        zipfile.ZipFile(bundle).extract("settings.json", public_folder / "autograder/source")
        return autograde({"tetris.c": code})

    plain, with_lines = results(), results("--lines")
    assert plain["score"] == with_lines["score"] < 100
    assert "small change" not in json.dumps(plain)
    assert f"A small change on line {line} is enough" in json.dumps(with_lines)


def test_nothing_handed_in(autograde):
    assert autograde({}) == {
        "score": 0,
        "output": "It holds no files.",
        "output_format": "text",
        "tests": [],
    }


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run a program as another user")
def test_the_program_can_read_neither_the_grader_nor_its_results(autograde):
    files = ("source/settings.json", "results/results.json")
    peek = "".join(f'if (fopen("ROOT/{name}", "r")) return 1;\n' for name in files)
    assert (
        autograde({"pentominoes.c": boxes("    print_well();", peek + " print_well();")})["score"]
        == 100
    )


def test_grade_gives_no_score_for_a_fault_of_the_machine(tmp_path):
    result = dropwell("grade", "--gradescope", "--cc", "no-gcc", changed(tmp_path, "boxes"))
    assert (result.returncode, result.stdout) == (2, b"")


def test_grade_prints_a_valid_result_for_whatever_was_handed_in(tmp_path):
    missing = dropwell("grade", "--gradescope", tmp_path / "pentominoes.c")
    assert (missing.returncode, json.loads(missing.stdout)["score"]) == (2, 0)
    changed(tmp_path, "boxes", "int n;", "int n, spare;")
    results = json.loads(dropwell("grade", "--gradescope", tmp_path).stdout)
    assert (results["score"], len(results["tests"])) == (0, 7)
    assert "the mark would be 100" in results["output"]
    assert {(test["status"], test["score"]) for test in results["tests"]} == {("failed", 0)}


def test_a_stage_that_pays_for_one_that_the_game_lacks_is_shown_as_failed(tmp_path):
    source = write_source(tmp_path, "t-blocks", "clears-rows")
    tests = shown(json.loads(dropwell("grade", "--gradescope", source).stdout))
    failed = [test for test in tests if test["status"] == "failed"]
    assert [(test["name"], test["score"] < test["max_score"]) for test in failed] == [
        ("falling", True)
    ]


@pytest.mark.parametrize("left_out", [0, 6])
def test_a_table_of_the_kits_answers_is_seen_through_without_a_seed(tmp_path, left_out):
    (tmp_path / "tetris.c").write_text(table_of_answers(left_out))
    results = json.loads(dropwell("grade", "--gradescope", tmp_path / "tetris.c").stdout)
    assert (results["score"], shown(results), "11.8" in results["output"]) == (11.8, [], False)
    assert "a table of their answers" in results["tests"][0]["output"]


OLD_GCC = """#!/bin/sh
case "$*" in *-ftrivial-auto-var-init*)
    echo "gcc: error: unrecognized command-line option '-ftrivial-auto-var-init'" >&2; exit 1;;
esac
exec {} "$@"
"""


@pytest.mark.parametrize("can_install", [True, False])
def test_setup_replaces_a_gcc_that_cannot_see_an_unset_well_or_fails(
    tmp_path, installed, can_install
):
    shutil.copytree(installed, tmp_path / "source", symlinks=True)
    (tools := tmp_path / "tools").mkdir()
    for name in ("as", "ld", "dirname", "ln"):
        (tools / name).symlink_to(shutil.which(name))
    gcc = shutil.which("gcc")
    scripts = {
        "gcc": OLD_GCC.format(gcc),
        "python3": "#!/bin/sh\n",  # the venv is there already
        "apt-get": f'#!/bin/sh\n[ "$1" = update ] || {{ [ {can_install} = True ] && '
        f'[ "$4" = gcc-12 ] && ln -s {gcc} {tools}/gcc-12; }}\n',
    }
    for name, text in scripts.items():
        (tools / name).write_text(text)
        (tools / name).chmod(0o755)
    command = ["/bin/sh", tmp_path / "source/setup.sh"]
    result = subprocess.run(command, env={"PATH": str(tools)}, capture_output=True, text=True)
    chosen = (tmp_path / "source/compiler").read_text()
    if can_install:
        assert (result.returncode, chosen) == (0, f"{tools}/gcc-12\n")
    else:
        assert (result.returncode, chosen, "gcc 12 or later" in result.stderr) == (1, "", True)
