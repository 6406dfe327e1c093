"""The games that come with Dropwell. Links name them, so their rules must never change."""

import os
from functools import cache

from game.gamefile import read_game
from game.rules import Game

EXERCISES = ("t-blocks", "pentominoes")
"""The games that are recognised from a file's lines."""

BUILT_IN = (*EXERCISES, "tetrominoes")


def read_resource(name: str) -> str:
    # Not importlib.resources or pathlib: importing them takes longer than a short run.
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return file.read()


@cache
def built_in_game(slug: str) -> Game:
    return read_game(read_resource(f"{slug}.toml"))._replace(slug=slug)
