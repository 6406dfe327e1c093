"""The error for a program that builds, but that Dropwell cannot record or search."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from game.errors import InputError

_log = logging.getLogger(__name__)

OUR_FAULT = "This is a fault in Dropwell, not in your program."


class CannotFollowError(InputError):
    """No recording or search can be made that is sure to be true."""


@contextmanager
def owning_up(work: str) -> Iterator[None]:
    """Log an exception of Dropwell's own, and raise CannotFollowError in its place."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        _log.exception("could not %s", work)
        raise CannotFollowError(f"Dropwell could not {work}. {OUR_FAULT}") from error
