"""Lines that are not moves: titles, what a paste brings along, and other kinds of file."""

import re

from game.errors import InputError
from game.formats.headers import FIELD_OF

_NUMBER_WORDS = "zero|one|two|three|four|five|six|seven|eight|nine"
_OTHER_FILES = {
    r'#\s*include\s*[<"]|(?:int|void)\s+main\s*\(': "a C program",
    r"\w block dropped at position|\|[ #]+\|$": "a program's output",
    r"\[pieces\]|clears_rows\s*=": "a game file, which goes under Your own game, or after --game",
}
# Left as text, since most files never need them and compiling them slows the start.
_FENCE = r"(?:```|~~~)+\w*"
_PROMPT = (
    r"(?:\(\S+\) )?(?:[$%]|\[?[\w.-]+@[\w.-]+[^$#%]*[$#%]|[~/][^\s$]*\s?\$|bash-[\d.]+[$#]"
    r"|(?:PS )?[A-Z]:\\[^>]*>)(?: *(?:[a-z]{2}|[.~]?[/\\]).*)?"
)
_DAMAGED_CELL = (
    r'"?(?:#(?:DIV/0!|N/A|REF!|VALUE!|NAME\?|NUM!|NULL!)|(?i:nan|n/a|null|none|inf|err:\d+)'
    r'(?="?[\s,;]+"?[rc]?\d)|(?:#[^\sa-z,;]{2,}[!?]|#N/?[VD]|#{3,})(?="?[,;\t]"?[rc]?[\d#]))'
)


def is_wrapping(line: str) -> bool:
    """Return whether a line is a code fence or a shell's prompt."""
    return bool(re.fullmatch(f"{_FENCE}|{_PROMPT}", line.strip()))


def starts_with_damaged_cell(line: str) -> bool:
    """Return whether a line starts with a spreadsheet's error, such as `#DIV/0!`.

    That would otherwise pass for a comment or a title.
    """
    return bool(re.match(_DAMAGED_CELL, line.strip()))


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
    """Return whether a line is words, as opposed to a move, however badly typed."""
    if not any(character.isalpha() for field in fields for character in field):
        return False
    if len(fields) > 1 and all(field.lower() in FIELD_OF for field in fields):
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
