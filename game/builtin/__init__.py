"""The games that come with Dropwell. Links name them, so their rules must never change."""

from functools import cache, lru_cache
from pathlib import Path

from game.engine.rules import Game
from game.formats.gamefile import read_game
from game.formats.recognising import Catalogue

EXERCISES = ("t-blocks", "pentominoes")
"""The games that are recognised from a file's lines."""

BUILT_IN = (*EXERCISES, "tetrominoes")


@cache
def built_in_game(slug: str) -> Game:
    text = Path(__file__).with_name(f"{slug}.toml").read_text("utf-8")
    return read_game(text)._replace(slug=slug)


def catalogue() -> Catalogue:
    return Catalogue(
        [built_in_game(slug) for slug in EXERCISES],
        lambda: [built_in_game(slug) for slug in BUILT_IN if slug not in EXERCISES],
    )


@lru_cache(8)
def game_named(name_or_text: str) -> Game:
    """Return a built-in game by its name, or the game that a game file's text describes.

    It is the same object each time, so what is cached for it is found without comparing pieces.
    """
    return built_in_game(name_or_text) if name_or_text in BUILT_IN else read_game(name_or_text)
