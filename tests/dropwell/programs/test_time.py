"""A program is held to its processor time, so that a busy machine changes no verdict."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from dropwell.programs.sandbox.client import Confinement, Process, open_sandbox
from tests.support import needs_sandbox

pytestmark = pytest.mark.slow

WORK = "import time\nwhile time.process_time() < 0.1: pass"
CONFINEMENTS = [pytest.param(Confinement.REQUIRED, marks=needs_sandbox), Confinement.NONE]


def in_children(count):
    """Run a tenth of a second's work in each of some children, one after another."""
    python = "python3" if os.path.exists("/usr/bin/python3") else os.path.realpath(sys.executable)
    script = f'for n in $(seq {count}); do {python} -IS -c "$0"; done; echo done'
    return Process(["sh", "-c", script, WORK], {}, 1, environment={"PATH": "/usr/bin:/bin"})


@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_the_work_of_children_that_have_ended_counts(confinement):
    with closing(open_sandbox(confinement, "/usr/bin/gcc")) as sandbox:
        result = sandbox.run(in_children(30))
    assert (result.limit_passed, result.met_the_clock) == ("time", False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells waiting from sleeping")
@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_their_waiting_for_a_core_does_not(confinement):
    cores, spin = os.sched_getaffinity(0), "import time\nwhile time.process_time() < 5: pass"
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, [min(cores)])
        for _ in range(5):
            busy = subprocess.Popen([sys.executable, "-c", spin], start_new_session=True)
            stack.enter_context(busy)
            stack.callback(busy.kill)
        sandbox = stack.enter_context(closing(open_sandbox(confinement, "/usr/bin/gcc")))
        result = sandbox.run(in_children(4))
    assert (result.output, result.limit_passed) == (b"done\n", "")


def test_what_only_the_clock_has_stopped_is_tried_once_more(tmp_path):
    stalls_once = (
        f"[ -e {tmp_path}/seen ] || {{ touch {tmp_path}/seen; kill -STOP $$; }}; echo done"
    )
    with closing(open_sandbox(Confinement.NONE)) as sandbox:
        assert sandbox.run(Process(["sh", "-c", stalls_once], {}, 0.5))[:4] == (
            b"done\n",
            "",
            0,
            "",
        )
        assert sandbox.run(Process(["sleep", "9"], {}, 0.2)).met_the_clock
