"""The worker processes of the server and of `mark`."""

import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from loky import ProcessPoolExecutor

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_MAKING = threading.Lock()  # If two threads made a lifeline, one would be closed at once.


def start_logging(is_verbose: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("dropwell").setLevel(logging.DEBUG if is_verbose else logging.WARNING)


def new_pool(size: int, prepare: Callable[[], object] = lambda: None) -> "ProcessPoolExecutor":
    """Start a pool of worker processes.

    They log as this process does, leave Ctrl-C to it, and end when it ends.
    """
    # The standard pool would run a caller's whole script again in each worker.
    from loky import ProcessPoolExecutor

    is_verbose = logging.getLogger("dropwell").isEnabledFor(logging.DEBUG)
    with _MAKING:
        start = is_verbose, _lifeline()[0], prepare
    return ProcessPoolExecutor(size, initializer=_become_worker, initargs=start)


def _become_worker(is_verbose: bool, lifeline: "Connection", prepare: Callable[[], object]) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    start_logging(is_verbose)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    prepare()


@cache
def _lifeline() -> tuple["Connection", "Connection"]:
    """Return a pipe that the system closes when this process ends. Nothing is written to it.

    Workers cannot watch their parent's id instead, since on Windows that never changes.
    """
    # This is imported late, since `dropwell run` does not need it.
    from multiprocessing import Pipe

    return Pipe(duplex=False)
