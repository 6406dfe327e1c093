"""One run of marking, from a download to the files in the marks folder."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from dropwell.marking.adjustments import Adjustments
from dropwell.marking.decisions import Adjustment
from dropwell.marking.edits import move_edits
from dropwell.marking.folder import Folder, in_file
from dropwell.marking.game_doubt import doubt_about_the_game
from dropwell.marking.history import History
from dropwell.marking.imports import Imports
from dropwell.marking.lms.downloads import Download, Submission
from dropwell.marking.lms.gradebook import Gradebook
from dropwell.marking.lms.roster import match
from dropwell.marking.pool import Tried, try_all
from dropwell.marking.records import Task
from dropwell.marking.reports.feedback import Scheme, write_reports
from dropwell.marking.reports.overview import write_overview
from dropwell.marking.rows import Row, late_cost_of, marks_csv, row_of, with_copies_flagged
from dropwell.marking.rubric import Rubric
from dropwell.programs.compiler import Compiler
from dropwell.programs.sandbox.client import Confinement
from game.assessment.cases import cases_of
from game.engine.rules import Game
from game.errors import InputError
from game.wording import counted


class Marking(NamedTuple):
    game: Game
    seed: int
    rubric: Rubric
    gradebook: Gradebook | None
    compiler: Compiler
    confinement: Confinement
    workers: int
    finds_lines: bool
    is_game_given: bool  # Otherwise it was recognised from the programs.
    is_export_fresh: bool  # Otherwise it is remembered from an earlier run.
    warnings: Sequence[str]  # These name the checks that the compiler cannot make.


def mark_class(
    marking: Marking, download: Download, folder: Folder, show: Callable[[float], None]
) -> list[str]:
    """Mark a class, write the whole marks folder, and return the lines to tell the lecturer."""
    game, seed, rubric, gradebook, compiler, *_ = marking
    submissions = download.submissions
    if gradebook:
        submissions = match(gradebook, submissions, download.system)
    absent = _absent(gradebook, submissions)
    students = [*submissions, *absent]
    # They are read now too, so that a bad cell is named before the wait.
    _read_adjustments(folder, students)
    tried, run_now = _try_all(marking, submissions, folder, show)
    basis = {"game": game.text, "seed": seed, "rubric": rubric, "compiler": compiler.version}
    history = History(folder, students, basis)
    rows = [row_of(each, folder.recall(each.fingerprint), rubric) for each in tried]
    rows = _with_the_game_checked(marking, with_copies_flagged(rows), history)

    notes, adjustments = list(marking.warnings), _read_adjustments(folder, students)
    imports = Imports(folder, gradebook, students, history) if gradebook else None
    if imports:
        notes += move_edits(folder, imports, students, adjustments)
    notes += adjustments.notes
    absent_rows, on_absence = _account_for(absent, adjustments, imports, rubric)
    rows += absent_rows
    notes += on_absence

    rows = [row.adjusted(adjustments.of(row.submission), rubric) for row in rows]
    rows = list(map(history.with_any_fall_doubted, rows))
    if imports:
        rows = list(map(imports.with_any_foreign_cell_doubted, rows))
    notes += _withdraw_old_approvals(rows, history, adjustments)
    rows = [row.adjusted(adjustments.of(row.submission), rubric) for row in rows]
    on_cells, to_import = imports.write(rows, marking.is_export_fresh) if imports else ([], [])
    notes += on_cells
    notes += _notes(marking, rows)

    scheme = Scheme(game, rubric, seed, compiler.version)
    write_reports(folder, rows, scheme, download.system)
    folder.write("marks.csv", marks_csv(rows, rubric))
    write_overview(folder, scheme, rows, notes, to_import)
    count = counted(len(download.submissions), "submission")
    return [
        f"Marked {count} from {download.system}, as {game.name}.",
        f"{counted(run_now, 'program')} had to be run.",
        *history.update(rows),
        *(
            f"Needs a look: {row.submission.name}: {' '.join(row.flags)}"
            for row in rows
            if row.flags and not row.waits
        ),
        *notes,
        *(
            f"{name} has been edited, so it was kept. The new one is {instead}."
            for name, instead in folder.spared.items()
        ),
        f"Open {folder.path / 'index.html'}",
        *_who_waits(rows),
        *to_import,
    ]


def _read_adjustments(folder: Folder, students: Sequence[Submission]) -> Adjustments:
    with in_file(folder.path / "adjustments.csv"):
        return Adjustments(folder.path / "adjustments.csv", students)


def _try_all(
    marking: Marking,
    submissions: Sequence[Submission],
    folder: Folder,
    show: Callable[[float], None],
) -> tuple[list[Tried], int]:
    game = marking.game
    # Workers that are forked from this process then need not search again.
    cases_of(game, marking.seed)
    task_for = partial(
        Task,
        game_text=game.name_or_text,
        seed=marking.seed,
        confinement=marking.confinement,
        compiler=marking.compiler,
        finds_lines=marking.finds_lines,
    )
    return try_all(submissions, task_for, game, folder, marking.workers, show)


def _with_the_game_checked(marking: Marking, rows: list[Row], history: History) -> list[Row]:
    """Return the rows, each with a doubt if the game is in doubt.

    Raise InputError instead if that game was only recognised, or would replace the folder's own.
    """
    if not (doubt := doubt_about_the_game(marking.game, rows, history)):
        return rows
    if history.has_another_game:
        raise InputError(f"{doubt} No mark was changed. If this game is right, use a new folder.")
    if not marking.is_game_given:
        raise InputError(f"{doubt} No mark was written. Give `--game`, with your game's file.")
    return [row.doubted(f"Is it the right game? {doubt}") if row.cases else row for row in rows]


def _withdraw_old_approvals(
    rows: Sequence[Row], history: History, adjustments: Adjustments
) -> list[str]:
    """Clear each `approved` that was given for another proposal, and return lines that say so."""
    notes = []
    for row in rows:
        is_only_approved = row.adjustment.is_approved and not row.adjustment.needs_no_program
        if is_only_approved and history.is_new_proposal(row):
            adjustments.withdraw_approval(row.submission)
            notes.append(
                f"Cleared `approved` for {row.submission.who} in adjustments.csv, since the "
                "program, its mark or the export's cell has changed."
            )
    adjustments.save()
    return notes


def _who_waits(rows: Sequence[Row]) -> Iterator[str]:
    waiting = [row for row in rows if row.waits]
    for row in waiting:
        yield f"Waits: {row.submission.who}, with {row.total:g} proposed. {' '.join(row.flags)}"
    if waiting:
        yield (
            "To send a mark that waits, write `yes` under `approved` in adjustments.csv, or give "
            "a `program_mark` or a `mark`. Then run this again."
        )


def _absent(gradebook: Gradebook | None, submissions: Sequence[Submission]) -> list[Submission]:
    """Return an empty submission for each student to whom no submission could belong."""
    ids = {each for submission in submissions for each in submission.ids}
    return [
        Submission(student.name, student.id, None, [], "", [], enrolled=student)
        for student in (gradebook.students if gradebook else ())
        if student.id not in ids
    ]


def _account_for(
    absent: Sequence[Submission], adjustments: Adjustments, imports: Imports | None, rubric: Rubric
) -> tuple[list[Row], list[str]]:
    """Return a row for each absent student whom a decision gives a mark, and a note on each."""
    rows, notes = [], []
    for each in absent:
        decided = adjustments.of(each)
        is_missing = imports and imports.is_missing(each)
        if decided.needs_no_program or (decided.extra and not is_missing):
            nothing = Tried(each, [] if is_missing else ["Nothing was handed in."])
            rows.append(row_of(nothing, None, rubric))
        elif decided != Adjustment():
            notes.append(f"No effect: the row for {each.who} in adjustments.csv, with no program.")
        if is_missing:
            notes.append(f"In an earlier download, but not in this one: {each.who}")
        else:
            notes.append(f"In the gradebook, with no submission: {each.who}")
    return rows, notes


def _notes(marking: Marking, rows: Sequence[Row]) -> Iterator[str]:
    for row in rows:
        student = row.submission
        own = None if row.tried.is_unmarkable else row.own_mark
        for column, why in row.adjustment.without_effect(
            own, late_cost_of(student, marking.rubric)
        ):
            yield f"No effect: `{column}` for {student.who} in adjustments.csv, since {why}."
        if marking.gradebook and not student.enrolled:
            yield f"Not in the gradebook: {student.who}"
    handed = [row.submission for row in rows if row.submission.name_in_download]
    unknown = sum(each.is_late is None for each in handed)
    if unknown and marking.rubric.late_cost:
        yield f"Lateness is not known for {counted(unknown, 'student')}, so it cost them nothing."
    if not marking.seed:
        yield "The seed is 0, whose cases and answers are in the kit. `--seed N` picks others."
