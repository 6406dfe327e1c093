"""Reading a class's download or folder, and finding each student's latest files in it."""

import hashlib
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from dropwell.marking.lms.gradebook import Enrolled
from dropwell.marking.lms.systems import Label, System, label_of
from dropwell.programs.archives import (
    UNREADABLE,
    Entry,
    entries_at,
    entries_in,
    is_litter,
    unusual_method,
)
from game.engine.rules import Game
from game.errors import InputError
from game.formats.decoding import to_text
from game.wording import quoted

MOST_STUDENTS = 5_000
_RECEIPT_BYTES = 64 * 1024
_NOBODYS = re.compile(
    r"index\.html|submission_metadata\.ya?ml|readme.*|[^/]*\.(csv|toml|xlsx)", re.I
)


class Submission(NamedTuple):
    student: str
    id: str
    is_late: bool | None  # It is None if the download does not say.
    entries: list[Entry]
    name_in_download: str  # The course system takes feedback back under this name.
    flags: list[str]
    earlier: Sequence[list[Entry]] = ()  # These are the earlier attempts, latest first.
    enrolled: Enrolled | None = None
    team: str = ""
    mismatch: str = ""  # This says why it was given to nobody in the gradebook.

    @property
    def name(self) -> str:
        """Return the student's name as the gradebook has it, or else as the download has it."""
        return self.enrolled.name if self.enrolled else self.student

    @property
    def ids(self) -> list[str]:
        return [self.id, self.enrolled.id] if self.enrolled else [self.id]

    @property
    def who(self) -> str:
        return f"{self.name} ({self.id})"

    @property
    def file_stem(self) -> str:
        """Return a name for the student's files that is safe on any file system.

        Two students get different ones even if their names differ only in case.
        """
        stem = re.sub(r"\W+", "-", self.student).strip("-")[:40] or "student"
        student_id = self.id
        if not re.fullmatch("[0-9]{1,20}", student_id):
            student_id = hashlib.sha256(student_id.encode()).hexdigest()[:8]
        return f"{stem}-{student_id}"


class Download(NamedTuple):
    system: System
    submissions: list[Submission]


class _Handed(NamedTuple):
    label: Label
    top: str  # This is the file or folder at the top of the download.
    entry: Entry


@contextmanager
def opened(
    path: Path, game: Game, left_out: Path, known_ids: Collection[str] = ()
) -> Iterator[Download]:
    """Open a class's folder or zip, and yield its submissions.

    `left_out` is the folder for the results, which may be inside the class's folder.
    """
    if path.is_dir():
        yield _sorted_out(list(entries_at(path, left_out)), game, known_ids)
        return
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InputError(
            f"{quoted(path.name)} is neither a folder nor a zip that can be read."
        ) from None
    with archive:
        if method := unusual_method(archive):
            raise InputError(f"{quoted(path.name)} {method}. Unpack it, and give the folder.")
        yield _sorted_out(list(entries_in(archive)), game, known_ids)


def _sorted_out(entries: Sequence[Entry], game: Game, known_ids: Collection[str]) -> Download:
    """Work out which course system named these files, and group them by student."""
    entries = _unwrapped([entry for entry in entries if not is_litter(entry.path)], game)
    entries = [entry for entry in entries if not _NOBODYS.fullmatch(entry.path)]
    system = _system_of({_top(entry) for entry in entries})
    by_student: dict[str, list[_Handed]] = defaultdict(list)
    for entry in entries:
        label = label_of(system, _top(entry), known_ids) or label_of(System.PLAIN, _top(entry))
        assert label
        by_student[label.id].append(_Handed(label, _top(entry), entry))
    if not 0 < len(by_student) <= MOST_STUDENTS:
        raise InputError(
            f"there are {len(by_student):,} submissions, and there can be 1 to {MOST_STUDENTS:,}."
        )
    submissions = [_submission(system, handed, game) for handed in by_student.values()]
    if system is System.BLACKBOARD:
        submissions = _named_by_receipts(submissions)
    return Download(
        system, sorted(submissions, key=lambda each: (each.student.casefold(), each.id))
    )


def _top(entry: Entry) -> str:
    return entry.path.partition("/")[0]


def _system_of(names: set[str]) -> System:
    """Return the first system that could have made at least half of these names."""
    return next(
        s for s in System if 2 * sum(bool(label_of(s, name)) for name in names) >= len(names)
    )


def _unwrapped(entries: list[Entry], game: Game) -> list[Entry]:
    """Return the entries without any folder that is around the whole class."""
    while len(tops := {_top(entry) for entry in entries}) == 1 and _system_of(tops) is System.PLAIN:
        inner = [entry._replace(path=entry.path.partition("/")[2]) for entry in entries]
        inner = [entry for entry in inner if entry.path]
        names = {_top(entry) for entry in inner}
        students = {_top(e) for e in inner if re.search(r"/|\.(c|zip)$", e.path, re.I)}
        is_class = len(students) > 1 and game.build.source_file not in names
        if not (inner and (is_class or _system_of(names) is not System.PLAIN)):
            break
        entries = inner
    return entries


def _files_of(system: System, attempt: Sequence[_Handed], game: Game) -> list[Entry]:
    """Return the files of one attempt, under the names that the student gave them."""
    entries: dict[str, Entry] = {}  # A later upload of the same name replaces an earlier one.
    for label, top, entry in attempt:
        path = entry.path.partition("/")[2] if "/" in entry.path else label.file or top
        if system is System.PLAIN and path == top and top.lower().endswith(".c"):
            # The lecturer has named this file, so its name is not the student's fault.
            path = game.build.source_file or path
        if path:
            entries[path] = entry._replace(path=path)
    return list(entries.values())


def _submission(system: System, handed: Sequence[_Handed], game: Game) -> Submission:
    """Make one student's submission from the files of all their attempts."""
    in_order = sorted(handed, key=lambda each: (each.label.attempt, each.label.order))
    attempts = [list(files) for _, files in groupby(in_order, lambda each: each.label.attempt)]
    entries, *earlier = (_files_of(system, attempt, game) for attempt in reversed(attempts))
    # Feedback goes back under the name of the last source or zip, if there is one.
    label, top, _ = max(
        reversed(attempts[-1]), key=lambda each: each.top.lower().endswith((".c", ".zip"))
    )
    is_stray = not label_of(system, top)
    flags = [f"{quoted(top)} is not named as {system} names a submission."] if is_stray else []
    return Submission(label.student, label.id, label.is_late, entries, top, flags, earlier)


def _named_by_receipts(submissions: Sequence[Submission]) -> list[Submission]:
    """Give Blackboard's submissions their students' names, which stand only in the receipts."""
    titled = [each.id for each in submissions if not each.student]
    title = os.path.commonprefix(titled).rpartition("_")[0]  # noqa: RUF071
    named = []
    for each in submissions:
        username = name = each.id.removeprefix(f"{title}_")
        for receipt in (entry for entry in each.entries if entry.path == "receipt"):
            with suppress(*UNREADABLE), receipt.open() as stream:
                if said := re.search(
                    r"^Name: (.+) \((.+)\)", to_text(stream.read(_RECEIPT_BYTES)).text, re.M
                ):
                    name, username = said.groups()
        entries, *earlier = (
            [entry for entry in attempt if entry.path != "receipt"]
            for attempt in (each.entries, *each.earlier)
        )
        named.append(each._replace(student=name, id=username, entries=entries, earlier=earlier))
    return named
