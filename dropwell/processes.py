"""What Dropwell's own processes share."""

import atexit
import gc
import logging
import os
import signal
import threading
import time

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_WATCH_SECONDS = 0.2
_OBJECTS_PER_COLLECTION = 50_000


def collect_garbage_seldom() -> None:
    """For a process that only grades, which makes many small tuples and few cycles.

    One that renders many pages would grow, since each page is left in a cycle.
    """
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # which spares the last one


def start_logging(is_verbose: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("dropwell").setLevel(logging.DEBUG if is_verbose else logging.WARNING)


def is_verbose() -> bool:
    return logging.getLogger("dropwell").isEnabledFor(logging.DEBUG)


def become_worker(is_verbose: bool) -> None:
    """Makes this process log as its parent does, leave Ctrl-C to it, and end when it ends."""

    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    start_logging(is_verbose)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
