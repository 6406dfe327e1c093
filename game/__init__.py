"""Dropwell's games. The names in `__all__` are the public ones; the modules may change."""

from game.builtin import catalogue, game_named
from game.errors import InputError
from game.formats.decoding import decode
from game.formats.movefile import open_moves
from game.replay.playback import Playback

__all__ = ["InputError", "expected_output"]
__version__ = "2.0.0"


def expected_output(moves: str | bytes, game: str | None = None) -> str:
    """Return what a right program prints for a moves file.

    `game` is a built-in game's name or a game file's text. Without it, the game is recognised.
    Raise InputError at the first bad line.
    """
    rules = None if game is None else game_named(game)
    text = decode(moves.encode() if isinstance(moves, str) else moves)
    playback = Playback(open_moves(text.split("\n"), rules, catalogue()))
    output = "".join(playback.output())
    if playback.problems:
        raise InputError(*playback.problems[0])
    return output
