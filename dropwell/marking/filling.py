"""Putting marks into the gradebook, without overwriting what a person put there."""

from collections.abc import Sequence
from contextlib import suppress

from dropwell.marking.folder import Folder
from dropwell.marking.history import History
from dropwell.marking.lms.gradebook import Gradebook, number_in
from dropwell.marking.rows import Row
from game.errors import InputError
from game.wording import quoted

_TO_OVERRULE = "A `mark` in adjustments.csv overrules it."


def fill(gradebook: Gradebook, rows: Sequence[Row], history: History, folder: Folder) -> list[Row]:
    """Writes the gradebook, and returns the rows with any cell that was kept instead."""
    edited, filled = _edited_cells(folder, gradebook), []
    for each in gradebook.students:
        if each.id in edited:
            gradebook.put(each, edited[each.id])
    for row in rows:
        if student := row.submission.enrolled:
            marks = history.marks_of(row.submission.id) + ([] if row.total is None else [row.total])
            own = {number_in(student.scaled(mark)) for mark in marks}
            cells = filter(None, (edited.get(student.id), student.cell))
            kept = next((cell for cell in cells if number_in(cell) not in own), "")
            if kept and row.adjustment.mark is None:
                gradebook.put(student, kept)
                flag = f"The gradebook has {quoted(kept)}, which was kept. {_TO_OVERRULE}"
                row = row.flagged(flag)._replace(kept_cell=kept)
            else:
                gradebook.put(
                    student, student.cell if row.total is None else student.scaled(row.total)
                )
        filled.append(row)
    folder.write("gradebook.csv", gradebook.to_bytes())
    return filled


def _edited_cells(folder: Folder, gradebook: Gradebook) -> dict[str, str]:
    """By id, the cells in the folder's own gradebooks, if a person has edited those."""
    cells: dict[str, str] = {}
    for path in sorted(folder.path.glob("gradebook.*csv"), key=lambda path: len(path.name)):
        with suppress(InputError):
            if folder.is_edited(path):
                students = Gradebook(path.read_bytes(), gradebook.title).students
                cells |= {each.id: each.cell for each in students if each.cell}
    return cells
