"""What an exercise's program prints. A game file picks a style by name."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from game.engine.conventions import OutputStyle
from game.engine.rules import Drop, Game, Move
from game.engine.well import EMPTY_WELL, Well, row_pictures

OUTPUT_STYLES = {
    "last-well": OutputStyle(every_drop=False, wall="|"),
    "every-drop": OutputStyle(every_drop=True, wall=""),
}


def header_line(move: Move) -> str:
    return f"{move.piece} block dropped at position {move.column}, rotation {move.rotation}:"


def floor_line(game: Game) -> str:
    return f"+{'-' * game.grid.width}+"


def row_pattern(game: Game) -> str:
    """Return a regular expression for a row that is printed in the right form."""
    wall = re.escape(game.output.wall)
    return f"{wall}[{re.escape(game.filled + game.empty)}]{{{game.grid.width}}}{wall}"


def well_text(game: Game, well: Well) -> str:
    wall = game.output.wall
    lines = [wall + row + wall for row in row_pictures(game.grid, well, game.filled, game.empty)]
    if wall:
        lines.append(floor_line(game))
    return "\n".join(lines) + "\n"


def print_drops(game: Game, drops: Iterable[Drop]) -> Iterator[str]:
    """Yield the exercise's output, a board at a time."""
    if game.output.every_drop:
        for move, well, *_ in drops:
            yield f"{header_line(move)}\n{well_text(game, well)}\n"
    else:
        last = deque(drops, maxlen=1)
        yield well_text(game, last[0].well if last else EMPTY_WELL)
