"""Workers end with their parent, however they were started."""

import multiprocessing
import subprocess
import sys

import pytest

from tests.support import is_running, wait_until

PARENT = """
import multiprocessing, os, sys, time
from concurrent.futures import ProcessPoolExecutor
from dropwell.processes import become_worker, worker_arguments

context = multiprocessing.get_context(sys.argv[1])
pool = ProcessPoolExecutor(2, context, become_worker, worker_arguments())
pool.submit(time.sleep, 30)
pool.submit(os.getpid).result()
print(*(each.pid for each in multiprocessing.active_children()), flush=True)
time.sleep(30)
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_no_worker_outlives_a_killed_parent(method):
    with subprocess.Popen([sys.executable, "-c", PARENT, method], stdout=subprocess.PIPE) as parent:
        workers = parent.stdout.readline().decode().split()
        assert [is_running(pid) for pid in workers] == [True, True]
        parent.kill()
    wait_until(lambda: not any(map(is_running, workers)), 20)
