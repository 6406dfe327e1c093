"""Bytes to text, however the file was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, BinaryIO

from game import limits
from game.errors import InputError

_CHUNK_BYTES = 64 * 1024
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive, or a Word or Excel document",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a rich text document",
    b"\x7fELF": "a compiled program",
    b"\x89PNG": "a picture",
}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Falling back byte by byte means that a stream never has to be read twice.
codecs.register_error("windows-1252-fallback", _as_windows_1252)


def _decoder_for(start: bytes, allow_nul: bool) -> codecs.IncrementalDecoder:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return codecs.getincrementaldecoder(encoding)("replace")
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise InputError(f"This is {kind}: a binary file, not text. Save it as plain text.")
    if re.match(rb"(?:[^\0]\0){3}|(?:\0[^\0]){3}", start):
        raise InputError(
            "This is a binary file, or UTF-16 text without a byte-order mark. Save it as UTF-8."
        )
    if b"\0" in start and not allow_nul:
        raise InputError("This is a binary file, not text. Save it as plain text.")
    return codecs.getincrementaldecoder("utf-8")("windows-1252-fallback")


def _decode_chunks(stream: BinaryIO, allow_nul: bool = False) -> Iterator[str]:
    chunk = stream.read(_CHUNK_BYTES)
    decoder = io.IncrementalNewlineDecoder(_decoder_for(chunk, allow_nul), translate=True)
    yield decoder.decode(chunk).removeprefix("\ufeff")
    while chunk := stream.read(_CHUNK_BYTES):
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)


def decode(data: bytes, allow_nul: bool = False) -> str:
    """The whole text, with every line end as a line feed.

    A zero byte marks a binary file, except in the output of a C program that printed one.
    """
    if len(data) > limits.UPLOAD_BYTES:
        raise InputError("This is larger than the limit of 1 MB.")
    return "".join(_decode_chunks(io.BytesIO(data), allow_nul))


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
        unfinished = ""
        for text in _decode_chunks(stream):
            *lines, unfinished = (unfinished + text).split("\n")
            yield lines
            if len(unfinished) > limits.LINE_CHARACTERS:
                break
        yield [unfinished]

    return chain.from_iterable(batches())
