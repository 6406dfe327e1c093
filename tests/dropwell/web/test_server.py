"""The real server, with clients that are slow or many."""

import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse
from urllib.error import HTTPError
from urllib.parse import urlencode

import pytest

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
from dropwell.web.server.serving import _listen
from dropwell.web.workers import BROWSER_COOKIE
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
        run = address(long_game(40))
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


SLEEPER = "#include <poll.h>\nint main(void) { return poll(0, 0, 9000); }\n"
CLASS_SERVER = [DROPWELL, "serve", "--port", "0", "--run-programs"]


def start_a_round(port, browser):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    headers["Cookie"] = f"{BROWSER_COOKIE}={browser}"
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/programs", urlencode({"source": SLEEPER}), headers)
    return closing(connection)


def workers_of(pid):
    return subprocess.check_output(["pgrep", "-P", str(pid), "-f", "LokyProcess"]).split()


@needs_sandbox
def test_a_browser_has_one_worker_which_outlives_the_programs_that_it_gives_up():
    right = Source("tetris.c", changed_code("table")[1].encode())
    with serving(CLASS_SERVER) as (port, pid):
        with ExitStack() as rounds:
            for _ in range(5):
                rounds.enter_context(start_a_round(port, "impatient"))
            wait_until(lambda: is_below(pid, r"^\S+/program-0"))
            (worker,) = workers_of(pid)
        wait_until(lambda: not is_below(pid, "bwrap"), 3)
        assert b"Every step is done" in send_program(port, right)
        assert worker in workers_of(pid)


@needs_sandbox
def test_ctrl_c_during_a_run_prints_nothing():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(CLASS_SERVER, **pipes) as server:
        port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
        with start_a_round(port, "one"):
            wait_until(lambda: is_below(server.pid, r"^\S+/program-0"))
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=20)[1] == ""


def test_an_upload_that_stalls_is_dropped():
    impatient = ONE_THREAD.replace("_DRAWING_THREADS = 1", "_SILENT_SECONDS = 0.2")
    with serving([sys.executable, "-c", impatient]) as (port, _):
        client = socket.create_connection(("127.0.0.1", port), 10)
        with client, client.makefile("rb") as answer:
            client.sendall(b"POST /runs HTTP/1.1\r\nContent-Length: 99\r\n\r\nmoves=")
            assert answer.read().startswith(b"HTTP/1.1 408")


def test_an_offer_of_http_2_loses_no_body():
    headers = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    with serving() as (port, _), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/runs", b"moves=0+1", headers)
        assert connection.getresponse().status == 303


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6.")
def test_every_ipv6_address_means_every_ipv4_address_too():
    with _listen("::", 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()
        assert not listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
