"""From a link to its run or game, through a bounded cache."""

import unicodedata
from threading import Lock

from cachetools import LRUCache, cached
from flask import current_app, request

from game.builtin import BUILT_IN, built_in_game
from game.engine.rules import Game
from game.errors import InputError
from game.replay.links import link_to_moves, open_link
from game.replay.runs import Run
from game.wording import quoted

CACHE_BYTES = 256 * 1024 * 1024


def _bytes_held(run: Run) -> int:
    """Estimate the bytes that a run holds, generously, since runs differ a thousandfold."""
    game = run.game
    per_drop = 350 + 16 * game.grid.height + game.headroom * (40 + 10 * game.grid.width)
    squares = sum(len(shape.squares) for shapes in game.pieces.values() for shape in shapes)
    own_game = 0 if game.slug else 8_000 + 8 * len(game.text) + 200 * squares
    return (
        4_000 + 8 * len(run.text) + 1_000 * len(run.problems) + per_drop * len(run.drops) + own_game
    )


@cached(LRUCache(CACHE_BYTES, _bytes_held), key=lambda link: link, lock=Lock())
def _opened(link: str) -> Run:
    return open_link(link)


def load_run(link: str) -> Run:
    return _opened(link).counted(counts_from_top())


def counts_from_top() -> bool:
    """Return whether this request numbers rows from the top, as its `rows` field says.

    Without the field, only the algorithm and the lectures do.
    """
    is_usual = request.args.get("view") == "algorithm" or request.blueprint == "lectures"
    return {"top": True, "bottom": False}.get(request.args.get("rows", ""), is_usual)


def class_game() -> Game | None:
    """Return the game that `serve --game` names, if any."""
    game: Game | None = current_app.config["CLASS_GAME"]
    return game


def likely_games(game: Game | None) -> list[Game]:
    """Return the games to try first on a file: that of the page it came by, and the class's."""
    return [each for each in (game, class_game()) if each]


def load_game(key: str) -> Game:
    if (own := class_game()) and key == file_stem(own):
        return own
    if key in BUILT_IN:
        return built_in_game(key)
    if not key[:1].isdigit():
        raise InputError(f"There is no game {quoted(key)}; Dropwell has {', '.join(BUILT_IN)}.")
    return load_run(key).game


def game_key(game: Game) -> str:
    """Return what names a game in an address or a form: its slug, or a link that carries it."""
    own = class_game()
    is_slug_taken = own and not own.slug and file_stem(own) == game.slug
    return game.slug if game.slug and not is_slug_taken else link_to_moves(game, [])


def file_stem(game: Game) -> str:
    """Return a game's name, in any script, in a form for a file's name."""
    kept = (mark if unicodedata.category(mark)[0] in "LMN" else " " for mark in game.name.lower())
    return game.slug or "-".join("".join(kept).split()) or "game"
