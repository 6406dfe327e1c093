"""A whole run as a short piece of URL. docs/links.md describes the formats."""

import base64
import binascii
import json
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise, zip_longest

from game import limits
from game.builtin import BUILT_IN, built_in_game, catalogue
from game.engine.rules import Game, Move
from game.errors import InputError, Problem
from game.formats.gamefile import read_game
from game.formats.headers import Columns
from game.formats.movefile import open_moves, write_moves
from game.formats.notations import split_fields
from game.replay.packing import NUMBERS_BELOW, pack, read_numbers, unpack, write_numbers
from game.replay.runs import Run, play_text
from game.wording import QUOTED_CHARACTERS, counted, fits_in_name, printable

_AS_TYPED, _PACKED, _TIDIED, _TURNS_REDUCED, _NUMBERED = b"T", b"P", b"Q", b"R", b"N"
_WITH_LATER_MOVES = b"L"  # This is numbered too, and goes on past the first bad line.
_WITH_BAD_LINES = b"W"
_FORMAT_OF = {
    **dict.fromkeys((_AS_TYPED, _PACKED, _TIDIED, _TURNS_REDUCED), "1"),
    _NUMBERED: "2",
    _WITH_LATER_MOVES: "3",
    _WITH_BAD_LINES: "4",
}
_NOTICES = {
    _TIDIED: "The file was tidied to keep its link short: the link has the moves that were played, "
    "one to a line, without comments, blank lines or bad lines.",
    _TURNS_REDUCED: "The file was tidied to keep its link short, and whole circles were taken out "
    "of its turn counts. Every piece lands as it did before.",
}

_MISSING = "???"  # It is no title and no move, so a file with it never plays to its end.
_LONGEST_UNTIDY = 2_000
_LONGEST = 7_800  # This leaves room for a path and a query in nginx's 8 kB request line.
_LONGEST_CAPTION = 300
_LONGEST_CAUSE = 1_000
_MOST_INFLATED_BYTES = 3 * limits.UPLOAD_BYTES + limits.GAME_FILE_BYTES + 1_024
_DAMAGED = "This link is damaged or cut short. Copy the whole link again."
_TOO_LARGE = "This link holds more than the limit of 1 MB."


def make_link(run: Run) -> str:
    """Return a link that holds a run.

    It keeps the whole text if that is short, and otherwise every line but the comments, with its
    number.
    """
    game, moves = run.game, run.moves
    is_tidy = run.text.removesuffix("\n") == write_moves(game, moves).removesuffix("\n")
    if is_tidy and all(move.rotation < NUMBERS_BELOW for move in moves):
        return link_to_moves(game, moves, run.name)

    as_typed = _encode(_AS_TYPED, game, run.name, [run.text.encode()])
    if len(as_typed) <= (_LONGEST if run.problems else _LONGEST_UNTIDY):
        return as_typed
    shorten = _link_with_bad_lines if run.problems else _numbered_link
    link = shorten(run, True)
    if len(link) > _LONGEST or (run.problems and open_link(link).missing):
        link = shorten(run, False)
    return min(as_typed, link, key=len)


def link_to_moves(game: Game, moves: Sequence[Move], name: str = "") -> str:
    places, circles = pack(game, moves)
    if max(circles, default=0) < NUMBERS_BELOW:
        link = _encode(_PACKED, game, name, [*places, write_numbers(circles)])
        if len(link) <= _LONGEST or not any(circles):
            return link
    return _encode(_TURNS_REDUCED, game, name, [*places, bytes(len(moves))])


def open_link(link: str) -> Run:
    """Return the run that a link of any format holds, or raise InputError if it is damaged."""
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
        if kind == _WITH_BAD_LINES:
            return _open_with_bad_lines(game, name, body)
        text = body.decode() if kind == _AS_TYPED else "\n".join([*unpack(game, body), ""])
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise InputError(_DAMAGED) from None
    if len(text) > limits.UPLOAD_BYTES:
        raise InputError(_TOO_LARGE)

    run = play_text(text, game, name)
    return replace(run, notices=(Problem(_NOTICES[kind]),)) if kind in _NOTICES else run


def _packed_by_line(
    game: Game, moves: Mapping[int, Move], keeps_circles: bool
) -> tuple[list[bytes], list[Problem]]:
    """Return a link's sections for numbered moves, and a notice if whole circles are taken out."""
    places, circles = pack(game, list(moves.values()))
    gaps = write_numbers(line - before - 1 for before, line in pairwise([0, *moves]))
    notices = []
    if any(circles) and not (keeps_circles and max(circles) < NUMBERS_BELOW):
        circles, notices = [0] * len(moves), [Problem(_NOTICES[_TURNS_REDUCED])]
    return [len(gaps).to_bytes(2) + gaps, *places, write_numbers(circles)], notices


def _head(run: Run, *more: object) -> bytes:
    # The checksum gives each text its own link, under which the browser keeps it.
    about = [zlib.crc32(run.text.encode()), run.caption[:_LONGEST_CAPTION], *more]
    return json.dumps(about, ensure_ascii=False, separators=(",", ":")).encode() + b"\0"


def _numbered_link(run: Run, keeps_circles: bool) -> str:
    moves = {drop.line: drop.move for drop in run.drops}
    sections, reduced = _packed_by_line(run.game, moves, keeps_circles)
    # A message quotes only the start of a line, and shows whether there is more.
    notices = [
        [cause[:_LONGEST_CAUSE], line, text.strip()[: QUOTED_CHARACTERS + 1]]
        for cause, line, text in (*run.notices, *reduced)
    ]
    return _encode(_NUMBERED, run.game, run.name, [_head(run, [], notices), *sections])


