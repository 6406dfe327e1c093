"""How course systems name the files in a download."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)"
    r"|(?:(?P<name>.*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<id>.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]+?) (?P<hour>\d{1,2})[:_]?(?P<minute>\d\d)"
    r"(?:\s(?P<half>[AP])M)?(?: ?- (?P<file>.+))?"
)
_CANVAS_COPY_NUMBER = re.compile(r"-\d{1,2}(?:-\d{1,2})?(?=\.\w+$)")


class System(StrEnum):
    """Those with the most distinctive names come first."""

    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    CANVAS = "Canvas"
    PLAIN = "a plain folder"


class Label(NamedTuple):
    """What the name of a file or folder says."""

    student: str
    id: str
    file: str = ""  # the student's own name for it, if this is a file
    attempt: str = ""  # later ones sort later
    is_late: bool | None = None
    order: int = 0  # among the files of one attempt


def label_of(system: System, name: str) -> Label | None:
    return _READERS[system](name)


def _canvas(name: str) -> Label | None:
    if not (found := _CANVAS.fullmatch(name)):
        return None
    student_id = found["id"] or found["anon"]
    file = _CANVAS_COPY_NUMBER.sub("", found["file"] or found["page"])
    is_late = bool(found["late"] or found["late_anon"])
    return Label(
        found["name"] or student_id, student_id, file, "", is_late, int(found["attachment"] or 0)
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
    """The id still has the assignment's title before it, since both may hold underscores."""
    found = _BLACKBOARD.fullmatch(name)
    return Label("", found["id"], found["file"] or "receipt", found["when"]) if found else None


def _brightspace(name: str) -> Label | None:
    if not (found := _BRIGHTSPACE.fullmatch(name)):
        return None
    hour = (
        int(found["hour"]) % 12 + 12 * (found["half"] == "P")
        if found["half"]
        else int(found["hour"])
    )
    attempt = ""  # with a date that cannot be read, attempts that differ are flagged as rivals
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
    System.CANVAS: _canvas,
    System.PLAIN: _plain,
}
