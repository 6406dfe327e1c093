"""A whole run as a short piece of URL. docs/links.md describes the format."""

import base64
import binascii
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from game import limits
from game.builtin import BUILT_IN, built_in_game
from game.engine.rules import Game, Move
from game.errors import InputError, Problem
from game.formats.gamefile import read_game
from game.formats.movefile import write_moves
from game.replay.runs import Run, play_text
from game.wording import printable

FORMAT = "1"
_AS_TYPED, _PACKED, _TIDIED, _TURNS_REDUCED = b"T", b"P", b"Q", b"R"
_NOTICES = {
    _TIDIED: "The file was tidied to keep its link short: the link has the moves that were played, "
    "one to a line, without comments, blank lines or bad lines.",
    _TURNS_REDUCED: "The file was tidied to keep its link short, and whole circles were taken out "
    "of its turn counts. Every piece lands as it did before.",
}

_LONGEST_UNTIDY = 2_000
_LONGEST = 7_800  # leaves room for a path and a query in nginx's 8 kB request line
_MOST_INFLATED_BYTES = 3 * limits.UPLOAD_BYTES + limits.GAME_FILE_BYTES + 1_024
_MOST_NUMBER_BYTES = 64
_MOST_CIRCLES = 128**_MOST_NUMBER_BYTES
_DAMAGED = "This link is damaged or cut short. Copy the whole link again."
_TOO_LARGE = "This link holds more than the limit of 1 MB."


def make_link(run: Run) -> str:
    game, moves = run.game, run.moves
    is_tidy = run.text.removesuffix("\n") == write_moves(game, moves).removesuffix("\n")
    if is_tidy and all(move.rotation < _MOST_CIRCLES for move in moves):
        return link_to_moves(game, moves, run.name)

    as_typed = _encode(_AS_TYPED, game, run.name, [run.text.encode()])
    # Line numbers matter most when there is a bad line to find.
    if len(as_typed) <= (_LONGEST if run.problems else _LONGEST_UNTIDY):
        return as_typed
    return min(as_typed, link_to_moves(game, moves, run.name, _TIDIED), key=len)


def link_to_moves(game: Game, moves: Sequence[Move], name: str = "", kind: bytes = _PACKED) -> str:
    places, circles = _pack(game, moves)
    if max(circles, default=0) < _MOST_CIRCLES:
        link = _encode(kind, game, name, [*places, _write_numbers(circles)])
        if len(link) <= _LONGEST or not any(circles):
            return link
    return _encode(_TURNS_REDUCED, game, name, [*places, bytes(len(moves))])


def open_link(link: str) -> Run:
    payload = _inflate(link)
    kind = payload[:1]
    try:
        game_field, name_field, body = payload[1:].split(b"\0", 2)
        game_text, name = game_field.decode(), name_field.decode()
        game = built_in_game(game_text) if game_text in BUILT_IN else read_game(game_text)
        if kind not in (_AS_TYPED, _PACKED, *_NOTICES):
            raise InputError(_DAMAGED)
        text = body.decode() if kind == _AS_TYPED else _unpack(game, body)
    except InputError:
        raise
    except (ValueError, IndexError):
        raise InputError(_DAMAGED) from None
    if len(text) > limits.UPLOAD_BYTES:
        raise InputError(_TOO_LARGE)

    run = play_text(text, game, short_name(name))
    return replace(run, notices=(Problem(_NOTICES[kind]),)) if kind in _NOTICES else run


def short_name(file_name: str) -> str:
    """A file's name without its folder, safe to show."""
    return printable(re.split(r"[/\\]", file_name[-1_000:])[-1])[: limits.NAME_CHARACTERS]


def _encode(kind: bytes, game: Game, name: str, body: Iterable[bytes]) -> str:
    head = b"%s%s\0%s\0" % (kind, (game.slug or game.text).encode(), short_name(name).encode())
    sections = [head, *body]
    # Long sections deflate better with a code table each, and short ones with one between them.
    deflater = zlib.compressobj(9)
    apart = b"".join(deflater.compress(part) + deflater.flush(zlib.Z_BLOCK) for part in sections)
    deflated = min(apart + deflater.flush(), zlib.compress(b"".join(sections), 9), key=len)
    return FORMAT + base64.urlsafe_b64encode(deflated).decode().rstrip("=")


def _inflate(link: str) -> bytes:
    if not re.fullmatch(r"[1-9][\w-]+", link, re.ASCII):
        raise InputError(_DAMAGED)
    if link[0] != FORMAT:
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


def _rotations(game: Game) -> list[tuple[str, int]]:
    return [(piece, index) for piece, shapes in game.pieces.items() for index in range(len(shapes))]


def _pack(game: Game, moves: Sequence[Move]) -> tuple[list[bytes], list[int]]:
    """The sections that say where each move goes, and each move's whole circles of turns."""
    numbers = {rotation: number for number, rotation in enumerate(_rotations(game))}
    places, circles = [], []
    for move in moves:
        turns = move.rotation - game.notation.first_rotation
        whole_circles, index = divmod(turns, len(game.pieces[move.piece]))
        places.append(numbers[move.piece, index] * game.grid.width + move.column)
        circles.append(whole_circles)
    low, high = bytes(place & 255 for place in places), bytes(place >> 8 for place in places)
    return [len(moves).to_bytes(2) + low, high], circles


def _unpack(game: Game, body: bytes) -> str:
    count, rest = int.from_bytes(body[:2]), body[2:]
    if count > limits.BROWSER_MOVES:
        raise InputError(f"This link holds more than the limit of {limits.BROWSER_MOVES:,} moves.")
    rotations, lines = _rotations(game), []
    sections = rest[:count], rest[count : 2 * count], _read_numbers(rest[2 * count :])
    for low, high, whole_circles in zip(*sections, strict=True):
        number, column = divmod(high << 8 | low, game.grid.width)
        piece, index = rotations[number]
        rotation = game.notation.first_rotation + whole_circles * len(game.pieces[piece]) + index
        lines.append(game.notation.write(piece, rotation, column) + "\n")
    if len(lines) != count:
        raise InputError(_DAMAGED)
    return "".join(lines)


def _write_numbers(numbers: Iterable[int]) -> bytes:
    """Unsigned LEB128: seven bits a byte, lowest first, the top bit set on all but the last."""
    written = bytearray()
    for number in numbers:
        while number > 127:
            written.append(number & 127 | 128)
            number >>= 7
        written.append(number)
    return bytes(written)


def _read_numbers(written: bytes) -> Iterator[int]:
    number = length = 0
    for byte in written:
        number |= (byte & 127) << 7 * length
        length += 1
        if byte < 128:
            yield number
            number = length = 0
        elif length == _MOST_NUMBER_BYTES:
            break
    if length:
        raise InputError(_DAMAGED)
