"""The real server, with clients that are slow or many."""

import io
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPResponse
from urllib.error import HTTPError

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.subjects import (
    PENTOMINOES,
    address,
    fetch,
    largest_run,
    long_game,
    send_program,
    serving,
    verdict_on,
)
from dropwell.programs.sources import Source
from dropwell.web.workers import Queue
from game.formats.outputs import well_text
from game.replay.playback import answer_to
from tests.programs import changed_code
from tests.support import DROPWELL, descendants, is_below, is_running, needs_sandbox, wait_until

pytestmark = pytest.mark.slow

ONE_THREAD = """
from dropwell.app import app
from dropwell.web.server import bridge, serving
bridge._DRAWING_THREADS = 1
serving.serve_forever(app, "127.0.0.1", 0)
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
            client.sendall(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
        assert fetch(port, path) == expected
        answer = HTTPResponse(clients[0])
        answer.begin()
        assert answer.read() == expected


def test_clients_that_stop_sending_cost_only_themselves():
    with serving([sys.executable, "-c", ONE_THREAD]) as (port, _), ExitStack() as stack:
        for _ in range(4):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            client.sendall(b"POST /runs HTTP/1.1\r\nContent-Length: 99\r\n\r\nmoves=")
        assert b"Dropwell" in fetch(port, "/")


def test_a_long_link_a_body_in_chunks_and_one_that_is_too_large():
    with serving() as (port, _):
        assert b'id="board"' in fetch(port, f"{address(long_game(9))}?unused={'x' * 30_000}")
        for body, status in ((iter([b"moves=0", b"+1"]), 303), (b"moves=" + b"0" * 9_000_000, 413)):
            connection = HTTPConnection("127.0.0.1", port)
            form = {"Content-Type": "application/x-www-form-urlencoded"}
            connection.request("POST", "/runs", body, form)
            assert connection.getresponse().status == status
            connection.close()


def test_ctrl_c_ends_the_server_and_its_workers():
    with serving() as (port, pid):
        fetch(port, "/games/t-blocks/cases.zip")
        processes = [str(pid), *descendants(pid)]
        os.kill(pid, signal.SIGINT)
        wait_until(lambda: not any(map(is_running, processes)))


def test_a_burst_of_checks_changes_no_verdict():
    wrong = well_text(PENTOMINOES, 0b101)
    with serving() as (port, _), ThreadPoolExecutor(30) as pool:
        run = address(long_game(200))
        idle = verdict_on(port, run, wrong)
        assert set(pool.map(lambda _: verdict_on(port, run, wrong), range(30))) == {idle}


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
    assert children
    wait_until(lambda: not any(map(is_running, children)))


@needs_sandbox
def test_programs_whose_browsers_have_left_keep_nobody_waiting():
    sleeper = changed_code("table", "int position,", "int slept = poll(0, 0, 9000), position,")[1]
    boundary, body = encode_multipart(
        {"file": FileStorage(io.BytesIO(sleeper.encode()), "tetris.c")}
    )
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    with serving([DROPWELL, "serve", "--port", "0", "--run-programs"]) as (port, pid):
        connections = [
            HTTPConnection("127.0.0.1", port) for _ in range(2 * Queue.ROUNDS.value.workers)
        ]
        for connection in connections:
            connection.request("POST", "/programs", body, headers)
        wait_until(lambda: is_below(pid, r"^\S+/program-0"))
        working = set(descendants(pid))
        for connection in connections:
            connection.close()
        assert len(working) > 2
        wait_until(lambda: sum(map(is_running, working)) <= 2, 6)  # the pools' trackers stay
        assert b"Every step is done" in send_program(
            port, Source("tetris.c", changed_code("table")[1].encode())
        )
