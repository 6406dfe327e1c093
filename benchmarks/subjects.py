"""The runs and servers that are measured."""

import io
import re
import subprocess
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from string import ascii_uppercase
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from dropwell.programs.sources import Source
from game.builtin import built_in_game
from game.engine.rules import Game, Move, make_move
from game.engine.searching import Searcher
from game.formats.gamefile import read_game
from game.replay.links import link_to_moves

DROPWELL = str(Path(sysconfig.get_path("scripts")) / "dropwell")
PENTOMINOES = built_in_game("pentominoes")


def find_game(length: int, seed: int, slug: str = "pentominoes") -> list[Move]:
    """Search for up to `length` moves that clear rows and do not repeat."""
    return Searcher(built_in_game(slug), seed).long_game(length)


@cache
def long_game(length: int, slug: str = "pentominoes") -> list[Move]:
    games = (find_game(length, seed, slug) for seed in count())
    return next(moves for moves in games if len(moves) == length)


def largest_run(length: int, every_drop: bool = False) -> tuple[Game, list[Move]]:
    """Return the largest game, and moves that keep its well nine tenths full.

    It has 26 pieces of 8 by 8, in a well of 40 by 100.
    """
    block = "\\n".join(["#" * 8] * 8)
    pieces = "".join(f'{letter} = "{block}"\n' for letter in ascii_uppercase)
    output = 'output="every-drop"\n' * every_drop
    game = read_game(
        f'name="Largest"\nwidth=40\nheight=100\nclears_rows=true\n{output}[pieces]\n{pieces}'
    )
    columns = [0, 8, 16, 24] * 11 + [32, 0, 8, 16, 24] * (length // 5)
    return game, [
        make_move(game, ascii_uppercase[index % 26], index % 4, column)
        for index, column in enumerate(columns[:length])
    ]


def address(moves: Sequence[Move], game: Game = PENTOMINOES) -> str:
    return f"/runs/{link_to_moves(game, moves)}"


@contextmanager
def serving(
    command: Sequence[str] = (DROPWELL, "serve", "--port", "0"),
) -> Iterator[tuple[int, int]]:
    """Start a server on loopback, and yield its port and its process id."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield int(re.findall(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[0]), server.pid
        finally:
            server.terminate()


def fetch(port: int, path: str, **form: str) -> bytes:
    return _answer(Request(f"http://127.0.0.1:{port}{path}", urlencode(form).encode() or None))


def verdict_on(port: int, run: str, output: str) -> bytes:
    """Return the Check page's answer, without its nonce and the random name of its search."""
    return re.sub(rb'search=\w+|nonce="[^"]*"', b"", fetch(port, f"{run}/check", output=output))


def send_program(port: int, source: Source) -> bytes:
    boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(source.code), source.name)})
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    return _answer(Request(f"http://127.0.0.1:{port}/programs", body, headers))


def _answer(request: Request) -> bytes:
    with urlopen(request, timeout=120) as response:
        return bytes(response.read())
