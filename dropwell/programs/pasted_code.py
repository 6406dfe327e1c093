"""What copying from a PDF, a web page or a chat leaves in a C source."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dropwell.programs.compiler_messages import Message, each_once
from dropwell.programs.sources import Source

_ODD_CHARACTERS = {
    "no-break space, which looks like a plain one": "[\u00a0\u2007\u202f]",
    "wide space, which looks like a plain one": "[\u2000-\u2006\u2008-\u200a\u3000]",
    "invisible space": "[\u00ad\u200b-\u200f\u2060\ufeff]",
    "full-width sign, which only looks like the one that C uses": "[\uff01-\uff5e\u3001\u3002]",
    "curly quote, where C needs a straight one": "[\u2018\u2019\u201c\u201d]",
    "long dash, where C needs a minus sign": "[\u2010-\u2015\u2212]",
}
_TEXT_IN_QUOTES = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_LINE_NUMBER = re.compile(r"\s*(\d+)(?![\d,])")
_FEWEST_NUMBERED_LINES = 3


def signs_of_pasting(source: Source) -> list[Message]:
    """Return a message for each kind of thing that pasting has left in a source.

    The compiler's own messages about these things do not name their cause.
    """
    return each_once(_signs_in(re.split(r"\r\n?|\n", source.without_comments)))


def _signs_in(lines: list[str]) -> Iterator[Message]:
    numbers = [int(found[1][:9]) for line in lines if (found := _LINE_NUMBER.match(line))]
    in_sequence = sum(after == before + 1 for before, after in pairwise(numbers))
    if in_sequence >= _FEWEST_NUMBERED_LINES and 2 * in_sequence > sum(map(bool, lines)):
        first = next(number for number, line in enumerate(lines, 1) if _LINE_NUMBER.match(line))
        yield Message("each line starts with its number", first, f"Line {first}")
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("```"):
            yield Message("three backticks", number, f"Line {number}")
        code = _TEXT_IN_QUOTES.sub("", line)
        for words, characters in _ODD_CHARACTERS.items():
            if re.search(characters, code):
                yield Message(words, number, f"Line {number}")
