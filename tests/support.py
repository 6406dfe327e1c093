"""Helpers that several test files share."""

import html
import os
import re
import subprocess
import sysconfig
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from dropwell.programs.sandbox.bubblewrap import HOW_TO_GET_ONE
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.programs.sandbox.errors import NoSandboxError

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
DROPWELL = str(Path(sysconfig.get_path("scripts")) / "dropwell")

T_SAMPLE = (CASES / "exact/t-sample.in").read_text()
T_SAMPLE_OUTPUT = (CASES / "exact/t-sample.ans").read_text()
TWO_ROWS = (CASES / "exact/p-two-rows-at-once.in").read_text()
TIME_LIMIT = 0.2  # A right run takes a millisecond, and each endless one takes all of this.
OVERHANG = "0 2\n1 1\n2 1\n"
CYCLE = (CASES / "cycle.in").read_text()

DOMINOES = """\
name = "Dominoes"
width = 4
height = 3
clears_rows = true

[pieces]
I = "##"
"""

L_BLOCKS = """\
name = "L blocks"
width = 4
height = 4
clears_rows = false
notation = "position-rotation"
output = "every-drop"
filled = "@"
empty = "-"

[pieces]
L = ["#.\\n#.\\n##", "..#\\n###"]
"""


def _has_sandbox():
    with suppress(NoSandboxError), closing(open_sandbox(Confinement.REQUIRED, "/usr/bin/gcc")):
        return True
    return False


HAS_SANDBOX = _has_sandbox()
CONFINEMENT = Confinement.REQUIRED if HAS_SANDBOX else Confinement.NONE
SANDBOX = [] if HAS_SANDBOX else ["--no-sandbox"]
needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason=HOW_TO_GET_ONE)


def each_case(pattern):
    paths = sorted(CASES.glob(pattern))
    assert paths, pattern
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def long_game(moves):
    return "".join((CYCLE.splitlines(keepends=True) * (moves // 12 + 1))[:moves])


def without_sandbox(folder):
    """Return an environment like Ubuntu 24.04's, where bubblewrap may not start."""
    (folder / "bwrap").write_text("#!/bin/sh\necho 'bwrap: setting up uid map: denied' >&2; exit 1")
    (folder / "bwrap").chmod(0o755)
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}


def dropwell(*arguments, stdin=b"", **options):
    if arguments[:1] in (("grade",), ("trace",)) and "env" not in options:
        arguments = (arguments[0], *SANDBOX, *arguments[1:])
    result = subprocess.run(
        [DROPWELL, *map(str, arguments)], input=stdin, capture_output=True, timeout=240, **options
    )
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    return result


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_below(pid, words):
    """Whether a process that this one started, however indirectly, runs such a command."""
    found = subprocess.run(["pgrep", "-f", words], capture_output=True, text=True).stdout.split()
    return bool({*found} & {*descendants(pid)})


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def descendants(pid):
    found = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split()
    return [each for child in found for each in (child, *descendants(child))]


def picture(rows):
    """Return a frame's squares as `#` and `.`."""
    return ["".join("#" if "filled" in square.states else "." for square in row) for row in rows]


def well_in(response):
    """Return the board in a page's HTML as `#` and `.`."""
    body = re.search(r'id="board".*?<tbody class="well">(.*?)</tbody>', response.text, re.S)[1]
    return [
        "".join("#" if 'class="filled' in cell else "." for cell in re.findall("<td[^>]*>", row))
        for row in body.split("</tr>")[:-1]
    ]


def words_in(response):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", response.text)).split())


def editor_text(response):
    return html.unescape(re.search(r"<textarea[^>]*>\n(.*?)</textarea>", response.text, re.S)[1])
