"""Finding a program's output in a pasted terminal window, among prompts and other commands."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from game.formats.preamble import is_wrapping
from game.wording import counted, numbered

_FROM_AN_IDE = re.compile(
    r"\W*(?:Process (?:returned|finished|exited)|Program (?:finished|ended|exited)"
    r"|Press (?:any key|ENTER) to (?:continue|exit|close)|Code Execution Successful"
    r"|(?:Running|Done)\] |(?:BUILD|RUN) (?:SUCCESSFUL|FINISHED)|To automatically close the"
    r"|Process completed)|.*\(process \d+\) exited with code"
)
# What builds or starts a program. Whatever stands before it on its line is a prompt.
_COMMAND = re.compile(r"(?<![\w./\\:-])(\.[/\\]\w|[\w-]+\.exe\b|(gcc|clang|cc) +\S.*\.c\b)")
_COMPLAINT = re.compile(r"(?i)usage|error|cannot|could not|debug|argv")
_SHOWS_A_FILE = re.compile(r"\b(cat|type|echo|less|more|head|tail|diff|Get-Content) ")
_WHERE_ONE_IS = re.compile(r"\w@\w|(^|\s)~(/|\s|$)|^[^\w\s\x00-\x7f]| on \S+ ")
_OUTPUT_THEN_MORE = re.compile(r"([|+.X]{4,}|\+-+\+)(.+)")
_NO_NEWLINE_SIGNS = ("%", "\N{RETURN SYMBOL}")  # zsh's and fish's
_LONGEST_PROMPT = 400
_MOST_PROMPTS = 20

NumberedLine = tuple[int, str]


class Paste(NamedTuple):
    lines: list[NumberedLine]  # the program's own
    notes: list[str]


class _Run(NamedTuple):
    command: str
    lines: list[NumberedLine]


def set_aside(lines: list[NumberedLine], draws_a_well: Callable[[list[str]], bool]) -> Paste:
    """The program's own lines. Of several runs, the last one that draws a well is kept."""
    prompts = _prompts([text for _, text in lines])
    runs, foreign, notes = [_Run("", [])], list[int](), []
    upper_lines = _above_prompts(lines, prompts)
    for number, line in lines:
        own = runs[-1].lines
        if (both := _OUTPUT_THEN_MORE.fullmatch(line)) and _ends_output(
            both[2], prompts, upper_lines
        ):
            own.append((number, both[1]))
        elif not (_is_foreign(line, prompts) or _form(line) in upper_lines):
            own.append((number, line))
            continue
        elif line.startswith("Process exited") and own and set(own[-1][1]) == {"-"}:
            own.pop()  # Dev-C++ draws a line above its message
        foreign.append(number)
        runs.append(_Run(line, []))

    drawn = [run for run in runs if draws_a_well([text for _, text in run.lines])]
    drawn = [run for run in drawn if not _only_shows_a_file(run.command)] or drawn
    kept = drawn[-1].lines if drawn else [line for run in runs for line in run.lines]
    while kept and not kept[-1][1]:
        kept.pop()
    if foreign:
        which = numbered("line", foreign) if len(foreign) < 6 else counted(len(foreign), "line")
        notes.append(f"Set aside as the shell's or the IDE's, not your program's: {which}.")
    if len(drawn) > 1:
        notes.append(f"This holds {len(drawn)} runs, so only the last is judged.")
    return Paste(kept, notes)


def _prompts(lines: Sequence[str]) -> set[str]:
    """How this window's prompts start: as before a command, or as on its last line."""
    texts = [line for line in dict.fromkeys(lines) if 0 < len(line.strip()) < _LONGEST_PROMPT]
    prompts = [line[: command.start()] for line in texts if (command := _command_in(line))]
    last = next((line.strip() for line in reversed(lines) if line.strip()), "")
    has_a_sign = re.search(r"^[^\w\s\x00-\x7f]|[$#%>\u276f\u00bb\u03bb]$", last)
    if has_a_sign and any(re.match(rf"{re.escape(last)} *[a-z]", line) for line in texts):
        prompts.append(last)
    # The folder, the branch and the time may change, but a first word with a sign in it stays.
    starts = ((_form(prompt).partition(" ")[0], _form(prompt)) for prompt in prompts)
    found = {word if re.search(r"[^\w:.,|+-]", word) else whole for word, whole in starts}
    return set(sorted(found - {""})[:_MOST_PROMPTS])


def _above_prompts(lines: Sequence[NumberedLine], prompts: Collection[str]) -> set[str]:
    """The first lines of prompts that take two: they recur above the second, or name a place."""
    above = [
        _form(upper)
        for (_, upper), (_, lower) in pairwise(lines)
        if _is_foreign(lower, prompts) and re.search(r"[^\W\d]{2}|~", upper.replace("X", ""))
    ]
    prompt_count = sum(_is_foreign(text, prompts) for _, text in lines)
    is_above_each = 1 < prompt_count <= len(above) + 1 and len({*above}) == 1 < len(above)
    return {each for each in above if is_above_each or _WHERE_ONE_IS.search(each)}


def _command_in(line: str) -> re.Match[str] | None:
    return None if _COMPLAINT.search(line) else _COMMAND.search(line)


def _is_foreign(line: str, prompts: Collection[str]) -> bool:
    if len(line) >= _LONGEST_PROMPT or len({*line}) <= 3 < len(line.strip()):
        return False  # a row of a well
    is_known = _FROM_AN_IDE.match(line) or is_wrapping(line) or _command_in(line)
    return bool(is_known) or _form(line).startswith(tuple(prompts))


def _ends_output(rest: str, prompts: Collection[str], upper_lines: Collection[str]) -> bool:
    """Whether this follows a last line that has no newline."""
    is_sign = rest.strip() in _NO_NEWLINE_SIGNS
    return is_sign or _is_foreign(rest, prompts) or _form(rest) in upper_lines


def _only_shows_a_file(command: str) -> bool:
    return bool(_SHOWS_A_FILE.search(command)) and not _COMMAND.search(command)


def _form(line: str) -> str:
    """A line without what changes from one prompt to the next."""
    return re.sub(r"\d+", "0", " ".join(line.split()))
