"""What may stand above the first move: a title, or a header that names the columns."""

import re

from game.engine.conventions import COLUMN, PIECE, ROTATION, Notation
from game.errors import InputError
from game.formats.notations import split_fields

_FIELD_WORDS = {
    PIECE: "piece pieces shape letter pentomino",
    ROTATION: "rotation rotations rot r turn turns orientation",
    COLUMN: "column columns col c position positions pos x",
}
_FIELD_OF = {word: field for field, words in _FIELD_WORDS.items() for word in words.split()}
_NUMBER_WORDS = "zero|one|two|three|four|five|six|seven|eight|nine"
_OTHER_FILES = {
    r'#\s*include\s*[<"]|(?:int|void)\s+main\s*\(': "a C program",
    r"\w block dropped at position|\|[ #]+\|$": "a program's output",
    r"\[pieces\]|clears_rows\s*=": "a game file, which goes under Your own game, or after --game",
}


def refuse_other_files(line: str, number: int) -> None:
    """Name the files that get chosen by mistake for a moves file."""
    if not line[:1].isdigit():
        for pattern, kind in _OTHER_FILES.items():
            if re.match(pattern, line.strip()):
                raise InputError(
                    f"this looks like {kind}. Choose the moves file, which the program reads.",
                    number,
                    line,
                )


def is_title(fields: list[str]) -> bool:
    """Whether a line is words, as opposed to a move, however badly typed."""
    if not any(character.isalpha() for field in fields for character in field):
        return False
    if len(fields) > 1 and all(field.lower() in _FIELD_OF for field in fields):
        return True
    if any(re.fullmatch(r"[rc]-?\d+|\w?r\d+c\d+", field, re.IGNORECASE) for field in fields):
        return False
    small = [bool(re.fullmatch(rf"-?\d\d?|{_NUMBER_WORDS}", f, re.IGNORECASE)) for f in fields]
    if len(fields) > 1:
        starts_like_move = small[0] or len(fields[0]) <= 2
        if starts_like_move and (small[1] or re.search(r"\d", fields[1])):
            return False
        if small in ([True, False], [False, True, True]):
            return False
    return any(re.search(r"[^\W\d_]{3}|[^\W\x00-\x7f]{2}", field) for field in fields)


def column_order(line: str, number: int, notation: Notation) -> list[int] | None:
    """Where each of the notation's fields stands, if this header gives another order."""
    text = " ".join(split_fields(line))
    words = re.findall(r"[^\W\d_]+", text.lower())
    named = [_FIELD_OF[word] for word in words if _FIELD_OF.get(word) in notation.fields]
    cells = [cell for cell in re.split("[,;\t]", line) if split_fields(cell)]
    is_header = len(words) == len(named) or len(cells) == len(notation.fields)

    if is_header and sorted(named) == sorted(notation.fields):
        order = [named.index(field) for field in notation.fields]
        return None if order == sorted(order) else order

    first_mentions = list(dict.fromkeys(named))
    out_of_order = first_mentions != [field for field in notation.fields if field in named]
    misplaced = len(cells) == len(notation.fields) and any(
        _FIELD_OF.get(cell.strip(' "').lower(), field) != field
        for cell, field in zip(cells, notation.fields, strict=True)
    )
    if out_of_order or misplaced:
        raise InputError(
            f"this header does not name the columns in the order `{notation.pattern}`. "
            "Put the columns in that order, or name each with just its word.",
            number,
            line,
        )
    return None
