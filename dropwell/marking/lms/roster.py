"""Matching each submission with its student in the gradebook."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.gradebook import Enrolled, Gradebook
from dropwell.marking.lms.systems import System

_MOST_PARTS_OF_A_NAME = 6


def match(
    gradebook: Gradebook, submissions: Sequence[Submission], system: System
) -> list[Submission]:
    """Return the submissions, each with its student in the gradebook if there is no doubt.

    Each member of a team gets a submission.
    """
    if system is gradebook.system:
        by_id = {student.id: student for student in gradebook.students}
        matched = [one for each in submissions for one in _by_id(each, by_id)]
    else:
        aliases: dict[str, list[Enrolled]] = {}
        for student in gradebook.students:
            names = {
                student.name,
                student.id,
                *student.logins,
                *(login.partition("@")[0] for login in student.logins),
            }
            for key in set(map(_key, names)) - {""}:
                aliases.setdefault(key, []).append(student)
        matched = [_by_alias(each, aliases) for each in submissions]
    claims = Counter(each.enrolled.id for each in matched if each.enrolled)
    return [
        _unmatched(each, f"Another submission is also {each.enrolled.name}'s.")
        if each.enrolled and claims[each.enrolled.id] > 1
        else each
        for each in matched
    ]


def _by_id(submission: Submission, students: dict[str, Enrolled]) -> Iterator[Submission]:
    """Yield the submission for the student who has its id, or once for each member of its team."""
    student = students.get(submission.id)
    team = _key(submission.student)
    members = [each for each in students.values() if team and team in map(_key, each.groups)]
    if members:  # The folder's number is the group's, even if a student has it too.
        for each in members:
            member = submission._replace(student=each.name, id=each.id, team=submission.student)
            yield _given_to(member, each)
    elif student and _names_agree(submission, student):
        yield _given_to(submission, student)
    elif student:
        yield _unmatched(submission, f"Its id, {student.id}, is {student.name}'s in the gradebook.")
    else:
        yield submission


def _by_alias(submission: Submission, aliases: dict[str, list[Enrolled]]) -> Submission:
    """Return the submission with the one student whose name, id or login it bears."""
    by_id = aliases.get(_key(submission.id), [])
    by_name = aliases.get(_key(submission.student), [])
    candidates = {each.id: each for each in (*by_id, *by_name)}.values()
    agreed = [
        each
        for each in candidates
        if (each in by_id or not by_id) and (each in by_name or not by_name)
    ]
    if len(agreed) == 1 and (by_name or _names_agree(submission, agreed[0])):
        return _given_to(submission, agreed[0])
    names = " or ".join(each.name for each in candidates)
    return _unmatched(submission, f"It may be {names}'s.") if candidates else submission


def _given_to(submission: Submission, student: Enrolled) -> Submission:
    is_late = submission.is_late if student.is_late is None else student.is_late
    return submission._replace(enrolled=student, is_late=is_late)


def _unmatched(submission: Submission, reason: str) -> Submission:
    return submission._replace(enrolled=None, mismatch=f"{reason} No cell was filled from it.")


def _names_agree(submission: Submission, student: Enrolled) -> bool:
    """Return whether the name in the download can be this student's.

    Canvas runs a name's parts together, and may drop letters that are not ASCII.
    """
    if submission.student in (submission.id, f"Participant {submission.id}"):
        return True  # The download has no name to compare.
    written = submission.student
    for group in filter(None, student.groups):
        # In group mode, Moodle puts the group before the name.
        written = written.removeprefix(f"{group}-")
    for fold in (_without_accents, lambda text: text.encode("ascii", "ignore").decode()):
        ours, theirs = (
            _parts(fold(name))[:_MOST_PARTS_OF_A_NAME] for name in (written, student.name)
        )
        if ours and (_is_made_of(ours, theirs) or _is_made_of(theirs, ours)):
            return True
    return False


def _is_made_of(name: Sequence[str], parts: Sequence[str]) -> bool:
    """Return whether the name is some of the parts, in some order.

    One part of several is not enough.
    """
    sizes = range(min(2, len(parts)), len(parts) + 1)
    return bool(parts) and any(
        "".join(each) == "".join(name) for n in sizes for each in permutations(parts, n)
    )


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())


def _key(name: str) -> str:
    """Return a name's parts in order, so that `Lovelace, Ada` and `ada_lovelace` are the same."""
    return " ".join(sorted(_parts(name)))
