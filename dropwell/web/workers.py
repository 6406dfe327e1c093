"""Slow requests are answered by other processes, so that they never hold up a step.

A thread of the server only waits for the answer. Each kind of request has a bounded queue.
"""

import io
import os
import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from enum import Enum
from functools import partial, wraps
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import BoundedSemaphore, Event, local
from typing import Any, NamedTuple

from flask import Flask, Response, current_app, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from dropwell.processes import CORES, new_pool
from dropwell.web.responses import style_nonce

ViewFunction = Callable[..., ResponseReturnValue]
_Answer = tuple[bytes, int, list[Any]]

HAS_LEFT = "dropwell.has_left"  # in the environ: a function that tells whether the client has gone

_WATCH_SECONDS = 0.25
_GRACE_SECONDS = 1  # work that ends this soon is cheaper than a new worker
_FAR_BEHIND_SECONDS = 10
_RETRY_SECONDS = 5
_app_in_worker: Flask | None = None
_to_the_server: Connection | None = None


class Size(NamedTuple):
    workers: int
    places: int  # for requests, with those that are worked on
    niceness: int


class Queue(Enum):
    CHECKS = Size(min(CORES, 4), 48, 10)
    CASES = Size(1, 12, 10)  # one worker, so that a game's cases are made once
    ROUNDS = Size(CORES + 2, 160, 3)  # more than the cores, since some never end
    SEARCHES = Size(min(max(CORES // 2, 1), 4), 20, 19)


MOST_WAITING = sum(queue.value.places for queue in Queue)


class _Job(NamedTuple):
    environ: dict[str, str]
    body: bytes
    name: str  # by which the page asks for its progress
    answer: Future[_Answer]
    is_unwanted: Event


class _Crew:
    """Takes a queue's requests in turn. Each worker is a pool, so its death costs one request."""

    def __init__(self, size: Size, make_app: Callable[[], Flask]) -> None:
        self._prepare = partial(_start, make_app, size.niceness)
        self._places, self._own = BoundedSemaphore(size.places), local()
        self._minders = ThreadPoolExecutor(size.workers)  # a thread for each worker
        self._waiting: dict[Future[_Answer], tuple[float, _Job]] = {}  # each with when it came
        self.has_stopped = False
        self.shares: dict[str, float] = {}  # of the work that is done, by the request's `job`

    def answer(self) -> Response:
        style_nonce()  # the worker draws the page, and this process sets its policy
        environ = {name: value for name, value in request.environ.items() if isinstance(value, str)}
        job = _Job(environ, request.get_data(), request.args.get("job", ""), Future(), Event())
        if not self._places.acquire(blocking=False):
            busy = "The server is busy. Nothing is lost: send it again in a few seconds."
            raise ServiceUnavailable(busy, retry_after=_RETRY_SECONDS)
        self._waiting[job.answer] = time.monotonic(), job
        try:
            self._minders.submit(self._take_next)
            while not (self.has_stopped or _has_left()):
                if wait([job.answer], _WATCH_SECONDS).done:
                    return Response(*job.answer.result())
            raise ClientDisconnected
        except BrokenExecutor:
            current_app.logger.exception("a worker has died")
            raise ServiceUnavailable("The work on this was cut short. Send it again.") from None
        finally:
            self._waiting.pop(job.answer, None)
            job.is_unwanted.set()
            self._places.release()

    def _take_next(self) -> None:
        """The oldest; but far behind, the newest, or all would be given up before their turn."""
        while waiting := list(self._waiting.values()):
            is_behind = time.monotonic() - waiting[0][0] > _FAR_BEHIND_SECONDS
            _, job = waiting[-1 if is_behind else 0]
            if self._waiting.pop(job.answer, None):
                try:
                    job.answer.set_result(self._mind(job))
                except Exception as error:
                    job.answer.set_exception(error)
                return

    def _mind(self, job: _Job) -> _Answer:
        """Gives a request to this thread's worker, and ends the worker if nobody waits any more."""
        own = vars(self._own)
        if not own:
            news, pipe = Pipe(duplex=False)
            own |= {"pool": new_pool(1, partial(self._prepare, pipe)), "pipe": (news, pipe)}
        news = own["pipe"][0]
        try:
            work: Future[_Answer] = own["pool"].submit(_answer, job.environ, job.body)
            while not (wait([work], _WATCH_SECONDS).done or job.is_unwanted.is_set()):
                while news.poll():
                    self.shares[job.name] = news.recv()
            return work.result(_GRACE_SECONDS)
        except (TimeoutError, BrokenExecutor):
            own["pool"].shutdown(kill_workers=True)
            own.clear()
            raise
        finally:
            while own and news.poll():
                news.recv()
            self.shares.pop(job.name, None)


def _has_left() -> bool:
    if connection := request.environ.get("gunicorn.socket"):
        try:
            return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except (OSError, ValueError) as error:  # a TLS socket takes no flags
            return isinstance(error, ConnectionError)
    return bool(request.environ.get(HAS_LEFT, bool)())


def init_app(app: Flask, make_app: Callable[[], Flask]) -> None:
    """`make_app` makes an application like this one, in a worker."""
    app.extensions["crews"] = {queue: _Crew(queue.value, make_app) for queue in Queue}


def stop(app: Flask) -> None:
    for crew in app.extensions["crews"].values():
        crew.has_stopped = True


def in_worker(queue: Queue) -> Callable[[ViewFunction], ViewFunction]:
    """Makes a view run in a worker. It raises ServiceUnavailable if the queue is full."""

    def decorate(view: ViewFunction) -> ViewFunction:
        @wraps(view)
        def forward(**parts: str) -> ResponseReturnValue:
            crew: _Crew = current_app.extensions["crews"][queue]
            return view(**parts) if _app_in_worker else crew.answer()

        vars(forward)["queue"] = queue  # for the server, which gives it a thread to wait in
        return forward

    return decorate


def tell_progress(share: float) -> None:
    """In a worker."""
    assert _to_the_server
    _to_the_server.send(share)


def progress_of(queue: Queue, job: str) -> float | None:
    crew: _Crew = current_app.extensions["crews"][queue]
    return crew.shares.get(job)


def _start(make_app: Callable[[], Flask], niceness: int, pipe: Connection) -> None:
    global _app_in_worker, _to_the_server
    if hasattr(os, "nice"):
        os.nice(niceness)
    _app_in_worker, _to_the_server = make_app(), pipe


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
