"""What a student handed in, read from zips and folders. Nothing is ever unpacked onto the disk."""

import errno
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from game import limits
from game.formats.decoding import to_text
from game.wording import as_clause, quoted

MOST_FILES = 2_000
MOST_BYTES = 64 * limits.UPLOAD_BYTES
MOST_ZIPS_DEEP = 3
UNREADABLE = (
    zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, OverflowError,
)  # fmt: skip
_LITTER = re.compile(r"(^|/)(__MACOSX/|CMakeFiles/|\.[^/.]|Thumbs\.db$|desktop\.ini$)")
_NEVER_CODE = re.compile(r"\.(exe|o|obj|out|pdb|ilk|dll|png|jpe?g|pdf|docx?|xlsx|pptx|odt)$", re.I)
_OTHER_ARCHIVES = (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b", b"\xfd7zXZ", b"BZh")
_USUAL_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
_DEFLATE_64 = 9
_UTF_8_NAME = 0x800


class Entry(NamedTuple):
    """A file in a folder or a zip, not yet read."""

    path: str  # It has forward slashes, and an empty folder's path ends in one.
    open: Callable[[], IO[bytes]]


class Contents(NamedTuple):
    files: dict[str, bytes]  # These could be code. The keys are their paths.
    others: list[str]
    problems: list[str]  # These sentences say what could not be read.
    closed: list[str]  # These files may be fine, but Dropwell is not able to read them.


def is_litter(path: str) -> bool:
    """Return whether a file is one that systems and editors leave in a folder."""
    return bool(_LITTER.search(path))


def entries_at(path: Path, left_out: Path | None = None) -> Iterator[Entry]:
    """Yield an entry for a file, or for every file in a folder.

    A link or a closed folder gives an entry that does not open.
    """

    def walk(folder: Path) -> Iterator[Entry]:
        for each in sorted(folder.iterdir()):
            name = _text_of(each.relative_to(path))
            try:
                if each.is_symlink():
                    raise OSError(errno.ELOOP, "it is a link, which is not followed")
                if each.is_file():
                    yield Entry(name, partial(_opened, each))
                elif each.is_dir() and not (left_out and each.resolve() == left_out.resolve()):
                    yield from list(walk(each)) or [Entry(f"{name}/", io.BytesIO)]
            except OSError as error:
                yield Entry(name, partial(_refuse, error))

    return walk(path) if path.is_dir() else iter([Entry(path.name, partial(_opened, path))])


def _refuse(error: OSError) -> IO[bytes]:
    raise _ClosedError(error.strerror)


def _text_of(path: Path) -> str:
    return to_text(os.fsencode(path.as_posix())).text


def _opened(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        return _refuse(error)


def unusual_method(archive: zipfile.ZipFile) -> str:
    """Describe the zip's compression, as the rest of a sentence, if it cannot be read."""
    # Python has no Deflate64, and its other methods inflate a whole block at once.
    others = {each.compress_type for each in archive.infolist()} - _USUAL_METHODS
    name = "Deflate64, as Windows does for large zips" if _DEFLATE_64 in others else "a rare method"
    return f"is compressed with {name}, which Dropwell does not read" if others else ""


def entries_in(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        parts = [part for part in re.split(r"[/\\]", _name_of(member)) if part.strip(".")]
        if parts:
            end = "/" if member.filename.endswith(("/", "\\")) else ""
            yield Entry("/".join(parts) + end, partial(archive.open, member))


def _name_of(member: zipfile.ZipInfo) -> str:
    """Return the member's name, which macOS writes as UTF-8 without saying so."""
    is_declared = member.flag_bits & _UTF_8_NAME
    return (
        member.filename if is_declared else to_text(member.filename.encode("cp437"), "cp437").text
    )


def read_contents(entries: Iterable[Entry]) -> Contents:
    reader = _Reader()
    try:
        reader.read(entries)
    except _LimitError as error:
        reader.contents.problems.append(f"It holds more than the limit of {error}.")
    return reader.contents


class _LimitError(Exception):
    pass


class _ClosedError(OSError):
    """The system does not let a file be read."""


class _Reader:
    """Reads files within the limits. It counts the bytes itself, since a zip can lie about them."""

    def __init__(self) -> None:
        self.contents = Contents({}, [], [], [])
        self._files = self._bytes = 0

    def read(self, entries: Iterable[Entry], inside: str = "", depth: int = 0) -> None:
        for entry in entries:
            path = inside + entry.path
            if is_litter(entry.path) or path.endswith("/"):
                continue
            self._files += 1
            if self._files > MOST_FILES:
                raise _LimitError(f"{MOST_FILES:,} files")
            if _NEVER_CODE.search(path):
                self.contents.others.append(path)
                continue
            try:
                self._take(path, self._bytes_of(entry), depth)
            except _ClosedError as error:
                self._note(path, f"cannot be read: {as_clause(str(error))}")
                self.contents.closed.append(path)
            except UNREADABLE:
                self._note(path, "cannot be read: it is damaged, or has a password")

    def _bytes_of(self, entry: Entry) -> bytes:
        with entry.open() as stream:
            content = stream.read(limits.UPLOAD_BYTES + 1)
            if content.startswith(b"PK"):
                content += stream.read(MOST_BYTES - self._bytes)
        self._bytes += len(content)
        if self._bytes > MOST_BYTES:
            raise _LimitError(f"{MOST_BYTES >> 20} MB")
        return content

    def _take(self, path: str, content: bytes, depth: int) -> None:
        """Keep a file that could be code, read a zip's files, and make a note of anything else."""
        if content.startswith(_OTHER_ARCHIVES) or path.lower().endswith((".rar", ".7z", ".tar")):
            self._note(path, "is an archive that Dropwell cannot open. Only zips are read")
        elif content.startswith(b"PK\3\4") or (
            path.lower().endswith(".zip") and b"main" not in content
        ):
            if depth == MOST_ZIPS_DEEP:
                self._note(path, f"is inside {depth} other zips, which is past the limit")
                return
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if method := unusual_method(archive):
                    self._note(path, method)
                    self.contents.closed.append(path)
                    return
                self.read(entries_in(archive), f"{path}/", depth + 1)
        elif len(content) <= limits.UPLOAD_BYTES:
            self.contents.files[path] = content
        elif path.lower().endswith((".c", ".h")):
            self._note(path, "is larger than the limit of 1 MB")
        else:
            self.contents.others.append(path)

    def _note(self, path: str, problem: str) -> None:
        self.contents.problems.append(f"{quoted(path.rpartition('/')[2])} {problem}.")
