"""Writing a file so that it is either whole or not there."""

import os
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    unfinished = path.with_name(f".{os.getpid()}.unfinished")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        unfinished.unlink(missing_ok=True)
