"""Other ways to give a moves file. One that makes a program work shows what it expects."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from game.engine.rules import Game
from game.wording import listed, quoted

_USUAL_FILE_NAMES = ("moves.txt", "input.txt")
_PREFIX = re.compile(r"[A-Za-z]+(?=\d)")


class Feed(NamedTuple):
    """A moves file, and any way of giving it other than the exercise's."""

    text: str
    on_standard_input: bool = False
    as_argument: bool = False
    file_name: str = ""


class Misreading(Enum):
    FILE = auto()
    SPELLING = auto()
    EXTRA_LINE = auto()
    SKIPPED_LINE = auto()


class Workaround(NamedTuple):
    misreading: Misreading | None
    claim: str
    feed: Callable[[str], Feed]
    quote: str = ""  # This further sentence has words from the student's source.


def _of_lines(claim: str, changed: Callable[[list[str]], list[str]]) -> Workaround:
    def feed(text: str) -> Feed:
        return Feed("".join(changed(text.splitlines(keepends=True))))

    return Workaround(Misreading.SKIPPED_LINE, claim, feed)


NO_WORKAROUND = Workaround(None, "", Feed)
LINE_WORKAROUNDS = (
    _of_lines("The piece of a file's only line never lands.", lambda lines: lines + lines[-1:]),
    _of_lines("The first line is not played.", lambda lines: lines[:1] + lines),
    _of_lines("Only every other line is played.", lambda lines: [line * 2 for line in lines]),
    _of_lines("Only line 1 is played.", lambda lines: [line.rstrip("\n") for line in lines]),
)


def workarounds(game: Game, file_names: Sequence[str]) -> Iterator[Workaround]:
    """Yield the workarounds to try on a file of one line.

    `file_names` are the ones that the source mentions.
    """
    yield Workaround(
        Misreading.EXTRA_LINE,
        "The last line is played twice, unless the file ends without a newline.",
        lambda text: Feed(text.removesuffix("\n")),
    )
    yield from _other_files(game, file_names)
    yield from _other_spellings(game)
    yield LINE_WORKAROUNDS[0]


def _other_files(game: Game, file_names: Sequence[str]) -> Iterator[Workaround]:
    def named(name: str) -> Workaround:
        claim = "Your program opens the wrong file."
        quote = f"You open {quoted(name)}, not {wanted}."
        return Workaround(Misreading.FILE, claim, lambda text: Feed(text, file_name=name), quote)

    own_name = game.build.input_file
    wanted = f"`{own_name}`" if own_name else "the file that your argument names"
    claim = f"You read standard input (the keyboard), not {wanted}."
    yield Workaround(Misreading.FILE, claim, lambda text: Feed(text, on_standard_input=True))
    if own_name:
        claim = f"You expect the file's name as an argument. The exercise opens {wanted}."
        yield Workaround(Misreading.FILE, claim, lambda text: Feed(text, as_argument=True))
    names = dict.fromkeys((*file_names, *_USUAL_FILE_NAMES))
    yield from (named(name) for name in names if name != own_name)


def _other_spellings(game: Game) -> Iterator[Workaround]:
    """Yield a workaround for each other spelling that changes a line in this game's notation."""

    def respelt(claim: str, change: Callable[[str], str]) -> Workaround:
        return Workaround(Misreading.SPELLING, claim, lambda text: Feed(change(text)))

    line = game.notation.write(next(iter(game.pieces)), 1, 2)
    prefixes = listed([f"the `{prefix}`" for prefix in _PREFIX.findall(line)] or [""])
    first, second = game.notation.labels[-2:]
    changes: dict[str, Callable[[str], str]] = {
        "Only lines in lower case work.": str.lower,
        "Only lines in upper case work.": str.upper,
        f"Only lines without {prefixes} work.": lambda text: _PREFIX.sub("", text),
        f"You read the {first} as the {second}, and the other way round.": _swap_numbers,
    }
    return (respelt(claim, change) for claim, change in changes.items() if change(line) != line)


def _swap_numbers(text: str) -> str:
    return re.sub(r"(\d+)([^\d\n]+)(\d+)", r"\3\2\1", text)
