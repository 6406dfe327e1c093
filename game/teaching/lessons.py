"""Short example runs that each teach one thing."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from game.builtin import built_in_game
from game.replay.boards import Board
from game.replay.frames import settled_board
from game.replay.links import make_link
from game.replay.runs import Run, play_text


class Lesson(NamedTuple):
    run: Run
    link: str
    picture: Board


@cache
def lessons() -> tuple[Lesson, ...]:
    found = []
    for entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["lesson"]:
        text = "\n".join([f"# {entry['watch']}", *entry["moves"], ""])
        run = play_text(text, built_in_game(entry["game"]), entry["title"])
        picture = settled_board(run, entry.get("picture", len(run.drops)))
        found.append(Lesson(run, make_link(run), picture))
    return tuple(found)
