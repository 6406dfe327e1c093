"""Writing files so that each is either whole or not there, and zips that can be compared."""

import io
import os
import stat
import zipfile
from collections.abc import Iterable, Iterator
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


def add_to_zip(archive: zipfile.ZipFile, name: str, content: bytes, mode: int = 0o644) -> None:
    """With a fixed date, so that the same contents give the same zip."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFREG | mode) << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """A file that starts like a script can be run once it is unpacked."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            add_to_zip(archive, name, content, 0o755 if content.startswith(b"#!") else 0o644)
    return buffer.getvalue()
