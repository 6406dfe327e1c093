"""The slowest thing that the checker does: search everything, and find nothing."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.figures import Figure, milliseconds
from benchmarks.subjects import PENTOMINOES, address, largest_run, long_game
from dropwell.app import create_app
from game.formats.outputs import well_text
from game.replay.links import link_to_moves


def measure() -> Iterator[Figure]:
    client = create_app().test_client()
    runs = {
        "200 pentominoes": (PENTOMINOES, long_game(200)),
        "5,000 pentominoes": (PENTOMINOES, long_game(5_000)),
        "5,000 moves of the largest game": largest_run(5_000),
    }
    for name, (game, moves) in runs.items():
        output = {"output": well_text(game, 0b101)}
        check = partial(client.post, f"{address(moves, game)}/check", data=output)
        ending = ", cut short" if "cut short" in check().text else ""
        time = median(milliseconds(check) for _ in range(3))
        yield Figure(f"Checking {name} when no mistake matches", f"{time:,.0f} ms{ending}")
    for game in (PENTOMINOES, largest_run(0)[0]):
        time = milliseconds(client.get, f"/games/{link_to_moves(game, [])}/cases.zip")
        yield Figure(f"Making the test cases: {game.name}", f"{time:,.0f} ms")
