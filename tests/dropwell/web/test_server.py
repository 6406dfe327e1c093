"""The real server, with clients that are slow or many."""

import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.error import HTTPError

import pytest

from benchmarks.subjects import PENTOMINOES, address, fetch, largest_run, long_game, serving
from game.formats.outputs import well_text
from game.replay.playback import answer_to
from tests.support import descendants, is_running

pytestmark = pytest.mark.slow

ONE_THREAD = """
from dropwell.app import app
from dropwell.web.server import serving as server
server._THREADS = 1
server.serve_forever(app, "127.0.0.1", 0)
"""


def test_clients_that_stop_reading_cost_only_themselves():
    game, moves = largest_run(5_000, every_drop=True)
    path, expected = f"{address(moves, game)}/output.txt", answer_to(game, moves).encode()
    assert len(expected) > 20_000_000
    with serving([sys.executable, "-c", ONE_THREAD]) as (port, _), ExitStack() as stack:
        clients = [
            stack.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in range(4)
        ]
        for client in clients:
            client.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        assert fetch(port, path) == expected
        assert clients[0].makefile("rb").read().endswith(expected)


def test_a_burst_of_checks_changes_no_verdict():
    wrong = well_text(PENTOMINOES, 0b101)
    with serving() as (port, _), ThreadPoolExecutor(30) as pool:
        check = f"{address(long_game(200))}/check"
        idle = fetch(port, check, output=wrong)
        assert set(pool.map(lambda _: fetch(port, check, output=wrong), range(30))) == {idle}


def test_a_script_with_no_main_guard_is_run_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "from dropwell.app import app\n"
        "print(app.test_client().get('/games/t-blocks/cases.zip').status_code)"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"200\n"


def test_a_worker_that_dies_is_replaced_and_none_outlives_the_server():
    with serving() as (port, pid):
        cases = fetch(port, "/games/t-blocks/cases.zip")
        (worker,) = subprocess.check_output(["pgrep", "-P", str(pid), "-f", "LokyProcess"]).split()
        os.kill(int(worker), signal.SIGKILL)
        with pytest.raises(HTTPError, match="503"):
            fetch(port, "/games/t-blocks/cases.zip")
        assert fetch(port, "/games/t-blocks/cases.zip") == cases
        children = descendants(pid)
        os.kill(pid, signal.SIGKILL)
    time.sleep(2)
    assert children
    assert not any(map(is_running, children))
