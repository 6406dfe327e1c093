"""Short example runs that each teach one thing."""

import tomllib
from functools import cache
from typing import NamedTuple

from game.boards import Board
from game.builtin import built_in_game, read_resource
from game.frames import settled_board
from game.links import make_link
from game.runs import Run, play_text


class Lesson(NamedTuple):
    run: Run
    link: str
    picture: Board


@cache
def lessons() -> tuple[Lesson, ...]:
    found = []
    for entry in tomllib.loads(read_resource("lessons.toml"))["lesson"]:
        text = "\n".join([f"# {entry['watch']}", *entry["moves"], ""])
        run = play_text(text, built_in_game(entry["game"]), entry["title"])
        picture = settled_board(run, entry.get("picture", len(run.drops)))
        found.append(Lesson(run, make_link(run), picture))
    return tuple(found)
