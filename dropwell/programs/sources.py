"""A C source, with the headers that it includes."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from game import limits
from game.engine.rules import Game
from game.errors import InputError
from game.formats.decoding import to_text
from game.wording import quoted

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]{1,200}\.(?:[hHcC]|inc|def))"', re.M)
_FILE_NAME = re.compile(
    r'(?:fopen\s*\(\s*"|"(?=[\w.-]+\.(?:txt|in|dat)"))(\w[\w.\[\] -]{0,40})"', re.ASCII
)
_STRING_OR_COMMENT = re.compile(
    r"""("(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')|/\*.*?(?:\*/|\Z)|//[^\n]*""", re.S
)
_PAUSE = re.compile(r"\b(u|nano)?sleep\b")
_OPENS_A_PATH = re.compile(r'fopen(?:_s)?\s*\([^";]*"(?!\./)[^"\n]*[/\\]')
_MOST_HEADERS = 20


class UnmarkableError(InputError):
    """Dropwell cannot try this program, although the program may be right."""


class Source(NamedTuple):
    name: str  # This is the student's own name for it.
    code: bytes
    headers: Mapping[str, bytes] = {}
    companions: Mapping[str, bytes] = {}  # It may have to be linked with these other `.c` files.

    @property
    def is_utf_16(self) -> bool:
        return to_text(self.code).encoding.startswith("utf-16")

    @property
    def text(self) -> str:
        return to_text(self.code).text

    @property
    def without_comments(self) -> str:
        """Return the text with each comment blanked, and every line in its place."""

        def kept(found: re.Match[str]) -> str:
            return found[1] or " " + "\n" * found[0].count("\n")

        return _STRING_OR_COMMENT.sub(kept, self.text)

    @property
    def line_with_a_path(self) -> int | None:
        """Return the first line that opens a file in some folder."""
        code = self.without_comments
        opening = _OPENS_A_PATH.search(code)
        return code.count("\n", 0, opening.start()) + 1 if opening else None

    @property
    def lines(self) -> list[str]:
        return re.split(r"\r\n?|\n", self.text)

    def line(self, number: int) -> str:
        """Return the text of a line, counted from 1, or nothing if there is no such line."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    @property
    def file_names(self) -> list[str]:
        """Return the first few names of data files that the source mentions, and so may open."""
        return _FILE_NAME.findall(self.without_comments)[:4]

    @property
    def may_pause(self) -> bool:
        files = (self.code, *self.headers.values(), *self.companions.values())
        return any(_PAUSE.search(Source("", code).without_comments) for code in files)

    def is_misnamed_for(self, game: Game) -> bool:
        return game.build.source_file not in ("", self.name)

    def game_among(self, games: Sequence[Game]) -> Game | None:
        """Return the game that a source is for, or None.

        Its name decides, or else the file that it opens, or else whether it takes an argument.
        """
        code = self.without_comments
        signs: tuple[Callable[[Game], object], ...] = (
            lambda game: self.name.lower() == game.build.source_file.lower(),
            lambda game: game.build.input_file and game.build.input_file in code,
            lambda game: not game.build.input_file and "argv" in code and "argc" in code,
        )
        return next((game for sign in signs for game in games if sign(game)), None)


def with_headers(
    name: str,
    code: bytes,
    read: Callable[[str], bytes | None],
    companions: Mapping[str, bytes] = {},
) -> Source:
    """Return a source with the headers of its own that it includes.

    `read` gives a file by its path from the source's folder, and no path leads out of that.
    """
    headers: dict[str, bytes] = {}
    unsearched = [("", text) for text in (code, *companions.values())]
    while unsearched:
        folder, text = unsearched.pop()
        for written in _INCLUDE.findall(text):
            path = posixpath.normpath(posixpath.join(folder, to_text(written).text))
            is_new = path not in headers and path != name
            if is_new and not path.startswith(("/", "..")) and (header := read(path)) is not None:
                if len(headers) == _MOST_HEADERS:
                    raise UnmarkableError(f"It has more than the limit of {_MOST_HEADERS} headers.")
                headers[path] = header
                unsearched.append((posixpath.dirname(path), header))
    return Source(name, code, headers, {n: c for n, c in companions.items() if n not in headers})


def read_source(path: Path) -> Source:
    folder = path.resolve().parent

    def read(name: str) -> bytes | None:
        header = (folder / name).resolve()
        return _start_of(header) if header.is_relative_to(folder) and header.is_file() else None

    return with_headers(path.name, _start_of(path), read)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(limits.UPLOAD_BYTES + 1)
    if len(content) > limits.UPLOAD_BYTES:
        raise InputError(f"{quoted(path.name)} is larger than the limit of 1 MB.")
    return content
