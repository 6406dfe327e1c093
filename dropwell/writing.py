"""Writing files so that each is either whole or not there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def unfinished(path: Path) -> Iterator[Path]:
    """A place beside `path` to write it in first. What is left there is removed."""
    draft = path.with_name(f".{os.urandom(6).hex()}.unfinished")
    try:
        yield draft
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with unfinished(path) as draft:
        draft.write_bytes(content)
        draft.replace(path)
