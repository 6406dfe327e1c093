"""How course systems name the files in a download."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?P<rest>.+)")
_CANVAS_QUIZ = re.compile(r"(?P<name>.*?)(?P<id>\d+)_question_\d+_(?P<rest>\d+_.+)")
_CANVAS_ID = re.compile(r"(?:^|(?<=_))(?=(?P<late>(?:LATE|late)_)?(?P<id>\d+)_(?P<rest>.+))")
_CANVAS_FILE = re.compile(r"(?P<attachment>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html)")
_LONGEST_NUMBER_IN_A_NAME = 2  # A name can end in so many digits, as `team_1` does.
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<id>.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]+?) (?P<hour>\d{1,2})[:_]?(?P<minute>\d\d)"
    r"(?:\s(?P<half>[AP])M)?(?: ?- (?P<file>.+))?"
)
_CANVAS_COPY_NUMBER = re.compile(r"-\d{1,2}(?:-\d{1,2})?(?=\.\w+$)")


class System(StrEnum):
    """The course systems, in the order in which their ways of naming files are tried."""

    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    CANVAS = "Canvas"
    PLAIN = "a plain folder"


class Label(NamedTuple):
    """What can be read from the name of a file or folder in a download."""

    student: str
    id: str
    file: str = ""  # This is the student's own name for the file.
    attempt: str = ""  # A later attempt sorts after an earlier one.
    is_late: bool | None = None
    order: int = 0  # This sorts the files of one attempt.


def label_of(system: System, name: str, known_ids: Collection[str] = ()) -> Label | None:
    """Return what a file's name in this system's download says of its student, or None.

    The gradebook's ids, if there are any, tell an id from a number in a name.
    """
    return _canvas(name, known_ids) if system is System.CANVAS else _READERS[system](name)


def _canvas(name: str, known_ids: Collection[str]) -> Label | None:
    """Read a name from Canvas. If several of its numbers could be the id, take the likeliest."""
    if anonymous := _CANVAS_ANONYMOUS.fullmatch(name):
        return _canvas_label("", anonymous["id"], anonymous["rest"], bool(anonymous["late"]))
    if quiz := _CANVAS_QUIZ.fullmatch(name):
        digits = quiz["id"]  # The name's own last digits may be among these.
        start = next((n for n in range(len(digits)) if digits[n:] in known_ids), 0)
        return _canvas_label(quiz["name"] + digits[:start], digits[start:], quiz["rest"], None)
    readings = [
        _canvas_label(
            name[: found.start()].rstrip("_"), found["id"], found["rest"], bool(found["late"])
        )
        for found in _CANVAS_ID.finditer(name)
    ]
    labels = list(filter(None, readings))

    def rank(label: Label) -> tuple[bool, ...]:
        # A number that comes first is the student's name.
        is_first = name.startswith(f"{label.id}_") and label is labels[0]
        is_short = len(label.id) <= _LONGEST_NUMBER_IN_A_NAME < len(str(label.order))
        return bool(label.is_late), label.id in known_ids, not is_first, not is_short

    return max(labels, key=rank, default=None)


def _canvas_label(student: str, student_id: str, rest: str, is_late: bool | None) -> Label | None:
    if not (found := _CANVAS_FILE.fullmatch(rest)):
        return None
    file = _CANVAS_COPY_NUMBER.sub("", found["file"] or found["page"])
    return Label(
        student or student_id, student_id, file, "", is_late, int(found["attachment"] or 0)
    )


def _moodle(name: str) -> Label | None:
    found = _MOODLE.fullmatch(name)
    if not found:
        return None
    is_blind = found["name"] == "Participant"
    return Label(
        f"Participant {found['id']}" if is_blind else found["name"], found["id"], found["file"]
    )


def _blackboard(name: str) -> Label | None:
    """Return what a file's name in a Blackboard download says, or None.

    The id keeps the assignment's title before it, since both may hold underscores.
    """
    found = _BLACKBOARD.fullmatch(name)
    return Label("", found["id"], found["file"] or "receipt", found["when"]) if found else None


def _brightspace(name: str) -> Label | None:
    if not (found := _BRIGHTSPACE.fullmatch(name)):
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "P" else 0)
    attempt = ""  # With a date that cannot be read, attempts that differ are flagged as rivals.
    for form in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"):
        with suppress(ValueError):
            day = datetime.strptime(found["day"].replace(",", ""), form)
            attempt = f"{day:%Y-%m-%d} {hour:02}:{found['minute']}"
    return Label(found["name"], found["id"], found["file"] or "", attempt)


def _plain(name: str) -> Label:
    stem = re.sub(
        r"\.(?:c|cpp|c\.txt|txt|zip|rar|7z|tar|tar\.gz|tgz|pdf|docx?)$", "", name, flags=re.I
    )
    return Label(stem, stem, name if stem != name else "")


_READERS: dict[System, Callable[[str], Label | None]] = {
    System.MOODLE: _moodle,
    System.BLACKBOARD: _blackboard,
    System.BRIGHTSPACE: _brightspace,
    System.PLAIN: _plain,
}
