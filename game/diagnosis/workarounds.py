"""Other ways to give a moves file. One that makes a program work shows what it expects."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from game.diagnosis.observing import Feed
from game.diagnosis.patterns import Pattern
from game.engine.rules import Game
from game.wording import quoted

_USUAL_FILE_NAMES = ("moves.txt", "input.txt")


class Workaround(NamedTuple):
    pattern: Pattern
    summary: str
    feed: Callable[[str], Feed]


def workarounds(game: Game, file_names: Sequence[str]) -> Iterator[Workaround]:
    def respelt(summary: str, change: Callable[[str], str]) -> Workaround:
        return Workaround(Pattern.SPELLING, summary, lambda text: Feed(change(text)))

    def named(name: str) -> Workaround:
        summary = f"You open {quoted(name)}, not {wanted}."
        return Workaround(Pattern.WRONG_FILE, summary, lambda text: Feed(text, file_name=name))

    own_name = game.build.input_file
    wanted = f"`{own_name}`" if own_name else "the file that your argument names"
    yield Workaround(
        Pattern.LINES,
        "The last line is played twice, unless the file ends without a newline.",
        lambda text: Feed(text.removesuffix("\n")),
    )
    yield Workaround(
        Pattern.WRONG_FILE,
        f"You read standard input, not {wanted}.",
        lambda text: Feed(text, on_standard_input=True),
    )
    if own_name:
        summary = f"You expect the file's name as an argument. The exercise opens {wanted}."
        yield Workaround(Pattern.WRONG_FILE, summary, lambda text: Feed(text, as_argument=True))
    yield from map(
        named, dict.fromkeys(n for n in (*file_names, *_USUAL_FILE_NAMES) if n != own_name)
    )
    if game.notation.counts_turns:
        yield respelt("Only lines in lower case are played.", str.lower)
        yield respelt("Only lines in upper case are played.", str.upper)
        yield respelt(
            "Only lines without the `r` and the `c` are played.",
            lambda text: text.replace(" r", " ").replace(" c", " "),
        )
    first, second = game.notation.labels[-2:]
    yield respelt(f"You read the {first} as the {second}, and the other way round.", _swap_numbers)
    yield Workaround(Pattern.LINES, "The piece of a file's only line never lands.", repeat_last)


def repeat_last(text: str) -> Feed:
    return Feed(text + "".join(text.splitlines(keepends=True)[-1:]))


def _swap_numbers(text: str) -> str:
    return re.sub(r"(\d+)([^\d\n]+)(\d+)", r"\3\2\1", text)
