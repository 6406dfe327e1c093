"""Workers end with their parent."""

import subprocess
import sys

from tests.support import descendants, is_running, wait_until

PARENT = """
import os, time
from dropwell.processes import new_pool

pool = new_pool(2)
pool.submit(time.sleep, 30)
print(pool.submit(os.getpid).result(), flush=True)
time.sleep(30)
"""


def test_no_worker_outlives_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        idle, children = int(parent.stdout.readline()), descendants(parent.pid)
        assert idle in map(int, children)
        parent.kill()
    wait_until(lambda: not any(map(is_running, children)), 20)
