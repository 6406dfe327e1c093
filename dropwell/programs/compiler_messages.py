"""A compiler's messages, in a beginner's words where they are common."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from dropwell.programs.compiler_advice import Advice, advice_for
from game.wording import first_few, numbered, printable

_MESSAGE = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?(?:error|warning): (.*)$")
_UNPLACED = re.compile(r"undefined reference to .*|(?<=error: )(?!ld returned|linker command).*")
_UNDEFINED_CALL = re.compile(r"([^/\\ ]+):(\d+):\S* (undefined reference to .*)")
_APPLES_UNDEFINED = re.compile(r' +"_?(\w+)", referenced from:')
_OF_THE_MACHINE = re.compile(
    "No space left|Disk quota|Resource temporarily|Cannot allocate|out of memory|memory exhausted"
    "|Too many open files|Killed|terminated with signal|cannot execute|annot create temporary"
    "|Read-only file system|internal compiler error|unable to execute command"
)
_LONGEST = 160
_LINES_LISTED = 4


class Message(NamedTuple):
    text: str
    line: int | None = None  # It is None unless the message is about the source itself.
    place: str = ""
    other_lines: tuple[int, ...] = ()  # The compiler says the same on these lines.

    @property
    def advice(self) -> Advice | None:
        return advice_for(self.text)

    @property
    def sentence(self) -> str:
        """Return the compiler's own words, with the lines that they are about."""
        place = f"{self.place}: " if self.place else ""
        others = first_few([str(line) for line in self.other_lines], _LINES_LISTED)
        also = f" (also on {numbered('line', others)})" if others else ""
        return printable(f"{place}{self.text[:_LONGEST].rstrip('.')}{also}.")


def messages_in(errors: str, source_name: str) -> list[Message]:
    """Return the errors and warnings in what a compiler or a linker printed, each once."""
    messages = []
    for text in errors.splitlines():
        if placed := _MESSAGE.match(text):
            file, line, words = placed.groups()
            is_own = file == source_name
            place = f"Line {line}" if is_own else f"{file}, line {line}"
            messages.append(Message(words, int(line) if is_own else None, place))
        elif (call := _UNDEFINED_CALL.search(text)) and call[1] == source_name:
            messages.append(Message(call[3], int(call[2]), f"Line {call[2]}"))
        elif undefined := _APPLES_UNDEFINED.match(text):
            messages.append(Message(f"undefined reference to '{undefined[1]}'"))
        elif not text.startswith(" ") and (unplaced := _UNPLACED.search(text)):
            messages.append(Message(unplaced[0]))
    return each_once(each._replace(text=_tidied(each.text)) for each in messages)


def each_once(messages: Iterable[Message]) -> list[Message]:
    """Merge messages that have the same words, and keep the lines of the later ones."""
    firsts: dict[str, Message] = {}
    for message in messages:
        first = firsts.setdefault(message.text, message)
        if message.line and message.line not in (first.line, *first.other_lines):
            firsts[message.text] = first._replace(other_lines=(*first.other_lines, message.line))
    return list(firsts.values())


def _tidied(text: str) -> str:
    """Take off the name of a warning's flag, and use one kind of quotation mark."""
    return re.sub(r" \[-[Wf][^\]]*\]$", "", text).replace("`", "'")


def machines_fault(errors: str, status: int) -> str:
    """Return why a build failed, if the cause is in the machine and not in the source."""
    # Indented lines only quote the source.
    lines = [line for line in errors.splitlines() if line[:1].strip()]
    if signs := [line for line in lines if _OF_THE_MACHINE.search(line) and "#error" not in line]:
        return signs[0][-_LONGEST:]
    if status < 0 or not re.search(r"(?i)error:|undefined|multiple definition|duplicate", errors):
        return lines[0][:_LONGEST] if lines else f"it ended with status {status}, and said nothing."
    return ""


def in_plain_words(message: Message) -> str:
    return f"{message.sentence} {message.advice.remedy if message.advice else ''}".strip()
