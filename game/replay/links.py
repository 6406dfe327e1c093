"""A whole run as a short piece of URL. docs/links.md describes the formats."""

import base64
import binascii
import json
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from game import limits
from game.builtin import BUILT_IN, built_in_game, catalogue
from game.engine.rules import Game, Move
from game.errors import InputError, Problem
from game.formats.gamefile import read_game
from game.formats.movefile import open_moves, write_moves
from game.replay.packing import NUMBERS_BELOW, pack, read_numbers, unpack, write_numbers
from game.replay.runs import Run, play_text
from game.wording import QUOTED_CHARACTERS, fits_in_name, printable

_AS_TYPED, _PACKED, _TIDIED, _TURNS_REDUCED, _NUMBERED = b"T", b"P", b"Q", b"R", b"N"
_WITH_LATER_MOVES = b"L"  # numbered too, and it goes on past the first bad line
_FORMAT_OF = {
    **dict.fromkeys((_AS_TYPED, _PACKED, _TIDIED, _TURNS_REDUCED), "1"),
    _NUMBERED: "2",
    _WITH_LATER_MOVES: "3",
}
_NOTICES = {
    _TIDIED: "The file was tidied to keep its link short: the link has the moves that were played, "
    "one to a line, without comments, blank lines or bad lines.",
    _TURNS_REDUCED: "The file was tidied to keep its link short, and whole circles were taken out "
    "of its turn counts. Every piece lands as it did before.",
}

_LONGEST_UNTIDY = 2_000
_LONGEST = 7_800  # leaves room for a path and a query in nginx's 8 kB request line
_LONGEST_CAPTION = 300
_LONGEST_CAUSE = 1_000
_MOST_INFLATED_BYTES = 3 * limits.UPLOAD_BYTES + limits.GAME_FILE_BYTES + 1_024
_DAMAGED = "This link is damaged or cut short. Copy the whole link again."
_TOO_LARGE = "This link holds more than the limit of 1 MB."


def make_link(run: Run) -> str:
    """The whole text if that is short. Otherwise the moves, their line numbers and the problems."""
    game, moves = run.game, run.moves
    is_tidy = run.text.removesuffix("\n") == write_moves(game, moves).removesuffix("\n")
    if is_tidy and all(move.rotation < NUMBERS_BELOW for move in moves):
        return link_to_moves(game, moves, run.name)

    as_typed = _encode(_AS_TYPED, game, run.name, [run.text.encode()])
    if len(as_typed) <= (_LONGEST if run.problems else _LONGEST_UNTIDY):
        return as_typed
    numbered, notices = _every_move(run)
    places, circles = pack(game, list(numbered.values()))
    choices = [(circles, run.problems), (circles, run.problems[:1])]
    for kept_circles, problems in choices if max(circles, default=0) < NUMBERS_BELOW else []:
        link = _numbered_link(run, list(numbered), places, kept_circles, problems, notices)
        if len(link) <= _LONGEST:
            return min(as_typed, link, key=len)
    if any(circles):
        notices.append(Problem(_NOTICES[_TURNS_REDUCED]))
    circles = [0] * len(numbered)
    link = _numbered_link(run, list(numbered), places, circles, run.problems[:1], notices)
    return min(as_typed, link, key=len)


def link_to_moves(game: Game, moves: Sequence[Move], name: str = "") -> str:
    places, circles = pack(game, moves)
    if max(circles, default=0) < NUMBERS_BELOW:
        link = _encode(_PACKED, game, name, [*places, write_numbers(circles)])
        if len(link) <= _LONGEST or not any(circles):
            return link
    return _encode(_TURNS_REDUCED, game, name, [*places, bytes(len(moves))])


def open_link(link: str) -> Run:
    payload = _inflate(link)
    kind = payload[:1]
    if _FORMAT_OF.get(kind) != link[0]:
        raise InputError(_DAMAGED)
    try:
        game_field, name_field, body = payload[1:].split(b"\0", 2)
        game_text, name = game_field.decode(), short_name(name_field.decode())
        game = built_in_game(game_text) if game_text in BUILT_IN else read_game(game_text)
        if kind in (_NUMBERED, _WITH_LATER_MOVES):
            return _open_numbered(game, name, body)
        text = body.decode() if kind == _AS_TYPED else "\n".join([*unpack(game, body), ""])
    except InputError:
        raise
    except (ValueError, IndexError, TypeError, RecursionError):
        raise InputError(_DAMAGED) from None
    if len(text) > limits.UPLOAD_BYTES:
        raise InputError(_TOO_LARGE)

    run = play_text(text, game, name)
    return replace(run, notices=(Problem(_NOTICES[kind]),)) if kind in _NOTICES else run


