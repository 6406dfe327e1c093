"""Moves and numbers as few bytes, for links. Damaged bytes raise ValueError or IndexError."""

from collections.abc import Iterable, Iterator, Sequence

from game import limits
from game.engine.rules import Game, Move
from game.errors import InputError

_MOST_NUMBER_BYTES = 64
NUMBERS_BELOW = 128**_MOST_NUMBER_BYTES


def _rotations(game: Game) -> list[tuple[str, int]]:
    return [(piece, index) for piece, shapes in game.pieces.items() for index in range(len(shapes))]


def pack(game: Game, moves: Sequence[Move]) -> tuple[list[bytes], list[int]]:
    """Return the sections that say where each move goes, and each move's whole circles of turns."""
    numbers = {rotation: number for number, rotation in enumerate(_rotations(game))}
    places, circles = [], []
    for move in moves:
        turns = move.rotation - game.notation.first_rotation
        whole_circles, index = divmod(turns, len(game.pieces[move.piece]))
        places.append(numbers[move.piece, index] * game.grid.width + move.column)
        circles.append(whole_circles)
    low = bytes(place & 255 for place in places)
    high = bytes(place >> 8 for place in places)
    return [len(moves).to_bytes(2) + low, high], circles


def unpack(game: Game, body: bytes) -> list[str]:
    """Return the tidy line of each move."""
    count, rest = int.from_bytes(body[:2]), body[2:]
    if count > limits.BROWSER_MOVES:
        raise InputError(f"This link holds more than the limit of {limits.BROWSER_MOVES:,} moves.")
    rotations, lines = _rotations(game), []
    sections = rest[:count], rest[count : 2 * count], read_numbers(rest[2 * count :])
    for low, high, whole_circles in zip(*sections, strict=True):
        number, column = divmod(high << 8 | low, game.grid.width)
        piece, index = rotations[number]
        rotation = game.notation.first_rotation + whole_circles * len(game.pieces[piece]) + index
        lines.append(game.notation.write(piece, rotation, column))
    if len(lines) != count:
        raise ValueError("cut short")
    return lines


def write_numbers(numbers: Iterable[int]) -> bytes:
    """Encode numbers as unsigned LEB128.

    Each byte has seven bits, lowest first, and the top bit is set on all but a number's last.
    """
    written = bytearray()
    for number in numbers:
        while number > 127:
            written.append(number & 127 | 128)
            number >>= 7
        written.append(number)
    return bytes(written)


def read_numbers(written: bytes) -> Iterator[int]:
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
        raise ValueError("cut short")
