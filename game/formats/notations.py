"""The ways to write a move. A game file picks one by name."""

import re
from collections.abc import Sequence

from game.engine.conventions import COLUMN, PIECE, ROTATION, Notation
from game.errors import UnreadableMoveError
from game.wording import counted, quoted

_QUOTED_FIELD = re.compile(r'"([^"]*)"')
_COMMENT = re.compile("#|//")
_LIST_NUMBER = re.compile(r"^\s*[0-9]+[.):]\s+")
# Besides commas and semicolons: invisible marks left by web pages, joined files and DOS.
# In a joined file that is partly Windows-1252, UTF-8's mark and no-break space look like letters.
_SEPARATOR = re.compile(r"(?:[\s,;\u200b\ufeff\x1a]|\xef\xbb\xbf|\xc2\xa0)+")


def split_fields(line: str) -> list[str]:
    """Return a line's fields, without its comment, quotes, separators and number in a list."""
    line = _LIST_NUMBER.sub("", line)
    line = _COMMENT.split(_QUOTED_FIELD.sub(r" \1 ", line), maxsplit=1)[0]
    return [field for field in _SEPARATOR.split(line) if field]


def _expect_count(fields: Sequence[str], count: int, form: str) -> None:
    if len(fields) != count:
        raise UnreadableMoveError(
            f"a move is {form}, but this has {counted(len(fields), 'field')}."
        )


def _whole_number(field: str, meaning: str, prefix: str = "") -> int:
    digits, point, decimals = field.lower().removeprefix(prefix).partition(".")
    if not (digits.isascii() and digits.isdigit()) or (point and set(decimals) != {"0"}):
        raise UnreadableMoveError(
            f"the {meaning} must be a whole number, 0 or more, as in `{prefix}1`, "
            f"not {quoted(field)}."
        )
    return int(digits)


def _read_position_rotation(fields: Sequence[str]) -> tuple[str, int, int]:
    """Read `position rotation`. The piece comes back empty, since such a game has only one."""
    _expect_count(fields, 2, "`position rotation`, as in `5 1`")
    position = _whole_number(fields[0], "position")
    return "", _whole_number(fields[1], "rotation"), position


def _read_piece_turns_column(fields: Sequence[str]) -> tuple[str, int, int]:
    _expect_count(fields, 3, "`piece turns column`, as in `H r1 c6`")
    piece, turns, column = fields
    if not (len(piece) == 1 and piece.isascii() and piece.isalpha()):
        raise UnreadableMoveError(f"the piece must be one letter, not {quoted(piece)}.")
    if turns[0] in "cC" or column[0] in "rR":
        turns, column = column, turns
    return piece.upper(), _whole_number(turns, "turns", "r"), _whole_number(column, "column", "c")


def _describe_turns(turns: int) -> str:
    if turns >= 10**12:
        return "turned that many times"
    return {0: "unturned", 1: "turned once", 2: "turned twice"}.get(turns, f"turned {turns} times")


NOTATIONS = {
    "piece-turns-column": Notation(
        fields=(PIECE, ROTATION, COLUMN),
        labels=("piece", "turns", "column"),
        first_rotation=0,
        counts_turns=True,
        read=_read_piece_turns_column,
        write=lambda piece, turns, column: f"{piece} r{turns} c{column}",
        describe=_describe_turns,
    ),
    "position-rotation": Notation(
        fields=(COLUMN, ROTATION),
        labels=("position", "rotation"),
        first_rotation=1,
        counts_turns=False,
        read=_read_position_rotation,
        write=lambda _piece, rotation, position: f"{position} {rotation}",
        describe=lambda rotation: f"in rotation {rotation}",
    ),
}
