"""Reading a game file. Every error names the key that is wrong."""

import re
import tomllib
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any, TypeVar

from game import limits
from game.engine.conventions import PIECE, BuildSettings
from game.engine.rules import Game
from game.engine.shapes import EMPTY_MARKS, FILLED_MARKS, Shape
from game.engine.well import Grid
from game.errors import InputError
from game.formats.decoding import split_lines
from game.formats.notations import NOTATIONS
from game.formats.outputs import OUTPUT_STYLES
from game.wording import fits_in_name, listed, printable, quoted

T = TypeVar("T")
Table = Mapping[str, Any]

_REQUIRED = ("name", "width", "height", "clears_rows", "pieces")
_DEFAULTS: Table = {
    "notation": "piece-turns-column",
    "output": "last-well",
    "filled": "#",
    "empty": " ",
    "program": {},
}
_PROGRAM_DEFAULTS: Table = {"source_file": "", "gcc_flags": ["-Wall"], "input_file": ""}
# Game files are passed around, so they may not name a path, or a flag that makes gcc run code.
_FILE_NAME = r"(?:\w[\w.-]{0,63})?"
_GCC_FLAG = r"-(?:W[a-z0-9=+-]+|std=[a-z0-9:]+|ansi|pedantic(?:-errors)?|O[0-3s]|lm)"


def read_game(text: str) -> Game:
    """Read a game file, or raise InputError with the name of the key that is wrong."""
    table = {**_DEFAULTS, **_parse(text)}
    _refuse_unknown_keys(table, [*_REQUIRED, *_DEFAULTS])
    for key in _REQUIRED:
        if key not in table:
            raise _wrong(key, "is missing.")
    if not isinstance(table["clears_rows"], bool):
        raise _wrong("clears_rows", "must be true or false, without quotes.")

    grid = Grid(
        _size(table, "width", limits.WELL_WIDTH), _size(table, "height", limits.WELL_HEIGHT)
    )
    pieces = _pieces(table["pieces"], grid)
    game = Game(
        name=_text(table, "name", limits.NAME_CHARACTERS),
        grid=grid,
        clears_rows=table["clears_rows"],
        pieces=pieces,
        headroom=max(shape.height for shapes in pieces.values() for shape in shapes),
        notation=_choice(table, "notation", NOTATIONS),
        output=_choice(table, "output", OUTPUT_STYLES),
        filled=_text(table, "filled", 1),
        empty=_text(table, "empty", 1),
        build=_build_settings(table["program"]),
        text=text,
    )
    if game.filled == game.empty:
        raise _wrong("filled", "must differ from `empty`.")
    if PIECE not in game.notation.fields and len(game.pieces) > 1:
        raise _wrong("pieces", "must hold just one piece, since this `notation` names none.")
    return game


def _wrong(key: str, complaint: str) -> InputError:
    return InputError(f"{quoted(key)} {complaint}")


def _parse(text: str) -> Table:
    if len(text.encode()) > limits.GAME_FILE_BYTES:
        raise InputError(f"A game file can be at most {limits.GAME_FILE_BYTES // 1024} kB.")
    lines = split_lines(text)
    try:
        # A file copied from a web page has no-break spaces, which look right and are not TOML.
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    except RecursionError:
        raise InputError("This is not a game file: its brackets nest too deeply.") from None
    except ValueError as error:
        cause = f"this is not valid TOML: {printable(str(error))}."
        if place := re.search(r"at line (\d+), column \d+\)$", str(error)):
            raise InputError(cause, int(place[1]), lines[int(place[1]) - 1]) from None
        raise InputError(f"T{cause[1:]}") from None


def _refuse_unknown_keys(table: Table, known: Collection[str], prefix: str = "") -> None:
    for key in table:
        if key not in known:
            raise _wrong(prefix + key, f"is an unknown key; the keys are {listed(known)}.")


def _size(table: Table, key: str, largest: int) -> int:
    size = table[key]
    if type(size) is not int or not 1 <= size <= largest:
        raise _wrong(key, f"must be a whole number from 1 to {largest}, without quotes.")
    return size