def _every_move(run: Run) -> tuple[dict[int, Move], list[Problem]]:
    """The moves by their lines, with those after a bad line too, and the run's notices."""
    moves, notices = {drop.line: drop.move for drop in run.drops}, list(run.notices)
    if run.problems:
        entries = open_moves(run.text.split("\n"), run.game, catalogue()).entries
        moves = {line: entry for line, entry in entries if isinstance(entry, Move)}
    if len(moves) > limits.BROWSER_MOVES:
        moves = dict(islice(moves.items(), limits.BROWSER_MOVES))
        notices.append(Problem(f"The link has only the first {limits.BROWSER_MOVES:,} moves."))
    return moves, notices


def _numbered_link(
    run: Run,
    lines: Sequence[int],
    places: list[bytes],
    circles: list[int],
    problems: Sequence[Problem],
    notices: Sequence[Problem],
) -> str:
    numbers = [0, *lines]
    gaps = write_numbers(line - before - 1 for before, line in pairwise(numbers))
    # A message quotes only the start of a line, and shows whether there is more.
    remarks = [
        [
            [cause[:_LONGEST_CAUSE], line, text.strip()[: QUOTED_CHARACTERS + 1]]
            for cause, line, text in group
        ]
        for group in (problems, notices)
    ]
    # The checksum gives each text its own link, under which the browser keeps it.
    about = [zlib.crc32(run.text.encode()), run.caption[:_LONGEST_CAPTION], *remarks]
    head = json.dumps(about, ensure_ascii=False, separators=(",", ":")).encode() + b"\0"
    sections = [head, len(gaps).to_bytes(2) + gaps, *places, write_numbers(circles)]
    kind = _WITH_LATER_MOVES if len(lines) > len(run.drops) else _NUMBERED
    return _encode(kind, run.game, run.name, sections)


def _open_numbered(game: Game, name: str, body: bytes) -> Run:
    head, rest = body.split(b"\0", 1)
    _, caption, *remarks = json.loads(head)
    problems, notices = (tuple(map(_remark, group)) for group in remarks)
    end = 2 + int.from_bytes(rest[:2])
    gaps = list(read_numbers(rest[2:end]))
    if max([sum(gaps), *(problem.line or 0 for problem in problems)]) > limits.UPLOAD_BYTES + 1:
        raise InputError(_TOO_LARGE)

    lines: list[str] = []
    for gap, line in zip(gaps, unpack(game, rest[end:]), strict=True):
        lines += [""] * gap + [line]
    played = lines[: problems[0].line] if problems else lines
    run = play_text("\n".join(played), game, name)
    for problem in problems:
        if problem.line:
            lines += [""] * (problem.line - len(lines))
            lines[problem.line - 1] = lines[problem.line - 1] or problem.text
    if caption and not any(lines[:1]):
        lines[:1] = [f"# {_text(caption)[:_LONGEST_CAPTION]}"]
    return replace(
        run,
        text="\n".join([*lines, ""]),
        problems=problems or run.problems,
        notices=notices,
        is_abridged=True,
    )


def _remark(fields: Sequence[object]) -> Problem:
    cause, line, text = fields
    if line is not None and not (type(line) is int and line > 0):
        raise TypeError(line)
    return Problem(printable(_text(cause)), line, _text(text))


def _text(value: object) -> str:
    if not isinstance(value, str) or "\n" in value or len(value.encode()) > limits.LINE_CHARACTERS:
        raise TypeError(value)
    return value


def short_name(file_name: str) -> str:
    """A file's name without its folder, safe to show."""
    name = re.split(r"[/\\]", file_name[-1_000:])[-1]
    shown = (mark if fits_in_name(mark) else printable(mark) for mark in name)
    return "".join(shown)[: limits.NAME_CHARACTERS]


def _encode(kind: bytes, game: Game, name: str, body: Iterable[bytes]) -> str:
    head = b"%s%s\0%s\0" % (kind, (game.slug or game.text).encode(), short_name(name).encode())
    sections = [head, *body]
    # Long sections deflate better with a code table each, and short ones with one between them.
    deflater = zlib.compressobj(9)
    apart = b"".join(deflater.compress(part) + deflater.flush(zlib.Z_BLOCK) for part in sections)
    deflated = min(apart + deflater.flush(), zlib.compress(b"".join(sections), 9), key=len)
    return _FORMAT_OF[kind] + base64.urlsafe_b64encode(deflated).decode().rstrip("=")


def _inflate(link: str) -> bytes:
    if not re.fullmatch(r"[1-9][\w-]+", link, re.ASCII):
        raise InputError(_DAMAGED)
    if link[0] not in _FORMAT_OF.values():
        raise InputError("This link is damaged, or was made by a newer Dropwell than this one.")
    inflater = zlib.decompressobj()
    try:
        deflated = base64.urlsafe_b64decode(link[1:] + "==")
        payload = inflater.decompress(deflated, _MOST_INFLATED_BYTES)
    except (binascii.Error, zlib.error):
        raise InputError(_DAMAGED) from None
    if len(payload) == _MOST_INFLATED_BYTES:
        raise InputError(_TOO_LARGE)
    if not inflater.eof or inflater.unused_data:
        raise InputError(_DAMAGED)
    return payload
