"""What a terminal or an IDE adds to a program's output, and a paste brings along."""

import re
from collections.abc import Callable
from typing import NamedTuple

from game.formats.preamble import is_wrapping
from game.wording import counted, numbered

_FROM_AN_IDE = re.compile(
    r"\W*(?:Process (?:returned|finished|exited)|Program (?:finished|ended|exited)"
    r"|Press (?:any key|ENTER) to (?:continue|exit|close)|Code Execution Successful"
    r"|(?:Running|Done)\] |(?:BUILD|RUN) (?:SUCCESSFUL|FINISHED)|To automatically close the"
    r"|Process completed)|.*\(process \d+\) exited with code"
)
_PROMPT_AFTER_OUTPUT = re.compile(r"([|+.X]{4,}|\+-+\+)((?:[\w.-]+@.*)?[$%] ?)")

NumberedLine = tuple[int, str]


class Paste(NamedTuple):
    lines: list[NumberedLine]  # the program's own
    notes: list[str]


def set_aside(lines: list[NumberedLine], is_picture: Callable[[str], bool]) -> Paste:
    """The program's own lines. Of several runs, the last one that draws anything is kept."""
    runs: list[list[NumberedLine]] = [[]]
    foreign, notes = [], []
    for number, line in lines:
        if joined := _PROMPT_AFTER_OUTPUT.fullmatch(line):
            runs[-1].append((number, joined[1]))
        elif not _is_foreign(line):
            runs[-1].append((number, line))
            continue
        elif line.startswith("Process exited") and runs[-1] and set(runs[-1][-1][1]) == {"-"}:
            runs[-1].pop()  # Dev-C++ draws a line above its message
        foreign.append(number)
        runs.append([])

    drawn = [run for run in runs if any(is_picture(line) for _, line in run)]
    kept = drawn[-1] if drawn else [line for run in runs for line in run]
    while kept and not kept[-1][1]:
        kept.pop()
    if foreign:
        which = numbered("line", foreign) if len(foreign) < 6 else counted(len(foreign), "line")
        notes.append(f"Set aside as the shell's or the IDE's, not your program's: {which}.")
    if len(drawn) > 1:
        notes.append(f"This holds {len(drawn)} runs, so only the last is judged.")
    return Paste(kept, notes)


def _is_foreign(line: str) -> bool:
    return len(line) < 400 and bool(_FROM_AN_IDE.match(line) or is_wrapping(line))
