"""Short example runs: written for the built-in games, and found by search for any other."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from game.builtin import built_in_game
from game.engine.rules import Game, Move
from game.engine.searching import Searcher
from game.replay.boards import Board
from game.replay.frames import settled_board
from game.replay.links import make_link
from game.replay.runs import Run, play_text
from game.teaching.samples import sample_moves

_ATTEMPTS = 4


class Lesson(NamedTuple):
    run: Run
    link: str
    picture: Board


@cache
def lessons() -> list[Lesson]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["lesson"]
    return [_lesson(**{**entry, "game": built_in_game(entry["game"])}) for entry in entries]


@lru_cache(4)
def lessons_for(game: Game) -> list[Lesson]:
    return [
        _lesson(title, game, watch, [move.text for move in moves], len(moves) - held_back)
        for title, watch, moves, held_back in _search(game)
        if moves
    ]


def _search(game: Game) -> Iterator[tuple[str, str, Sequence[Move] | None, int]]:
    searcher = Searcher(game, 0)
    what = "vanish" if game.clears_rows else "stay"
    yield "A first run", "The sample input of the handout.", sample_moves(game), 0
    for title, rows in (("A full row", [0]), ("Two rows at once", [0, 1])):
        moves = next(filter(None, (searcher.filling(rows) for _ in range(_ATTEMPTS))), None)
        yield title, f"Watch the last piece: full rows {what}.", moves, 1
    yield "A longer game", "Pieces that keep the stack low.", searcher.long_game(30), 0


def _lesson(title: str, game: Game, watch: str, moves: Sequence[str], picture: int = -1) -> Lesson:
    run = play_text("\n".join([f"# {watch}", *moves, ""]), game, title)
    return Lesson(run, make_link(run), settled_board(run, picture))
