"""Reading numbers and text from a request. Bad input raises InputError."""

import re

from flask import request

from dropwell.web.loading import load_game
from game.engine.rules import Game
from game.errors import InputError
from game.formats.decoding import decode, read_text
from game.replay.frames import check_position
from game.replay.links import short_name
from game.replay.runs import Run
from game.wording import listed, quoted


def whole_number(name: str, default: int = 0) -> int:
    text = request.args.get(name)
    if not text:
        return default
    if not re.fullmatch("[0-9]{1,18}", text):
        raise InputError(f"The {name} must be a whole number, 0 or more, not {quoted(text)}.")
    return int(text)


def one_of(name: str, *choices: str) -> str:
    """Return a query's field, which must be one of the choices. The first is the default."""
    text = request.args.get(name) or choices[0]
    if text not in choices:
        allowed = listed(filter(None, choices), "or")
        raise InputError(f"`{name}` can be {allowed}, not {quoted(text)}.")
    return text


def position(run: Run) -> tuple[int, int]:
    step, frame = whole_number("step"), whole_number("frame")
    check_position(run, step, frame)
    return step, frame


def sent_text(field: str, allow_nul: bool = False) -> tuple[str, str]:
    """Return the text and name of the uploaded file, or else of what was typed into `field`."""
    upload = request.files.get("file") or request.files.get(field)
    if upload:
        return read_text(upload.stream, allow_nul), short_name(upload.filename or "")
    typed = request.form.get(field, "").replace("\r\n", "\n")
    return decode(typed.encode(), allow_nul), short_name(request.form.get("name", ""))


def sent_game(field: str) -> Game | None:
    key = request.form.get(field)
    return load_game(key) if key else None
