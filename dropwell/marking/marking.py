"""One run of marking, from a download to the files in the marks folder."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from dropwell.marking.adjustments import Adjustment, Adjustments
from dropwell.marking.filling import fill
from dropwell.marking.folder import Folder
from dropwell.marking.history import History
from dropwell.marking.lms.downloads import Download, Submission
from dropwell.marking.lms.gradebook import Gradebook
from dropwell.marking.lms.roster import match
from dropwell.marking.pool import Tried, try_all
from dropwell.marking.records import Task
from dropwell.marking.reports.feedback import Scheme, write_reports
from dropwell.marking.reports.overview import write_overview
from dropwell.marking.rows import Row, marks_csv, row_of, with_copies_flagged
from dropwell.marking.rubric import Rubric
from dropwell.programs.compiler import Compiler
from dropwell.programs.sandbox.client import Confinement
from game.engine.rules import Game
from game.scoring.score import checks_of
from game.wording import counted, quoted


class Marking(NamedTuple):
    game: Game
    seed: int
    rubric: Rubric
    gradebook: Gradebook | None
    compiler: Compiler
    confinement: Confinement
    workers: int
    finds_lines: bool = False


def mark_class(
    marking: Marking,
    download: Download,
    folder: Folder,
    adjustments: Adjustments,
    show: Callable[[float], None],
) -> list[str]:
    """Writes the whole folder, and returns the lines to tell the lecturer."""
    game, seed, rubric, gradebook, compiler, confinement, workers, finds_lines = marking
    submissions = download.submissions
    if gradebook:
        submissions = match(gradebook, submissions, download.system)
    checks_of(game, seed)  # once, where the workers are forked from this process
    task_for = partial(
        Task,
        game_text=game.slug or game.text,
        seed=seed,
        confinement=confinement,
        compiler=compiler,
        finds_lines=finds_lines,
    )
    tried, run_now = try_all(submissions, task_for, game, folder, workers, show)

    absent = _absent(gradebook, submissions)
    adjustments.add_rows({each.id: each.name for each in (*submissions, *absent)})
    tried += [
        Tried(each, ["Nothing was handed in."])
        for each in absent
        if _has_points(adjustments.of(each.id))
    ]
    rows = with_copies_flagged(
        [
            row_of(
                each,
                folder.recall(each.fingerprint),
                rubric,
                adjustments.of(*_ids(each.submission)),
            )
            for each in tried
        ]
    )
    history = History(folder)
    if gradebook:
        rows = fill(gradebook, rows, history, folder)
    write_reports(folder, rows, Scheme(game, rubric, seed, compiler.version), download.system)
    folder.write("marks.csv", marks_csv(rows, rubric))
    notes = list(_notes(marking, rows, absent, adjustments))
    write_overview(folder, game, rows, rubric, notes)
    basis = {"game": game.text, "seed": seed, "rubric": rubric, "compiler": compiler.version}
    count = counted(len(download.submissions), "submission")
    return [
        f"Marked {count} from {download.system}, as {game.name}.",
        f"{counted(run_now, 'program')} had to be run.",
        *history.update(rows, basis),
        *(
            f"Needs a look: {row.submission.name}: {' '.join(row.flags)}"
            for row in rows
            if row.flags
        ),
        *notes,
    ]


def _absent(gradebook: Gradebook | None, submissions: Sequence[Submission]) -> list[Submission]:
    """An empty submission for each student whom none belongs to, or could."""
    ids = {each for submission in submissions for each in _ids(submission)}
    return [
        Submission(student.name, student.id, None, [], "", [], enrolled=student)
        for student in (gradebook.students if gradebook else ())
        if student.id not in ids
    ]


def _ids(submission: Submission) -> list[str]:
    return [submission.id, *([submission.enrolled.id] if submission.enrolled else [])]


def _has_points(adjustment: Adjustment) -> bool:
    return adjustment.mark is not None or bool(adjustment.extra)


def _notes(
    marking: Marking, rows: Sequence[Row], absent: Sequence[Submission], adjustments: Adjustments
) -> Iterator[str]:
    handed = [row.submission for row in rows]
    for each in handed if marking.gradebook else ():
        if not each.enrolled:
            yield f"Not in the gradebook: {each.student} ({each.id})"
    yield from (f"In the gradebook, with no submission: {each.name} ({each.id})" for each in absent)
    for student_id in adjustments.for_nobody_in(
        [n for each in (*handed, *absent) for n in _ids(each)]
    ):
        yield f"adjustments.csv has a row for the id {quoted(student_id)}, which nobody has."
    unknown = sum(each.is_late is None and bool(each.name_in_download) for each in handed)
    if unknown and marking.rubric.late_cost:
        yield f"Lateness is not known for {counted(unknown, 'student')}, so it cost them nothing."