def _link_with_bad_lines(run: Run, keeps_circles: bool) -> str:
    """Return a link that keeps titles and bad lines as typed, or as many as there is room for."""
    lines = run.text.split("\n")
    file = open_moves(lines, run.game, catalogue())
    entries = {line: entry for line, entry in file.entries if entry}
    first = run.problems[0].line or 0  # If the well overflows, this line is a move.
    every_move = ((n, each) for n, each in entries.items() if isinstance(each, Move) and n != first)
    moves = dict(islice(every_move, limits.BROWSER_MOVES))
    sections, reduced = _packed_by_line(run.game, moves, keeps_circles)
    others = [notice.line or 0 for notice in file.notices] + [n for n in entries if n not in moves]

    quoted = {each.line for each in (*run.problems, *run.notices)}
    kept = [
        _without_comment(lines[n - 1], n in quoted)[: limits.LINE_CHARACTERS + 1] for n in others
    ]

    def keeping(count: int) -> str:
        texts = dict(zip(others, kept[:count], strict=False))
        texts |= dict.fromkeys(others[count : count + 1], _MISSING)
        rest = "\n".join(texts.get(n, "") for n in range(1, max(texts) + 1))
        head = _head(run, reduced, file.layout, others[count:][:1], len(others[count:]), rest)
        return _encode(_WITH_BAD_LINES, run.game, run.name, [head, *sections])

    if len(whole := keeping(len(others))) <= _LONGEST:
        return whole
    counts = range(others.index(first) + 1, len(others) + 1)[:_LONGEST]
    too_many = bisect_left(counts, True, key=lambda count: len(keeping(count)) > _LONGEST)
    return keeping(counts[max(too_many - 1, 0)])


def _without_comment(line: str, is_quoted: bool) -> str:
    """Return a line without its comment, to save room in a link.

    If a message quotes the line, keep as much of it as the message shows.
    """
    start = line[: QUOTED_CHARACTERS + 1] if is_quoted else re.split("#|//", line)[0].rstrip()
    is_the_same = start and split_fields(start) == split_fields(line)
    return start if is_the_same and len(line) <= limits.LINE_CHARACTERS else line


def _moves_by_line(game: Game, sections: bytes) -> list[str]:
    end = 2 + int.from_bytes(sections[:2])
    gaps = list(read_numbers(sections[2:end]))
    lines: list[str] = []
    if sum(gaps) > limits.UPLOAD_BYTES + 1:
        raise InputError(_TOO_LARGE)
    for gap, line in zip(gaps, unpack(game, sections[end:]), strict=True):
        lines += [""] * gap + [line]
    return lines


def _captioned(lines: list[str], caption: object) -> str:
    if caption and not any(lines[:1]):
        lines = [f"# {_text(caption)[:_LONGEST_CAPTION]}", *lines[1:]]
    return "\n".join([*lines, ""])


def _open_with_bad_lines(game: Game, name: str, body: bytes) -> Run:
    """Open a link of format 4, which holds the moves packed and the other lines as typed."""
    head, sections = body.split(b"\0", 1)
    _, caption, remarks, layout, cut_at, cut, rest = json.loads(head)
    moves, notices = _moves_by_line(game, sections), tuple(map(_remark, remarks))
    # Encoding refuses half a character, which JSON allows.
    others = str(rest).encode().decode().split("\n")
    if layout:
        if sum(map(len, layout)) > limits.LINE_CHARACTERS:
            raise InputError(_DAMAGED)
        moves = [line and Columns(*layout).row_for(line) for line in moves]
    lines = [move or other for move, other in zip_longest(moves, others, fillvalue="")]
    if len(text := _captioned(lines, caption)) > 2 * limits.UPLOAD_BYTES:
        raise InputError(_TOO_LARGE)
    run, missing = play_text(text, game, name), ""
    if cut:
        missing = (
            f"This link has no room for {counted(int(cut), 'line')} of the file, from line "
            f"{int(cut_at[0])} on. `{_MISSING}` marks the first. Use the file itself."
        )
    return replace(run, notices=run.notices + notices, is_abridged=True, missing=missing)


def _open_numbered(game: Game, name: str, body: bytes) -> Run:
    """Open a link of format 2 or 3, which holds the moves with their line numbers."""
    head, rest = body.split(b"\0", 1)
    _, caption, *remarks = json.loads(head)
    problems, notices = (tuple(map(_remark, group)) for group in remarks)
    if max((problem.line or 0 for problem in problems), default=0) > limits.UPLOAD_BYTES + 1:
        raise InputError(_TOO_LARGE)
    lines = _moves_by_line(game, rest)
    played = lines[: problems[0].line] if problems else lines
    run = play_text("\n".join(played), game, name)
    for problem in problems:
        if problem.line:
            lines += [""] * (problem.line - len(lines))
            lines[problem.line - 1] = lines[problem.line - 1] or problem.text or _MISSING
    is_cut = len(problems) > limits.PROBLEMS_LISTED
    return replace(
        run,
        text=_captioned(lines, caption),
        problems=problems or run.problems,
        notices=notices,
        is_abridged=True,
        missing=f"This link lacks the bad lines from line {problems[-1].line} on."
        if is_cut
        else "",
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
    """Return a file's name without its folder, safe to show."""
    name = re.split(r"[/\\]", file_name[-1_000:])[-1]
    shown = (mark if fits_in_name(mark) else printable(mark) for mark in name)
    return "".join(shown)[: limits.NAME_CHARACTERS]


def _encode(kind: bytes, game: Game, name: str, body: Iterable[bytes]) -> str:
    head = b"%s%s\0%s\0" % (kind, game.name_or_text.encode(), short_name(name).encode())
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
