"""A compiler's messages, in a beginner's words where they are common."""

import re
from typing import NamedTuple

from game.wording import printable

_MESSAGE = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?(?:error|warning): (.*)$")
_UNPLACED = re.compile(r"undefined reference to .*|(?<=error: )(?!ld returned|linker command).*")
_APPLES_UNDEFINED = re.compile(r' +"_?(\w+)", referenced from:')
_OF_THE_MACHINE = re.compile(
    "No space left|Disk quota|Resource temporarily|Cannot allocate|out of memory|memory exhausted"
    "|Too many open files|Killed|terminated with signal|cannot execute|annot create temporary"
    "|Read-only file system|internal compiler error|unable to execute command"
)
_LONGEST = 160
_PLAIN_WORDS = {
    r"expected .*';'": "A semicolon is probably missing, on this line or the one before.",
    r"C\+\+ style|// comments|before '/' token": "Old C has no `//` comments: write `/* … */`.",
    r"initial declarations|declaration in for": "Declare the variable at the top of its block.",
    r"mix(ed|ing) declarations": "Old C wants declarations before the statements of a block.",
    r"implicit declaration|undeclared \w* ?function": "It needs an `#include`, or a prototype.",
    r"undeclared": "The name is misspelt, or is not declared where this line can see it.",
    r"unused (variable|function)|but not used": "Use it, or take it out.",
    r"unused parameter": "Use the parameter: for example, check `argc` before you read `argv[1]`.",
    r"uninitiali[sz]ed": "Give the variable a value before you read it.",
    r"format '.*' expects|format specifies": "A `%` conversion does not match its argument.",
    r"different sign": "One side is `int` and the other unsigned, as `strlen` and `sizeof` are.",
    r"control reaches end|does not return a value": "The function needs a `return` at its end.",
    r"at end of input|expected '}'": "A closing brace is missing somewhere above.",
    r"assignment (used as truth|as a condition)": "`=` assigns. To compare, write `==`.",
    r"No such file|file not found": "That header is not beside the source.",
    r"undefined reference to .main": "There is no `main` function.",
    r"undefined reference": "The function is declared but never written, or its name is misspelt.",
    r"stray '": "There is a character that C does not allow, such as a curly quote.",
    r"variable length array": "Old C needs a constant for an array's size: use `#define`.",
}


class Message(NamedTuple):
    text: str
    line: int | None = None  # in the source itself
    place: str = ""


def messages_in(errors: str, source_name: str) -> list[Message]:
    messages = []
    for text in errors.splitlines():
        if placed := _MESSAGE.match(text):
            file, line, words = placed.groups()
            is_own = file == source_name
            place = f"Line {line}" if is_own else f"{file}, line {line}"
            messages.append(Message(words, int(line) if is_own else None, place))
        elif undefined := _APPLES_UNDEFINED.match(text):
            messages.append(Message(f"undefined reference to '{undefined[1]}'"))
        elif not text.startswith(" ") and (unplaced := _UNPLACED.search(text)):
            messages.append(Message(unplaced[0]))
    return list(dict.fromkeys(messages))


def machines_fault(errors: str, status: int) -> str:
    """Why a build failed, if that is not for anything in the source."""
    lines = [line for line in errors.splitlines() if line[:1].strip()]  # the rest quote the source
    if signs := [line for line in lines if _OF_THE_MACHINE.search(line) and "#error" not in line]:
        return signs[0][-_LONGEST:]
    if status < 0 or not re.search(r"(?i)error:|undefined|multiple definition|duplicate", errors):
        return lines[0][:_LONGEST] if lines else f"it ended with status {status}, and said nothing."
    return ""


def in_plain_words(message: Message) -> str:
    text = re.sub(r" \[-W[^\]]*\]$", "", message.text).replace("`", "'")
    advice = next((words for sign, words in _PLAIN_WORDS.items() if re.search(sign, text)), "")
    place = f"{message.place}: " if message.place else ""
    return printable(f"{place}{text[:_LONGEST]}. {advice}".strip())
