import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dropwell.programs.grading import try_case
from game.builtin import built_in_game
from game.diagnosis.cases import Case
from game.replay.runs import play_text
from tests import naive, programs
from tests.support import DROPWELL, dropwell

pytestmark = pytest.mark.slow


def grade(*arguments, **options):
    result = dropwell("grade", "--json", *arguments, **options)
    return result.returncode, json.loads(result.stdout)


def try_script(script, seconds=10):
    game = built_in_game("t-blocks")
    case = Case.of(game, "one", play_text("5 1").moves)
    return try_case(game, case, ["sh", "-c", script], seconds).failure


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


@pytest.mark.parametrize("game", programs.SOURCES)
def test_a_right_program_passes(tmp_path, game):
    status, report = grade(programs.write_source(tmp_path, game))
    assert (status, report["mistakes"], report["smallest_failing_input"]) == (0, [], None)
    assert report["passed"] == report["total"] > 15
    assert report["notes"] == []
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("game", "mistakes"),
    [
        *((game, [mistake]) for game, mistake in programs.KNOWN_MISTAKES),
        ("pentominoes", ["sinks", "skips-shifted-row", "fills-lowest-gap"]),
        ("t-blocks", ["t-rotation-order", "tunnels"]),
    ],
    ids=str,
)
def test_a_wrong_program_gets_its_mistakes_and_a_smallest_input(tmp_path, game, mistakes):
    program = programs.build(tmp_path, game, *mistakes)
    status, report = grade(tmp_path / programs.SOURCES[game])
    assert (status, report["mistakes"]) == (1, mistakes)

    def fails(lines):
        rules = built_in_game(game)
        is_legal = lines and not play_text("\n".join(lines), rules).problems
        return is_legal and program("\n".join([*lines, ""])) != naive.output(lines)

    lines = report["smallest_failing_input"].splitlines()
    assert fails(lines)
    assert not any(fails(lines[:index] + lines[index + 1 :]) for index in range(len(lines)))


@pytest.mark.parametrize("mistake", ["one-wrong-rotation", "top-row-stays", "refuses-right-wall"])
def test_an_unknown_mistake_is_not_given_a_known_name(tmp_path, mistake):
    status, report = grade(programs.write_source(tmp_path, "pentominoes", mistake))
    assert (status, report["mistakes"]) == (1, [])


@pytest.mark.parametrize(("game", "builds"), [("t-blocks", True), ("pentominoes", False)])
def test_a_warning_fails_only_pentominoes(tmp_path, game, builds):
    source = programs.write_source(tmp_path, game)
    source.write_text(source.read_text() + "static int never_used;\n")
    status, report = grade(source)
    assert (status, report["passed"]) == ((0, report["total"]) if builds else (1, 0))
    assert "never_used" in report["notes"][0]


def test_a_wrong_file_name_is_reported(tmp_path):
    source = programs.write_source(tmp_path, "t-blocks").rename(tmp_path / "-homework.c")
    _, report = grade(source)
    assert report["notes"] == ["The file name is wrong: it must be `tetris.c`, not `-homework.c`."]


def test_a_command_may_name_files_in_the_current_folder(tmp_path):
    (tmp_path / "solve.sh").write_text(f'exec "{DROPWELL}" run "$1"\n')
    (tmp_path / "tetris1.txt").write_text("0 1\n")
    command = ["sh", "solve.sh", "tetris1.txt"]
    assert grade("--game", "t-blocks", "--", *command, cwd=tmp_path)[0] == 0


def test_gradescope_results_and_progress(tmp_path):
    result = dropwell("grade", "--gradescope", programs.write_source(tmp_path, "t-blocks", "sinks"))
    tests = json.loads(result.stdout)["tests"]
    assert {(t["status"], t["score"], t["max_score"]) for t in tests} == {
        ("passed", 1, 1),
        ("failed", 0, 1),
    }
    assert all(test["name"] in result.stderr.decode() and test["output"] for test in tests)


@pytest.mark.parametrize(
    ("script", "failure"),
    [
        (f"'{DROPWELL}' run; exit 3", ""),
        (f"'{DROPWELL}' run; kill -SEGV $$", "It crashed: Segmentation fault"),
        (f"'{DROPWELL}' run; echo", "ends in 3 newlines, and should end in 2"),
        ("yes", "more than the limit of 1 MB"),
        ("yes >&2", "more than the limit of 1 MB"),
        ("printf '%5000s'", "longer than the limit"),
    ],
)
def test_how_a_run_ends(script, failure):
    found = try_script(script)
    assert failure in found
    assert bool(found) == bool(failure)


def test_a_hang_leaves_no_process_behind(tmp_path):
    pids = tmp_path / "pids"
    escape = "setsid" if sys.platform == "linux" else ""
    script = f"sleep 99 & echo $! >{pids}; {escape} sleep 99 & echo $! $$ >>{pids}; sleep 99"
    assert try_script(script, 0.5) == "It did not end within 0.5 s."
    assert [is_running(pid) for pid in pids.read_text().split()] == [False] * 3


def test_grading_goes_on_after_a_hang():
    script = f"[ $(wc -l <tetris1.txt) = 2 ] && sleep 99; exec '{DROPWELL}' run"
    _, report = grade("--game", "t-blocks", "--", "sh", "-c", script)
    assert 0 < report["passed"] < report["total"]
    assert report["smallest_failing_input"].count("\n") == 2


def test_being_stopped_ends_the_students_program(tmp_path):
    script = f"touch {tmp_path}/$$; exec sleep 99"
    command = [DROPWELL, "grade", "--game", "t-blocks", "--", "sh", "-c", script]
    with subprocess.Popen(command) as grader:
        while not os.listdir(tmp_path) and grader.poll() is None:
            time.sleep(0.02)
        grader.send_signal(signal.SIGTERM)
    assert grader.returncode == 130
    assert not any(is_running(path.name) for path in Path(tmp_path).iterdir())


@pytest.mark.parametrize("arguments", [["missing.c"], ["--", "./missing"], ["--timeout=0", "true"]])
def test_bad_usage(arguments):
    result = dropwell("grade", *arguments)
    assert (result.returncode, result.stdout) == (2, b"")
