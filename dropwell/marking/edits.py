"""Marks that a lecturer has typed into a file to import, and moving them to adjustments.csv."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from dropwell.marking.adjustments import Adjustments
from dropwell.marking.decisions import EXCUSED
from dropwell.marking.folder import Folder, in_file
from dropwell.marking.imports import FILE_NAME, Imports
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.gradebook import Enrolled, Gradebook, is_same, number_in
from dropwell.marking.lms.sheets import from_text
from game.errors import InputError
from game.wording import first_few, listed, quoted

_NAMES_LISTED = 5


def move_edits(
    folder: Folder, imports: Imports, students: Sequence[Submission], adjustments: Adjustments
) -> list[str]:
    """Move the marks that were edited in the import files into the adjustments, and save those.

    Return lines that say what was done.
    """
    by_id = {student.enrolled.id: student for student in students if student.enrolled}
    edited = [path for path in imports.paths if imports.is_edited(path)]
    lines = []
    for path in reversed(edited):  # Of two files that disagree, the later one counts.
        with in_file(path):
            said = list(_moved(path, imports, by_id, adjustments))
        if any(line.startswith("No effect") for line in said):
            content = path.read_bytes()
            copy = f"edited/{path.stem}-{hashlib.sha256(content).hexdigest()[:6]}.csv"
            folder.write(copy, content)
            said.append(f"Your version of {path.name} is now {copy}.")
        lines += said
    adjustments.save()
    for path in edited:
        folder.adopt(path)
    return lines


def _moved(
    path: Path, imports: Imports, students: Mapping[str, Submission], adjustments: Adjustments
) -> Iterator[str]:
    """Move one file's edited marks into the adjustments, and yield a line about each edit."""
    book = imports.read(path)
    export = {each.id: each for each in imports.export.students}
    rows = {each.id: each for each in book.students}
    edits = [
        each
        for each in rows.values()
        if each.cell and imports.is_edit(export.get(each.id, each), each.cell)
    ]
    expected = [each for each in export.values() if path.name == FILE_NAME or each.id in rows]
    emptied = [
        each.name
        for each in expected
        if imports.last_cell(each) and not (each.id in rows and rows[each.id].cell)
    ]
    # A spreadsheet that was open during a run saves the marks from before it.
    looks_stale = emptied or sum(imports.has_written(each, each.cell) for each in edits) > 1
    for each in edits:
        said = f"{quoted(each.cell)} for {each.name} ({each.id}) in {path.name}"
        if not (student := students.get(each.id)):
            yield f"No effect: {said}, since nobody has that id."
            continue
        decided, text = adjustments.of(student), _as_mark(each)
        is_decided = decided.decides_points or decided.is_late_waived
        its_cell = EXCUSED if decided.is_excused else each.scaled(decided.mark or 0)
        if decided.is_final and is_same(its_cell, each.cell):
            continue
        if decided.is_final and not is_same(its_cell, imports.last_cell(each)):
            yield f"No effect: {said}, since adjustments.csv has a new `mark` too."
        elif imports.has_written(each, each.cell) and (
            is_decided or looks_stale or not imports.last_cell(each)
        ):
            yield (
                f"No effect: {said}, which is an earlier mark. "
                f"To go back to it, write `{text}` as the `mark` in adjustments.csv."
            )
        else:
            adjustments.set_mark(student, text)
            yield f"Moved to adjustments.csv: {said}, as the `mark` {text}."
    if emptied:
        names = listed(first_few(emptied, _NAMES_LISTED))
        yield f"No effect: leaving out the mark of {names} in {path.name}."
    for title in _other_changes(book, imports.before_editing(path)):
        yield f"No effect: what was changed in the column {quoted(title)} of {path.name}."


def _as_mark(student: Enrolled) -> str:
    """Return the student's cell as a mark out of 100, as adjustments.csv has it."""
    if student.cell.upper() == EXCUSED:
        return EXCUSED
    mark = student.mark_for(student.cell)
    if mark is None:
        raise InputError(
            f"a mark must be a number or `{EXCUSED}`, not {quoted(student.cell)}.", student.row + 1
        )
    most = number_in(student.points) or 100
    return f"{mark:g}" if mark <= 100 else f"{mark * most / 100:g} of {most:g}"


def _other_changes(book: Gradebook, unedited: Gradebook) -> list[str]:
    """Return the titles of the columns that hold something new."""
    originals = {each.id: each for each in unedited.students}
    titles = []
    for student in book.students:
        if original := originals.get(student.id):
            before, now = unedited.other_cells(original), book.other_cells(student)
            titles += [
                title
                for title, cell in now.items()
                if cell and not is_same(from_text(cell), from_text(before.get(title, "")))
            ]
            if not is_same(student.points, original.points):
                titles.append("Points Possible")
    return list(dict.fromkeys(titles))
