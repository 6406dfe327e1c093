"""Each student's report, and the zip of them that the course system takes back."""

import re
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

from dropwell.marking import working
from dropwell.marking.decisions import Adjustment
from dropwell.marking.folder import Folder
from dropwell.marking.lms.systems import System
from dropwell.marking.rows import Row
from dropwell.marking.rubric import Rubric
from dropwell.rendering.offline import render
from dropwell.zips import add_to_zip, zipped
from game.engine.rules import Game


class Scheme(NamedTuple):
    """The game, rubric, seed and compiler with which the whole class was marked."""

    game: Game
    rubric: Rubric
    seed: int  # Only the lecturer is shown this.
    compiler: str


def write_reports(folder: Folder, rows: Sequence[Row], scheme: Scheme, system: System) -> None:
    """Write each student's report, and the zip of feedback for the course system.

    A team gets one piece of feedback, without any member's own adjustment.
    """
    answered = {""}
    with folder.writing("feedback.zip") as file, zipfile.ZipFile(file, "w") as archive:
        for row in rows:
            folder.write(f"reports/{row.report_name}", _report(folder, row, scheme, True)[0])
            if row.submission.name_in_download not in answered:
                answered.add(row.submission.name_in_download)
                own = _of_the_team(row, rows) if row.submission.team else row
                page, text = _report(folder, own, scheme, is_in_folder=False)
                add_to_zip(archive, *_for_system(system, row, page, text))


def _of_the_team(row: Row, rows: Sequence[Row]) -> Row:
    """Return the row for a team's shared feedback, which shows no member's own adjustment."""
    team = row.submission.team
    members = [each for each in rows if each.submission.team == team]
    shares = {(each.total, each.adjustment, each.waits) for each in members}
    submission = row.submission._replace(student=team, enrolled=None)
    row = row._replace(tried=row.tried._replace(submission=submission))
    if len(shares) == 1:
        return row
    notices = [*row.notices, "This is the program's mark. Each member's own is in the gradebook."]
    doubts = [doubt for each in members if each.waits for doubt in each.doubts]
    return row._replace(mark=row.own_mark, adjustment=Adjustment(), notices=notices, doubts=doubts)


def _report(folder: Folder, row: Row, scheme: Scheme, is_in_folder: bool) -> tuple[bytes, str]:
    """Return a student's report as a page, and as text."""
    record, student = folder.recall(row.tried.fingerprint), row.submission.enrolled
    headline = "not marked yet" if row.total is None else f"{row.total:g} out of 100"
    if row.adjustment.is_excused:
        headline = "excused"
    in_gradebook = ""
    if row.waits:
        headline = "waiting for your lecturer"
        row = row._replace(notices=row.tried.flags)  # Some of the others give a number.
    elif student and row.total is not None:
        in_gradebook = (
            f"The gradebook will show {student.scaled(row.total)} out of {student.points}."
        )
    said = {"headline": headline, "in_gradebook": in_gradebook, "is_in_folder": is_in_folder}
    page = render("marked.html", row=row, record=record, scheme=scheme, working=working, **said)
    comment = row.adjustment.comment and f"Your lecturer says: {row.adjustment.comment}"
    parts = [f"Mark: {headline}", in_gradebook, comment, *row.notices]
    if record and not row.waits:
        parts.append(f"\n{working.working_text(scheme.rubric, record.standing, row.mark)}")
    if record:
        parts.append(f"\n{record.text}")
    return page, "\n".join(filter(None, parts)).rstrip() + "\n"


def as_c_comment(text: str) -> str:
    """Return the text as a C comment that nothing in it can end early.

    A backslash, or its trigraph, joins two lines, and so can join a `*` to a `/`.
    """
    return "/*\n{}*/\n".format(re.sub(r"\*(?=/|\\|\?\?/)", "* ", text))


def _for_system(system: System, row: Row, page: bytes, text: str) -> tuple[str, bytes]:
    """Return the name and content under which a course system takes this feedback back."""
    name = row.submission.name_in_download
    if system is System.CANVAS:
        # Canvas shows the file under the submission's own name, so it must be of the same kind.
        if name.lower().endswith((".c", ".cpp", ".h", ".txt")):
            return name, as_c_comment(text).encode(errors="replace")
        return name, page if name.endswith(".html") else zipped([("report.html", page)])
    if system is System.MOODLE and (prefix := re.match(r".+?_\d+_assignsubmission_", name)):
        is_folder = name.rstrip("_") == f"{prefix[0]}file"
        return f"{name}/report.html" if is_folder else f"{prefix[0]}file_report.html", page
    return row.report_name, page
