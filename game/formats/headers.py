"""A header row, and the columns that it says the moves are in."""

import re
from typing import NamedTuple

from game.engine.conventions import COLUMN, PIECE, ROTATION, Notation
from game.errors import InputError, UnreadableMoveError
from game.formats.notations import split_fields

_FIELD_WORDS = {
    PIECE: "piece pieces shape letter pentomino",
    ROTATION: "rotation rotations rot r turn turns orientation",
    COLUMN: "column columns col c position positions pos x",
}
FIELD_OF = {word: field for field, words in _FIELD_WORDS.items() for word in words.split()}


class Columns(NamedTuple):
    """The columns of a table that has them in another order, or has further ones among them."""

    places: list[int]  # The notation's fields are in these columns.
    further: list[str]  # These name the other columns.

    def row_for(self, tidy_line: str) -> str:
        cells = dict(zip(self.places, tidy_line.split(), strict=True))
        return ",".join(cells.get(n, "") for n in range(len(self.places) + len(self.further)))

    def fields_of(self, line: str) -> list[str]:
        """Return a row's fields in the notation's order, or raise UnreadableMoveError."""
        fields, columns = split_fields(line), len(self.places) + len(self.further)
        if not self.further:
            return [fields[place] for place in self.places] if len(fields) == columns else fields
        cells = _cells(line)
        if len(cells) == 1:
            cells = fields
        ends_in_remark = max(self.places) < columns - 1
        if len(cells) <= max(self.places):
            raise UnreadableMoveError("this has fewer columns than the header names.")
        if any(cells[columns:]) and not ends_in_remark:
            raise UnreadableMoveError("this has more columns than the header names.")
        return [field for place in self.places for field in split_fields(cells[place])]


def is_row_under(title: str, line: str) -> bool:
    """Return whether a line belongs to the table that `title` heads, and so is meant as a move."""
    if not re.search(r"\d", line):
        return _names_columns(title) and len(split_fields(line)) == len(split_fields(title))
    columns = len(list(filter(None, _cells(title))))
    return _names_columns(title) or 1 < columns == len(list(filter(None, _cells(line))))


def read_header(line: str, number: int, notation: Notation) -> Columns | None:
    """Return the columns that a header names.

    Return None if the line is a title, or names just the notation's columns in their order.
    """
    cells = list(filter(None, _cells(line)))
    names = [_fields_named(cell, notation) for cell in cells]
    if len(cells) == 1:
        cells = split_fields(line)
        names = [_fields_named(cell, notation) for cell in cells]
        # Between spaces, only a last word can be told from the words of a title.
        if not all(names[:-1]):
            names = []
    elif len(cells) > len(notation.fields):
        # Among further columns, a name must be the whole cell: "Position notes" is no position.
        names = [
            found if _is_one_name(cell) else [] for cell, found in zip(cells, names, strict=True)
        ]
    if sorted(filter(None, names)) == sorted([field] for field in notation.fields):
        places = [names.index([field]) for field in notation.fields]
        further = [cell for cell, found in zip(cells, names, strict=True) if not found]
        return Columns(places, further) if further or places != sorted(places) else None

    mentioned = list(dict.fromkeys(_fields_named(line, notation)))
    out_of_order = mentioned != [field for field in notation.fields if field in mentioned]
    misplaced = (
        len(_cells(line)) > 1
        and len(cells) == len(notation.fields)
        and any(
            FIELD_OF.get(cell.lower(), field) != field
            for cell, field in zip(cells, notation.fields, strict=True)
        )
    )
    if out_of_order or misplaced:
        raise InputError(
            f"this header does not name the columns in the order `{notation.pattern}`. "
            "Put the columns in that order, or name each with just its word.",
            number,
            line,
        )
    return None


def _cells(line: str) -> list[str]:
    unquoted = re.sub(r'"([^"]*)"', lambda quote: re.sub("[,;\t]", " ", quote[1]), line)
    return [cell.strip() for cell in re.split("[,;\t]", unquoted)]


def _fields_named(text: str, notation: Notation) -> list[str]:
    words = re.findall(r"[^\W\d_]+", " ".join(split_fields(text)).lower())
    return [FIELD_OF[word] for word in words if FIELD_OF.get(word) in notation.fields]


def _is_one_name(cell: str) -> bool:
    return len(re.findall(r"[^\W\d_]+", cell)) == 1


def _names_columns(line: str) -> bool:
    cells = _cells(line)
    words = [cell.partition(" ")[0] for cell in cells] if len(cells) > 1 else split_fields(line)
    named = {FIELD_OF.get(word.lower()) for word in words}
    return {ROTATION, COLUMN} <= named and (len(cells) > 1 or words[0].lower() in FIELD_OF)
