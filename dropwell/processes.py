"""What Dropwell's own processes share."""

import logging
import os
import signal
import threading
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_MAKING = threading.Lock()  # of the lifeline: a second one would be closed at once


def start_logging(is_verbose: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("dropwell").setLevel(logging.DEBUG if is_verbose else logging.WARNING)


def worker_arguments() -> tuple[bool, "Connection"]:
    """What a parent hands to `become_worker`."""
    with _MAKING:
        return logging.getLogger("dropwell").isEnabledFor(logging.DEBUG), _lifeline()[0]


def become_worker(is_verbose: bool, lifeline: "Connection") -> None:
    """Makes this process log as its parent does, leave Ctrl-C to it, and end when it ends."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    _lifeline()[1].close()  # a forked worker has a copy of its parent's end
    start_logging(is_verbose)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _lifeline() -> tuple["Connection", "Connection"]:
    """A pipe that nothing is written to, and that the system closes when this process ends.

    The parent's id cannot be watched instead: on Windows and under a fork server it never changes.
    """
    from multiprocessing import Pipe  # which `dropwell run` does without

    return Pipe(duplex=False)
