"""Slow requests are answered by other processes, so that they never hold up a step.

A thread of the server only waits for the answer. Each kind of request has a bounded queue.
"""

import io
import os
import socket
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from enum import Enum
from functools import partial, wraps
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import Empty, LifoQueue
from threading import BoundedSemaphore
from typing import Any, TypeVar

from flask import Flask, Response, current_app, request
from flask.typing import ResponseReturnValue

# The standard pool would run a caller's whole script again in each worker, unless it is guarded.
from loky import ProcessPoolExecutor
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from dropwell.processes import CORES, become_worker, worker_arguments
from dropwell.web.responses import style_nonce

ViewFunction = Callable[..., ResponseReturnValue]

_Answer = tuple[bytes, int, list[Any]]
_T = TypeVar("_T")

_WATCH_SECONDS = 0.25
_RETRY_SECONDS = 5
_NICENESS = 10
_app_in_worker: Flask | None = None
_to_the_server: Connection | None = None


class Queue(Enum):
    """How many requests are worked on at once, and how many there may be in all."""

    CHECKS = min(CORES, 4), 48
    CASES = 1, 12  # one worker, so that a game's cases are made once
    PROGRAMS = min(CORES, 8), 6 * min(CORES, 8)
    OUTPUTS = min(CORES, 8), 6 * min(CORES, 8) + 1  # apart, so that they wait for no search
    FRAMES = min(CORES, 4), 32  # only for a crowd


MOST_WAITING = sum(queue.value[1] for queue in Queue)


class _Crew:
    """The workers of one queue. Each has a pool to itself, so that its death costs one request."""

    def __init__(self, queue: Queue, make_app: Callable[[], Flask]) -> None:
        size, most = queue.value
        self._is_brief = queue is Queue.FRAMES
        self._make_app, self._places = make_app, BoundedSemaphore(most)
        self._pools: dict[int, ProcessPoolExecutor] = {}
        self._pipes = [Pipe(duplex=False) for _ in range(size)]  # for each worker's progress
        self.shares: dict[str, float] = {}  # of the work that is done, by the request's `job`
        self._idle: LifoQueue[int] = LifoQueue()
        for number in range(size):
            self._idle.put(number)

    def answer(self) -> Response:
        style_nonce()  # the worker draws the page, and this process sets its policy
        environ = {name: value for name, value in request.environ.items() if isinstance(value, str)}
        body = request.get_data()
        if not self._places.acquire(blocking=False):
            busy = "The server is busy. Nothing is lost: send it again in a few seconds."
            raise ServiceUnavailable(busy, retry_after=_RETRY_SECONDS)
        try:
            number = self._wait(partial(self._idle.get, True))
            try:
                return Response(*self._work(number, environ, body))
            finally:
                self._idle.put(number)
        finally:
            self._places.release()

    def _work(self, number: int, environ: dict[str, str], body: bytes) -> _Answer:
        if number not in self._pools:
            start = self._make_app, self._pipes[number][1], *worker_arguments()
            self._pools[number] = ProcessPoolExecutor(1, initializer=_start, initargs=start)
        job, (news, _) = request.args.get("job", ""), self._pipes[number]

        def result(seconds: float | None) -> _Answer:
            while news.poll():
                self.shares[job] = news.recv()
            return future.result(seconds)

        try:
            while news.poll():  # from the request before
                news.recv()
            future: Future[_Answer] = self._pools[number].submit(_answer, environ, body)
            return self._wait(result)
        except ClientDisconnected:
            self._pools.pop(number).shutdown(kill_workers=True)
            raise
        except BrokenExecutor:
            current_app.logger.exception("a worker has died")
            del self._pools[number]
            raise ServiceUnavailable("The work on this was cut short. Send it again.") from None
        finally:
            self.shares.pop(job, None)

    def _wait(self, get: Callable[[float | None], _T]) -> _T:
        """What `get` returns. Raises ClientDisconnected if the browser leaves first."""
        if self._is_brief:  # it is done sooner than a new worker would start
            return get(None)
        while not _has_left():
            with suppress(Empty, TimeoutError):
                return get(_WATCH_SECONDS)
        raise ClientDisconnected

    def stop(self) -> None:
        for pool in list(self._pools.values()):
            pool.shutdown(kill_workers=True)


def _has_left() -> bool:
    if connection := request.environ.get("gunicorn.socket"):
        try:
            return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except (OSError, ValueError) as error:  # a TLS socket takes no flags
            return isinstance(error, ConnectionError)
    return bool(request.environ.get("waitress.client_disconnected", bool)())


def init_app(app: Flask, make_app: Callable[[], Flask]) -> None:
    """`make_app` makes an application like this one, in a worker."""
    app.extensions["crews"] = {queue: _Crew(queue, make_app) for queue in Queue}


def stop(app: Flask) -> None:
    for crew in app.extensions["crews"].values():
        crew.stop()


def hand_over(queue: Queue) -> Response | None:
    """A worker's answer, or None in a worker. Raises ServiceUnavailable if the queue is full."""
    crew: _Crew = current_app.extensions["crews"][queue]
    return None if _app_in_worker else crew.answer()


def in_worker(queue: Queue) -> Callable[[ViewFunction], ViewFunction]:
    """Makes a view run in a worker."""

    def decorate(view: ViewFunction) -> ViewFunction:
        @wraps(view)
        def forward(**parts: str) -> ResponseReturnValue:
            return hand_over(queue) or view(**parts)

        return forward

    return decorate


def tell_progress(share: float) -> None:
    """In a worker."""
    assert _to_the_server
    _to_the_server.send(share)


def progress_of(queue: Queue, job: str) -> float | None:
    crew: _Crew = current_app.extensions["crews"][queue]
    return crew.shares.get(job)


def _start(
    make_app: Callable[[], Flask], pipe: Connection, is_verbose: bool, lifeline: Connection
) -> None:
    global _app_in_worker, _to_the_server
    _to_the_server = pipe
    become_worker(is_verbose, lifeline)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    _app_in_worker = make_app()


def _answer(environ: dict[str, Any], body: bytes) -> _Answer:
    """Calls only the view: the server has run the hooks before it, and will run those after it."""
    app = _app_in_worker
    assert app
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    with app.request_context({**environ, "wsgi.errors": sys.stderr}):
        view: Any = app.view_functions[request.endpoint or ""]
        try:
            response = app.make_response(view(**request.view_args or {}))
        except Exception as error:
            response = app.make_response(app.handle_user_exception(error))
        return response.get_data(), response.status_code, list(response.headers)
