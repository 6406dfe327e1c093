"""From a request to runs, games, numbers and text. Bad input raises InputError."""

import re
from threading import Lock

from cachetools import LRUCache, cached
from flask import request

from game.builtin import BUILT_IN, built_in_game
from game.decoding import decode, read_text
from game.errors import InputError
from game.frames import check_position
from game.links import link_to_moves, open_link, short_name
from game.rules import Game
from game.runs import Run
from game.wording import quoted

CACHE_BYTES = 256 * 1024 * 1024


def _bytes_held(run: Run) -> int:
    """A generous estimate, since one run can be a thousand times the size of another."""
    game = run.game
    per_drop = 900 + 16 * game.grid.height + game.headroom * (80 + 10 * game.grid.width)
    squares = sum(len(shape.squares) for shapes in game.pieces.values() for shape in shapes)
    own_game = 0 if game.slug else 8_000 + 8 * len(game.text) + 200 * squares
    return (
        4_000 + 8 * len(run.text) + 1_000 * len(run.problems) + per_drop * len(run.drops) + own_game
    )


@cached(LRUCache(CACHE_BYTES, _bytes_held), key=lambda link: link, lock=Lock())
def load_run(link: str) -> Run:
    return open_link(link)


def load_game(key: str) -> Game:
    if key in BUILT_IN:
        return built_in_game(key)
    if not key[:1].isdigit():
        raise InputError(f"There is no game {quoted(key)}; Dropwell has {', '.join(BUILT_IN)}.")
    return load_run(key).game


def game_key(game: Game) -> str:
    """What names a game in an address or a form: its slug, or a link that carries it."""
    return game.slug or link_to_moves(game, [])


def whole_number(name: str, default: int = 0) -> int:
    text = request.args.get(name)
    if not text:
        return default
    if not re.fullmatch("[0-9]{1,18}", text):
        raise InputError(f"The {name} must be a whole number, 0 or more, not {quoted(text)}.")
    return int(text)


def position(run: Run) -> tuple[int, int]:
    step, frame = whole_number("step"), whole_number("frame")
    check_position(run, step, frame)
    return step, frame


def sent_text(field: str, allow_nul: bool = False) -> tuple[str, str]:
    """The text and name of the uploaded file, or else of what was typed into `field`."""
    upload = request.files.get("file") or request.files.get(field)
    if upload:
        return read_text(upload.stream, allow_nul), short_name(upload.filename or "")
    typed = request.form.get(field, "").replace("\r\n", "\n")
    return decode(typed.encode(), allow_nul), short_name(request.form.get("name", ""))