def _text(table: Table, key: str, longest: int) -> str:
    text = table[key]
    if not (isinstance(text, str) and 1 <= len(text) <= longest):
        length = "one character" if longest == 1 else f"1 to {longest} characters"
        raise _wrong(key, f"must be {length} in quotes.")
    is_allowed = str.isprintable if longest == 1 else fits_in_name
    if unseen := [character for character in text if not is_allowed(character)]:
        raise _wrong(key, f"holds {unseen[0]!a}, which is not a printable character.")
    return text


def _choice(table: Table, key: str, choices: Mapping[str, T]) -> T:
    name = table[key]
    if not isinstance(name, str) or name not in choices:
        raise _wrong(key, f"must be {listed(map(quoted, choices), 'or')}.")
    return choices[name]


def _pieces(table: object, grid: Grid) -> Mapping[str, tuple[Shape, ...]]:
    if not isinstance(table, dict) or not 1 <= len(table) <= limits.PIECES:
        raise _wrong("pieces", f"must be a table of 1 to {limits.PIECES} pieces.")
    pieces = {}
    for name, pictures in table.items():
        key = f"pieces.{name}"
        if name in (*_REQUIRED, *_DEFAULTS):
            raise _wrong(key, "is in the wrong place: move it above `[pieces]`.")
        if not re.fullmatch("[A-Za-z]", name):
            raise _wrong(key, "must be named by one letter, A to Z.")
        if name.upper() in pieces:
            raise _wrong(key, "is there twice, since moves ignore letter case.")
        shapes = _rotations(key, pictures)
        if not any(shape.width <= grid.width and shape.height <= grid.height for shape in shapes):
            raise _wrong(key, "is too big for the well in every rotation.")
        pieces[name.upper()] = shapes
    return MappingProxyType(pieces)


def _rotations(key: str, pictures: object) -> tuple[Shape, ...]:
    if not isinstance(pictures, list):
        shape = _shape(key, pictures)
        return tuple(shape.turned(turns) for turns in range(4))
    if not 1 <= len(pictures) <= limits.ROTATIONS:
        raise _wrong(key, f"must list 1 to {limits.ROTATIONS} rotations.")
    shapes = tuple(_shape(key, picture) for picture in pictures)
    if len({len(shape.squares) for shape in shapes}) > 1:
        raise _wrong(
            key, "must have as many squares in each rotation: each item is a whole picture."
        )
    return shapes


def _shape(key: str, picture: object) -> Shape:
    if not isinstance(picture, str):
        raise _wrong(key, "must be a picture in quotes, or a list of pictures.")
    if strays := set(picture) - set(FILLED_MARKS + EMPTY_MARKS + "\n"):
        raise _wrong(key, f"holds {min(strays)!a}; draw it with `#` for filled and `.` for empty.")
    if not set(picture) & set(FILLED_MARKS):
        raise _wrong(key, "is empty: it needs at least one `#`.")
    shape = Shape.from_picture(picture)
    if max(shape.width, shape.height) > limits.PIECE_SIDE:
        raise _wrong(
            key,
            f"is too big: {shape.width} by {shape.height}, "
            f"where the limit is {limits.PIECE_SIDE} by {limits.PIECE_SIDE}.",
        )
    if not shape.is_connected():
        raise _wrong(key, "is disconnected: its squares must join edge to edge.")
    return shape


def _build_settings(table: object) -> BuildSettings:
    if not isinstance(table, dict):
        raise _wrong("program", "must be a table: write `[program]`.")
    _refuse_unknown_keys(table, _PROGRAM_DEFAULTS, "program.")
    table = {**_PROGRAM_DEFAULTS, **table}
    for key in ("source_file", "input_file"):
        if not _matches(_FILE_NAME, table[key]):
            raise _wrong(f"program.{key}", "must be a plain file name in quotes, with no folder.")
    flags = table["gcc_flags"]
    if not isinstance(flags, list) or not all(_matches(_GCC_FLAG, flag) for flag in flags):
        raise _wrong(
            "program.gcc_flags", "must be a list of -W, -std=, -ansi, -pedantic, -O and -lm flags."
        )
    return BuildSettings(table["source_file"], tuple(flags), table["input_file"])


def _matches(pattern: str, value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(pattern, value, re.ASCII))
