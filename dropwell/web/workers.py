"""Slow requests are answered by other processes, so that they never hold up a step.

A thread of the server only waits for the answer. Each kind of request has a bounded queue.
"""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import wraps
from queue import LifoQueue
from threading import BoundedSemaphore
from typing import Any

from flask import Flask, Response, current_app, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable

from dropwell.processes import CORES

ViewFunction = Callable[..., ResponseReturnValue]

_START = "import sys; sys.path[:] = sys.argv[1:]; from dropwell.app import work; work()"
_RETRY_SECONDS = 5


class Queue(Enum):
    """How many requests are worked on at once, and how many there may be in all."""

    CHECKS = min(CORES, 4), 48
    CASES = 1, 12  # one worker, so that a game's cases are made once
    PROGRAMS = min(CORES, 8), 6 * min(CORES, 8)
    FRAMES = min(CORES, 4), 32  # only for a crowd


MOST_WAITING = sum(queue.value[1] for queue in Queue)


class _Worker:
    """Starts when it is first needed, and ends when the server's end of its pipe closes."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._process: subprocess.Popen[bytes] | None = None

    def answer(self, environ: dict[str, str], body: bytes) -> Response:
        if not self._process or self._process.poll() is not None:
            command = [sys.executable, "-c", _START, *sys.path]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._send(self._options)
        self._send((environ, body))
        assert self._process.stdout
        try:
            return Response(*pickle.load(self._process.stdout))
        except (EOFError, pickle.UnpicklingError):
            self._process.kill()
            self._process.wait()
            raise ServiceUnavailable("The work on this was cut short. Send it again.") from None

    def _send(self, message: object) -> None:
        assert self._process
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()


class _Crew:
    def __init__(self, queue: Queue, options: dict[str, Any]) -> None:
        size, most = queue.value
        self._places = BoundedSemaphore(most)
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for _ in range(size):
            self._idle.put(_Worker(options))

    def answer(self) -> Response:
        environ = {name: value for name, value in request.environ.items() if isinstance(value, str)}
        body = request.get_data()
        if not self._places.acquire(blocking=False):
            busy = "The server is busy. Nothing is lost: send it again in a few seconds."
            raise ServiceUnavailable(busy, retry_after=_RETRY_SECONDS)
        worker = self._idle.get()
        try:
            return worker.answer(environ, body)
        finally:
            self._idle.put(worker)
            self._places.release()


def init_app(app: Flask, options: dict[str, Any]) -> None:
    """`options` are what a worker needs to make an application like this one."""
    app.extensions["crews"] = {queue: _Crew(queue, options) for queue in Queue}


def is_worker() -> bool:
    return "crews" not in current_app.extensions


def hand_over(queue: Queue) -> Response:
    """A worker's answer to this request. Raises ServiceUnavailable if the queue is full."""
    crew: _Crew = current_app.extensions["crews"][queue]
    return crew.answer()


def in_worker(queue: Queue) -> Callable[[ViewFunction], ViewFunction]:
    def decorate(view: ViewFunction) -> ViewFunction:
        @wraps(view)
        def forward(**parts: str) -> ResponseReturnValue:
            return view(**parts) if is_worker() else hand_over(queue)

        return forward

    return decorate


def work(make_app: Callable[..., Flask]) -> None:
    """A worker's whole life."""
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        app = make_app(**pickle.load(requests))
        del app.extensions["crews"]
        while True:
            answers.write(pickle.dumps(_answer(app, *pickle.load(requests))))
            answers.flush()


def _answer(app: Flask, environ: dict[str, Any], body: bytes) -> tuple[bytes, int, list[Any]]:
    """The server has run the hooks before the view, and will run those after it."""
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    with app.request_context({**environ, "wsgi.errors": sys.stderr}):
        view: Any = app.view_functions[request.endpoint or ""]
        try:
            response = app.make_response(view(**request.view_args or {}))
        except Exception as error:
            response = app.make_response(app.handle_user_exception(error))
        return response.get_data(), response.status_code, list(response.headers)
