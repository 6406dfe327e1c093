"""Bytes to text, however the file was saved. No other module chooses an encoding."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from math import inf
from typing import IO, BinaryIO, NamedTuple

from charset_normalizer import from_bytes

from game import limits
from game.errors import InputError

_BLOCK_BYTES = 256 * 1024
_SIGNATURES = {
    "PK\x03\x04": "a zip archive, or a Word or Excel document",
    "%PDF-": "a PDF document",
    r"\{\\rtf": "a rich text document",
    "\x7fELF": "a compiled program",
    ".PNG[\r\n]": "a picture",
}


class Decoded(NamedTuple):
    text: str
    encoding: str  # in which it can be written back


def to_text(data: bytes, legacy: str = "cp1252") -> Decoded:
    """Reads any bytes: as Unicode if they are that, or else in the `legacy` code page."""
    encodings = ["utf_8", "utf_16", "utf_32", legacy, "latin_1"]  # the last has every byte
    # Wells do not look like prose, so the library's own ranking is no use.
    matches = from_bytes(data, threshold=inf, cp_isolation=encodings, preemptive_behaviour=False)
    match = min(matches, key=lambda each: min(map(encodings.index, each.could_be_from_charset)))
    has_utf_8_mark = match.bom and match.encoding == "utf_8"
    return Decoded(str(match), "utf_8_sig" if has_utf_8_mark else match.encoding)


def decode(data: bytes, allow_nul: bool = False) -> str:
    """A user's text file, with every line end as a line feed.

    A zero byte marks a binary file, except in the output of a C program that printed one.
    """
    if len(data) > limits.UPLOAD_BYTES:
        raise InputError("This is larger than the limit of 1 MB.")
    text = to_text(data).text
    _refuse_binary(text, allow_nul)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _refuse_binary(text: str, allow_nul: bool = False) -> None:
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, text):
            raise InputError(f"This is {kind}: a binary file, not text. Save it as plain text.")
    if re.match(r"(?:[^\0]\0){3}|(?:\0[^\0]){3}", text):
        raise InputError(
            "This is a binary file, or UTF-16 text without a byte-order mark. Save it as UTF-8."
        )
    if "\0" in text and not allow_nul:
        raise InputError("This is a binary file, not text. Save it as plain text.")


def read_text(stream: IO[bytes], allow_nul: bool = False) -> str:
    """Reads no more than it takes to tell that a file is too large."""
    return decode(stream.read(limits.UPLOAD_BYTES + 1), allow_nul)


def split_lines(text: str) -> list[str]:
    """Raises InputError at the first line past the length limit."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_CHARACTERS:
            raise InputError(limits.LINE_TOO_LONG, number, line)
    return lines


def stream_lines(stream: BinaryIO) -> Iterator[str]:
    """The lines of a file of any size. A line past the length limit may be cut, and the last."""

    def batches() -> Iterator[list[str]]:
        block, unfinished = stream.read(_BLOCK_BYTES), ""
        _refuse_binary(to_text(block).text)
        if b"\0" in block:  # UTF-16 or UTF-32, whose mark is only at the start
            block += stream.read()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        while block and len(unfinished) <= limits.LINE_CHARACTERS:
            text = to_text(block + stream.readline(_BLOCK_BYTES)).text
            block = stream.read(_BLOCK_BYTES)
            *lines, unfinished = (unfinished + newlines.decode(text, not block)).split("\n")
            yield lines
        yield [unfinished]

    return chain.from_iterable(batches())
