"""Small helpers for writing sentences."""

from collections.abc import Iterable, Sequence

QUOTED_CHARACTERS = 80
_SPACES_AND_JOINERS = "\xa0\xad\u061c\u1680\u180e\u202f\u205f\u2060\u3000" + "".join(
    map(chr, [*range(0x2000, 0x2010), *range(0xE0020, 0xE0080)])
)


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot drive a terminal."""
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1] for character in text
    )


def fits_in_name(character: str) -> bool:
    """Return whether a character may stand in a name.

    Any script's letters, spaces and joiners may, and whatever could steer a display may not.
    """
    return character.isprintable() or character in _SPACES_AND_JOINERS


def visible(line: str) -> str:
    """Return a line with its white space and its end shown."""
    return (
        printable(line.replace(" ", "\N{MIDDLE DOT}").replace("\t", "\N{RIGHTWARDS ARROW}")) + "¶"
    )


def quoted(text: str) -> str:
    text = text.strip().replace("\t", " ").replace("\N{NO-BREAK SPACE}", " ")
    ellipsis = "..." if len(text) > QUOTED_CHARACTERS else ""
    return f"`{printable(text[:QUOTED_CHARACTERS])}{ellipsis}`"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def numbered(noun: str, numbers: Iterable[object]) -> str:
    """Return a noun with its numbers, such as "row 3" or "rows 3 and 4"."""
    numbers = list(numbers)
    return f"{noun}{'' if len(numbers) == 1 else 's'} {listed(numbers)}"


def as_clause(sentence: str) -> str:
    """Return a sentence without its capital and its full stop."""
    return sentence[:1].lower() + sentence[1:].removesuffix(".")


def first_few(items: Sequence[str], most: int) -> list[str]:
    """Return the first few items, and a count of the rest, such as `Ada`, `Bo` and `3 more`."""
    return [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
