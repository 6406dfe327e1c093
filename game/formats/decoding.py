"""Bytes to text, however the file was saved. No other module chooses an encoding."""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, BinaryIO, NamedTuple

from bs4 import UnicodeDammit

from game import limits
from game.errors import InputError

_BLOCK_BYTES = 64 * 1024
_SIGNATURES = {
    "PK\x03\x04": "a zip archive, or a Word or Excel document",
    "%PDF-": "a PDF document",
    r"\{\\rtf": "a rich text document",
    "\x7fELF": "a compiled program",
    ".PNG[\r\n]": "a picture",
}


logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # The library would warn of an empty file.


class Decoded(NamedTuple):
    text: str
    encoding: str
    has_byte_order_mark: bool


def to_text(data: bytes, legacy: str = "windows-1252") -> Decoded:
    """Decode any bytes: as Unicode if they are that, or else in the `legacy` code page."""
    found = UnicodeDammit(data, user_encodings=["utf-8", legacy, "latin-1"])
    has_mark = bool(found.detector.sniffed_encoding)
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8", has_mark)


def decode(data: bytes, allow_nul: bool = False) -> str:
    """Return a user's text file as text, with every line end as a line feed.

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
    """Read and decode a user's file, stopping as soon as it is known to be too large."""
    return decode(stream.read(limits.UPLOAD_BYTES + 1), allow_nul)


def split_lines(text: str) -> list[str]:
    """Split a text into lines, and raise InputError at the first one past the length limit."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_CHARACTERS:
            raise InputError(limits.LINE_TOO_LONG, number, line)
    return lines


def stream_lines(stream: BinaryIO) -> Iterator[str]:
    """Yield the lines of a file of any size.

    A line past the length limit may be cut, and ends them.
    """

    def batches() -> Iterator[list[str]]:
        # Its start tells the encoding, and is as long as any upload, so that those read the same.
        text, encoding, _ = to_text(stream.read(limits.UPLOAD_BYTES))
        _refuse_binary(text)
        newlines, unfinished = io.IncrementalNewlineDecoder(None, translate=True), ""
        rest = codecs.iterdecode(iter(partial(stream.read, _BLOCK_BYTES), b""), encoding, "replace")
        for block in chain([text], rest):
            *lines, unfinished = (unfinished + newlines.decode(block)).split("\n")
            yield lines
            if len(unfinished) > limits.LINE_CHARACTERS:
                break
        yield (unfinished + newlines.decode("", final=True)).split("\n")

    return chain.from_iterable(batches())
