"""Writing files so that each is either whole or not there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def unfinished(path: Path) -> Iterator[Path]:
    """Yield a path beside `path` for a draft, and remove whatever is left there afterwards."""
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
