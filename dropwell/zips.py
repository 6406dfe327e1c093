"""Making zips, of which the same contents always give the same bytes."""

import io
import stat
import zipfile
from collections.abc import Iterable


def add_to_zip(archive: zipfile.ZipFile, name: str, content: bytes, mode: int = 0o644) -> None:
    """Add a file to a zip with a fixed date, so that the same contents give the same zip."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFREG | mode) << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip of these files, in which those that start like a script can be run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            add_to_zip(archive, name, content, 0o755 if content.startswith(b"#!") else 0o644)
    return buffer.getvalue()
