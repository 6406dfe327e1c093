"""Reading a moves file: which game it is for, and what each line says."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from game import limits
from game.engine.rules import Game, Move, make_move, tidy_line
from game.errors import InputError, Problem, UnreadableMoveError
from game.formats.notations import split_fields
from game.formats.preamble import column_order, is_title, refuse_other_files

_MOST_TITLES = 10
_LINES_TO_RECOGNISE_BY = 100
_REMEMBERED_LINES = 4_096

Entry = Move | Problem | None
"""What a line holds. None is a blank line or a comment."""


class MoveFile(NamedTuple):
    game: Game
    notices: tuple[Problem, ...]
    entries: Iterator[tuple[int, Entry]]  # with line numbers, read as they are asked for


def open_moves(lines: Iterable[str], game: Game | None, known: Sequence[Game]) -> MoveFile:
    """Read up to the first move. Without a game, recognise one of the `known` ones."""
    lines = iter(lines)
    titles, first_number, first_lines = _read_preamble(lines)
    if titles and not first_lines:
        number, line = titles[0]
        raise InputError(
            f"this is not a move, and no move follows. {_forms([game] if game else known)}",
            number,
            line,
        )
    if first_lines and not _game_that_reads(split_fields(first_lines[0]), known):
        # A C source that opens with a comment shows what it is only further down.
        for number, line in enumerate(first_lines, first_number):
            refuse_other_files(line, number)
    game = game or _recognise(first_lines, first_number, known)

    notices = []
    order = None
    for number, line in titles:
        if header_order := column_order(line, number, game.notation):
            order = header_order
            notices.append(Problem("the columns are read in this header's order.", number, line))
        else:
            notices.append(Problem("skipped as a title or header.", number, line))

    # Long files repeat a few hundred lines, so most are never parsed again.
    @lru_cache(_REMEMBERED_LINES)
    def read(line: str) -> Entry:
        return _read_line(game, line, order, known)

    entries = enumerate(map(read, chain(first_lines, lines)), first_number)
    return MoveFile(game, tuple(notices), entries)


def write_moves(game: Game, moves: Iterable[Move]) -> str:
    """A tidy file, which a student's C program can read."""
    return "".join(f"{tidy_line(game, move)}\n" for move in moves)


def as_written(moves: Iterable[Move]) -> str:
    """A file that keeps each line's letter case and white space."""
    return "".join(f"{move.text}\n" for move in moves)


def _read_preamble(lines: Iterator[str]) -> tuple[list[tuple[int, str]], int, list[str]]:
    """The titles, the number of the first move's line, and a few lines from there on."""
    titles: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        if len(line) > limits.LINE_CHARACTERS:
            raise InputError(limits.LINE_TOO_LONG, number, line)
        refuse_other_files(line, number)
        if fields := split_fields(line):
            if len(titles) == _MOST_TITLES or not is_title(fields):
                return titles, number, [line, *islice(lines, _LINES_TO_RECOGNISE_BY)]
            titles.append((number, line))
    return titles, 1, []


def _recognise(lines: list[str], first_number: int, known: Sequence[Game]) -> Game:
    if not lines:
        raise InputError(
            f"This file is empty: it has no moves to tell the game by. {_forms(known)}"
        )
    for line in lines:
        if len(line) <= limits.LINE_CHARACTERS and (
            game := _game_that_reads(split_fields(line), known)
        ):
            return game
    # No line is right, so take the game that can best say what is wrong.
    for game in known:
        if len(split_fields(lines[0])) == len(game.notation.fields):
            return game
    raise InputError(f"this is not a move. {_forms(known)}", first_number, lines[0])


def _game_that_reads(fields: Sequence[str], known: Sequence[Game]) -> Game | None:
    for game in known:
        try:
            game.notation.read(fields)
        except UnreadableMoveError:
            continue
        return game
    return None


def _forms(games: Sequence[Game]) -> str:
    forms = (f"`{game.notation.pattern}` for {game.name}" for game in games)
    return f"A move is {', or '.join(forms)}."


def _read_line(game: Game, line: str, order: list[int] | None, known: Sequence[Game]) -> Entry:
    if len(line) > limits.LINE_CHARACTERS:
        return Problem(limits.LINE_TOO_LONG, text=line[: limits.LINE_CHARACTERS])
    fields = split_fields(line)
    if not fields:
        return None
    if order and len(fields) == len(order):
        fields = [fields[index] for index in order]
    try:
        piece, rotation, column = game.notation.read(fields)
        return make_move(game, piece or next(iter(game.pieces)), rotation, column, line)
    except UnreadableMoveError as error:
        other = _game_that_reads(fields, known)
        hint = f" It looks like a move for {other.name}, not {game.name}." if other else ""
        return Problem(f"{error}{hint}", text=line)
    except InputError as error:
        return Problem(str(error), text=line)
