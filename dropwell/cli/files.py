"""Opening a user's files, and reporting their problems."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dropwell.writing import write_whole
from game.builtin import BUILT_IN, built_in_game
from game.engine.rules import Game
from game.errors import InputError, Problem
from game.formats.decoding import read_text
from game.formats.gamefile import read_game
from game.wording import listed, printable, quoted

GOOD, WRONG, BAD_INPUT = 0, 1, 2
_DEFAULT_GAME = "pentominoes"


def load_game(name: str) -> Game:
    if name in BUILT_IN:
        return built_in_game(name)
    if not name.endswith(".toml") and not os.path.exists(name):
        choices = listed([*BUILT_IN, "a game file"], "or")
        raise InputError(f"there is no game `{printable(name)}`; --game can be {choices}.")
    with reading(name) as stream:
        return read_game(read_text(stream))


def chosen_game(name: str | None, recognised: Game | None = None) -> Game:
    """Return the game that is named or recognised, or else the default one, with a note."""
    if name:
        return load_game(name)
    if not recognised:
        print(f"dropwell: note: using {_DEFAULT_GAME}; --game picks another.", file=sys.stderr)
    return recognised or built_in_game(_DEFAULT_GAME)


@contextmanager
def reading(path: str) -> Iterator[BinaryIO]:
    """Open a user's file, and report any bad input that is found meanwhile under its name."""
    with blaming(path), sys.stdin.buffer if path == "-" else open(path, "rb") as stream:
        yield stream


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """End the command on bad input, with this file's name before the message."""
    try:
        yield
    except InputError as error:
        report(path, [error.problem])
        raise SystemExit(BAD_INPUT) from None


def report(path: str, problems: Iterable[Problem], label: str = "") -> None:
    name = "<stdin>" if path == "-" else printable(path)
    for problem in problems:
        place = f"{name}:{problem.line}" if problem.line else name
        print(f"{place}: {label}{problem.message}", file=sys.stderr)


def write_page(path: Path, page: bytes) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the page's name must end in `.html`, and {quoted(path.name)} does not.")
    write_whole(path, page)


def zip_path(name: str) -> Path:
    if (path := Path(name)).suffix.lower() != ".zip":
        raise InputError(f"the name must end in `.zip`, and {quoted(path.name)} does not.")
    return path


def text_of(path: str | None) -> str | None:
    if not path:
        return None
    with reading(path) as stream:
        return read_text(stream)
