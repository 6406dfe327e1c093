"""A progress bar on standard error. It is drawn only in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_WIDTH = 30


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Show a progress bar, and yield a function to call with the share that is done."""
    is_shown, drawn = sys.stderr.isatty(), -1

    def show(share: float) -> None:
        nonlocal drawn
        filled = round(share * _WIDTH)
        if is_shown and filled != drawn:
            drawn = filled
            print(f"\r{label} [{'#' * filled:{_WIDTH}}]", end="", file=sys.stderr, flush=True)

    try:
        show(0)
        yield show
    finally:
        if is_shown:
            print(f"\r{'':{len(label) + _WIDTH + 3}}\r", end="", file=sys.stderr, flush=True)
