"""Telling which game a moves file is for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game import limits
from game.engine.rules import Game
from game.errors import InputError, UnreadableMoveError
from game.formats.notations import split_fields


class Catalogue(NamedTuple):
    recognised: Sequence[Game]  # Where a file suits several, the first is taken.
    # These are only suggested, so they are only loaded for an error.
    on_request: Callable[[], Sequence[Game]]

    def led_by(self, games: Sequence[Game]) -> "Catalogue":
        return self._replace(recognised=[*games, *self.recognised])


def recognise(lines: Sequence[str], first_number: int, games: Sequence[Game]) -> Game:
    """Return the game that these lines are moves of.

    The first line that can be read gives the notation, and the pieces' letters give the game.
    """
    if not lines:
        raise InputError(f"This file is empty: it has no moves to tell the game by. {forms(games)}")
    moves = [split_fields(line) for line in lines if len(line) <= limits.LINE_CHARACTERS]
    for fields in moves:
        if readers := games_that_read(fields, games):
            if len(readers) == 1:
                return readers[0]
            return max(readers, key=lambda game: sum(_has_piece(game, move) for move in moves))
    # No line is right, so take the game that can best say what is wrong.
    for game in games:
        if len(split_fields(lines[0])) == len(game.notation.fields):
            return game
    raise InputError(f"this is not a move. {forms(games)}", first_number, lines[0])


def games_that_read(fields: Sequence[str], games: Sequence[Game]) -> list[Game]:
    return [game for game in games if _piece_named(game, fields) is not None]


def other_game_hint(game: Game, fields: Sequence[str], catalogue: Catalogue) -> str:
    """Return a sentence to add to a line's error, if the line is another game's move."""
    if _has_piece(game, fields):
        return ""
    for other in (*catalogue.recognised, *catalogue.on_request()):
        if _has_piece(other, fields):
            flag = f", or give `--game {other.slug}`" if other.slug else ""
            return (
                f" It looks like a move for {other.name}, not {game.name}: "
                f"to play that game, choose it in the menu{flag}."
            )
    return ""


def forms(games: Sequence[Game]) -> str:
    each = dict.fromkeys(f"`{game.notation.pattern}` for {game.name}" for game in games)
    return f"A move is {', or '.join(each)}."


def _piece_named(game: Game, fields: Sequence[str]) -> str | None:
    try:
        return game.notation.read(fields)[0]
    except UnreadableMoveError:
        return None


def _has_piece(game: Game, fields: Sequence[str]) -> bool:
    return _piece_named(game, fields) in ("", *game.pieces)
