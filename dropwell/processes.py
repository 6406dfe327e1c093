"""What Dropwell's own worker processes share."""

import logging
import os
import signal
import threading
import time

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_WATCH_SECONDS = 0.2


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
