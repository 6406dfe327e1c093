"""Slow requests are answered by other processes, so that they never hold up a step.

A thread of the server only waits for the answer. Each kind of request has a bounded queue, in which
a browser has one worker at a time. `worker_process.py` is the other side.
"""

import secrets
import socket
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from enum import Enum
from functools import partial, wraps
from multiprocessing import Pipe
from threading import BoundedSemaphore, Event, Lock, local
from typing import NamedTuple

from flask import Flask, Response, current_app, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from dropwell.processes import CORES, new_pool
from dropwell.web import worker_process
from dropwell.web.responses import style_nonce
from dropwell.web.worker_process import Answer

ViewFunction = Callable[..., ResponseReturnValue]

# Under this key, the environ has a function that tells whether the client has gone.
HAS_LEFT = "dropwell.has_left"
BROWSER_COOKIE = "dropwell_browser"

_WATCH_SECONDS = 0.05
_GRACE_SECONDS = 3  # A worker that has not given up its job by then is ended.
_FAR_BEHIND_SECONDS = 10
_RETRY_SECONDS = 5


class Size(NamedTuple):
    workers: int  # Each starts only when the others are all busy.
    places: int  # So many requests can wait or be worked on.
    niceness: int


class Queue(Enum):
    CHECKS = Size(min(CORES, 4), 48, 10)
    CASES = Size(1, 12, 10)  # With one worker, a game's cases are made once.
    # The spare workers let quick programs share the cores with slow ones, and not wait for them.
    ROUNDS = Size(CORES + 6, 200, 3)
    SEARCHES = Size(min(max(CORES // 2, 2), 4), 20, 19)


MOST_WAITING = sum(queue.value.places for queue in Queue)


@dataclass(eq=False)
class _Job:
    environ: dict[str, str]
    body: bytes
    name: str  # The page asks for the job's progress by this.
    browser: str
    came_at: float = field(default_factory=time.monotonic)
    answer: Future[Answer] = field(default_factory=Future)
    is_unwanted: Event = field(default_factory=Event)


class _Worker:
    """One process. It is a pool of its own, so that its death costs only one request."""

    def __init__(self, make_app: Callable[[], Flask], niceness: int) -> None:
        self._pipe, self._its_end = Pipe()
        self._pool = new_pool(1, partial(worker_process.start, make_app, niceness, self._its_end))
        self._jobs_given = 0

    def answer(self, job: _Job, show_progress: Callable[[float], None]) -> Answer:
        """Do a job, or stop its programs once nobody waits for it.

        Raises TimeoutError or BrokenExecutor if the worker is of no further use.
        """
        self._jobs_given += 1
        work: Future[Answer] = self._pool.submit(
            worker_process.answer, self._jobs_given, job.environ, job.body
        )
        while not (wait([work], _WATCH_SECONDS).done or job.is_unwanted.is_set()):
            while self._pipe.poll():
                show_progress(self._pipe.recv())
        if not work.done():
            self._pipe.send(self._jobs_given)
        answer = work.result(_GRACE_SECONDS)
        while self._pipe.poll():
            self._pipe.recv()
        return answer

    def end(self) -> None:
        self._pool.shutdown(kill_workers=True)


class _Crew:
    """A queue's waiting requests and its workers, each of which has a thread to mind it."""

    def __init__(self, size: Size, make_app: Callable[[], Flask]) -> None:
        self._new_worker = partial(_Worker, make_app, size.niceness)
        self._places, self._own = BoundedSemaphore(size.places), local()
        self._minders = ThreadPoolExecutor(size.workers)
        self._lock = Lock()
        self._waiting: list[_Job] = []
        self._browsers_served: set[str] = set()
        self.has_stopped = False
        self.shares: dict[str, float] = {}  # This holds the share of each `job` that is done.

    def answer(self) -> Response:
        """Have a worker answer the current request, and wait for that."""
        style_nonce()  # The worker draws the page, and this process sets its policy.
        environ = {name: value for name, value in request.environ.items() if isinstance(value, str)}
        browser = request.cookies.get(BROWSER_COOKIE) or secrets.token_hex()
        job = _Job(environ, request.get_data(), request.args.get("job", ""), browser)
        if not self._places.acquire(blocking=False):
            busy = "The server is busy. Nothing is lost: send it again in a few seconds."
            raise ServiceUnavailable(busy, retry_after=_RETRY_SECONDS)
        try:
            with self._lock:
                self._waiting.append(job)
            self._minders.submit(self._work_while_there_are_jobs)
            while not wait([job.answer], _WATCH_SECONDS).done:
                if self.has_stopped:
                    raise ServiceUnavailable("The server is stopping. Send it again later.")
                if _has_left():
                    raise ClientDisconnected
            return Response(*job.answer.result())
        except BrokenExecutor:
            current_app.logger.exception("a worker has died")
            raise ServiceUnavailable("The work on this was cut short. Send it again.") from None
        finally:
            with self._lock:
                self._waiting = [each for each in self._waiting if each is not job]
            job.is_unwanted.set()
            self._places.release()

    def _work_while_there_are_jobs(self) -> None:
        while job := self._take_next():
            try:
                job.answer.set_result(self._have_done(job))
            except Exception as error:
                job.answer.set_exception(error)
            finally:
                self.shares.pop(job.name, None)
                with self._lock:
                    self._browsers_served.remove(job.browser)

    def _take_next(self) -> _Job | None:
        """Take the oldest request of a browser that has no worker now.

        If that has waited 10 s, take the newest, since the old ones will be given up.
        """
        with self._lock:
            ready = [job for job in self._waiting if job.browser not in self._browsers_served]
            if not ready:
                return None
            is_behind = time.monotonic() - ready[0].came_at > _FAR_BEHIND_SECONDS
            job = ready[-1 if is_behind else 0]
            self._waiting.remove(job)
            self._browsers_served.add(job.browser)
            return job

    def _have_done(self, job: _Job) -> Answer:
        """Give a job to this thread's worker, which is started if need be."""
        if not hasattr(self._own, "worker"):
            self._own.worker = self._new_worker()
        worker: _Worker = self._own.worker
        try:
            return worker.answer(job, partial(self.shares.__setitem__, job.name))
        except (TimeoutError, BrokenExecutor):
            worker.end()
            del self._own.worker
            raise


def _has_left() -> bool:
    if connection := request.environ.get("gunicorn.socket"):
        try:
            return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except (OSError, ValueError) as error:  # A TLS socket takes no flags.
            return isinstance(error, ConnectionError)
    return HAS_LEFT in request.environ and bool(request.environ[HAS_LEFT]())


def init_app(app: Flask, make_app: Callable[[], Flask]) -> None:
    """Give the app its queues. `make_app` makes an app like it, in a worker."""
    app.extensions["crews"] = {queue: _Crew(queue.value, make_app) for queue in Queue}


def name_the_browser(response: Response) -> Response:
    """Give a browser a random name, by which the queues share out their workers."""
    if BROWSER_COOKIE not in request.cookies:
        response.set_cookie(BROWSER_COOKIE, secrets.token_hex(8), httponly=True, samesite="Lax")
    return response


def stop(app: Flask) -> None:
    for crew in app.extensions["crews"].values():
        crew.has_stopped = True


def in_worker(queue: Queue) -> Callable[[ViewFunction], ViewFunction]:
    """Make a view run in a worker. It then raises ServiceUnavailable if the queue is full."""

    def decorate(view: ViewFunction) -> ViewFunction:
        @wraps(view)
        def forward(**parts: str) -> ResponseReturnValue:
            crew: _Crew = current_app.extensions["crews"][queue]
            return view(**parts) if worker_process.is_this_one() else crew.answer()

        vars(forward)["queue"] = queue  # The server then gives it a thread to wait in.
        return forward

    return decorate


def progress_of(queue: Queue, job: str) -> float | None:
    crew: _Crew = current_app.extensions["crews"][queue]
    return crew.shares.get(job)
