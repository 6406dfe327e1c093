"""Reading a moves file: what each line says."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from game import limits
from game.engine.rules import Game, Move, make_move, tidy_line
from game.errors import InputError, Problem
from game.formats import preamble
from game.formats.headers import Columns, is_row_under, read_header
from game.formats.notations import split_fields
from game.formats.recognising import Catalogue, forms, games_that_read, other_game_hint, recognise
from game.wording import listed, quoted

_MOST_TITLES = 10
_LINES_TO_RECOGNISE_BY = 100
_REMEMBERED_LINES = 4_096

WRAPPING = "skipped as a code fence or a shell's prompt."
"""The cause of a Problem that is only a notice, as long as no move follows it."""

Entry = Move | Problem | None
"""What a line holds. None is a blank line or a comment."""


class MoveFile(NamedTuple):
    game: Game
    notices: tuple[Problem, ...]
    # Each has its line number, and is read only when it is asked for.
    entries: Iterator[tuple[int, Entry]]
    layout: Columns | None = None  # Its header gives this.


def open_moves(lines: Iterable[str], game: Game | None, catalogue: Catalogue) -> MoveFile:
    """Read up to the first move. Without a game, recognise one of the catalogue's."""
    lines, known = iter(lines), catalogue.recognised
    titles, first_number, first_lines = _read_preamble(lines)
    if titles and not first_lines:
        cause = f"this is not a move, and no move follows. {forms([game] if game else known)}"
        raise InputError(cause, *titles[0])
    if first_lines and not games_that_read(split_fields(first_lines[0]), known):
        # A C source that opens with a comment shows what it is only further down.
        for number, line in enumerate(first_lines, first_number):
            preamble.refuse_other_files(line, number)
    game = game or recognise(_plain(first_lines, titles, known), first_number, known)

    notices, layout = [], None
    for number, line in titles:
        if preamble.is_wrapping(line):
            notices.append(Problem(WRAPPING, number, line))
        else:
            header = read_header(line, number, game.notation)
            notices.append(Problem(_header_notice(header), number, line))
            layout = header or layout

    # Long files repeat a few hundred lines, so most are never parsed again.
    @lru_cache(_REMEMBERED_LINES)
    def read(line: str) -> Entry:
        return _read_line(game, line, layout, catalogue)

    entries = enumerate(map(read, chain(first_lines, lines)), first_number)
    return MoveFile(game, tuple(notices), entries, layout)


def write_moves(game: Game, moves: Iterable[Move]) -> str:
    """Return the moves as a tidy file, which a student's C program can read."""
    return "".join(f"{tidy_line(game, move)}\n" for move in moves)


def as_written(moves: Iterable[Move]) -> str:
    """Return the moves as a file that keeps each line's letter case and white space."""
    return "".join(f"{move.text}\n" for move in moves)


def _read_preamble(lines: Iterator[str]) -> tuple[list[tuple[int, str]], int, list[str]]:
    """Return the titles, the number of the first move's line, and a few lines from there on."""
    titles: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        if len(line) > limits.LINE_CHARACTERS:
            raise InputError(limits.LINE_TOO_LONG, number, line)
        preamble.refuse_other_files(line, number)
        if split_fields(line) or preamble.starts_with_damaged_cell(line):
            if len(titles) == _MOST_TITLES or not _is_title(line, titles[-1][1] if titles else ""):
                return titles, number, [line, *islice(lines, _LINES_TO_RECOGNISE_BY)]
            titles.append((number, line))
    return titles, 1, []


def _is_title(line: str, title_above: str) -> bool:
    is_words = preamble.is_title(split_fields(line))
    if (is_words or not line[0].isalnum() or "@" in line) and preamble.is_wrapping(line):
        return True
    return is_words and not (
        preamble.starts_with_damaged_cell(line) or is_row_under(title_above, line)
    )


def _plain(lines: list[str], titles: list[tuple[int, str]], known: Sequence[Game]) -> list[str]:
    """Return the lines in the notation's own order and without further columns."""
    if titles:
        for game in sorted(known, key=lambda game: -len(game.notation.fields)):
            with suppress(InputError):
                layout = read_header(titles[-1][1], titles[-1][0], game.notation)
                if layout and (plain := list(_moves_under(layout, game, lines))):
                    return plain
    return lines


def _moves_under(layout: Columns, game: Game, lines: list[str]) -> Iterator[str]:
    for line in lines:
        with suppress(InputError):
            game.notation.read(fields := layout.fields_of(line))
            yield " ".join(fields)


def _header_notice(header: Columns | None) -> str:
    if not header:
        return "skipped as a title or header."
    if header.further:
        return (
            f"the columns are read by this header, without {listed(map(quoted, header.further))}."
        )
    return "the columns are read in this header's order."


def _read_line(game: Game, line: str, layout: Columns | None, catalogue: Catalogue) -> Entry:
    if len(line) > limits.LINE_CHARACTERS:
        return Problem(limits.LINE_TOO_LONG, text=line[: limits.LINE_CHARACTERS])
    fields = split_fields(line)
    if not fields:
        if "#" in line and preamble.starts_with_damaged_cell(line):
            return Problem(f"this is a spreadsheet's error, not a move. {forms([game])}", text=line)
        return None
    try:
        piece, rotation, column = game.notation.read(layout.fields_of(line) if layout else fields)
        return make_move(game, piece or next(iter(game.pieces)), rotation, column, line)
    except InputError as error:
        if preamble.is_wrapping(line):
            return Problem(WRAPPING, text=line)
        return Problem(f"{error}{other_game_hint(game, fields, catalogue)}", text=line)
