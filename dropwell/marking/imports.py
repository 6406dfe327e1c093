"""The files that a course system imports: one with every mark, and one for each run's changes.

Dropwell cannot know which of them have been imported. So a numbered file stays until the lecturer
deletes it, and every run brings its marks up to date. The files can then be imported in any order.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from dropwell.marking.decisions import EXCUSED
from dropwell.marking.folder import DamagedError, Folder
from dropwell.marking.history import History
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.lms.gradebook import Enrolled, Gradebook, is_same
from dropwell.marking.lms.systems import System
from dropwell.marking.rows import Row
from game.errors import InputError
from game.wording import counted, listed, quoted

FILE_NAME = "gradebook.csv"
_STATE = "imports"
_NAME = re.compile(r"gradebook(?:-(\d+)|(?:\.new)*)\.csv")  # Format 2 wrote `.new` beside an edit.


class Imports:
    def __init__(
        self, folder: Folder, export: Gradebook, students: Sequence[Submission], history: History
    ) -> None:
        self._folder, self.export = folder, export
        found = {
            path: name for path in folder.path.iterdir() if (name := _NAME.fullmatch(path.name))
        }
        self.paths = sorted(found, key=lambda path: (len(path.name), path.name))
        self._numbers = {path: int(found[path][1]) for path in self.paths if found[path][1]}
        stored = None
        with suppress(DamagedError):
            stored = folder.load(_STATE)
        self._is_older = not stored
        state = stored or self._from_files(students, history)
        self._column: str = state["column"]
        self._number: int = max([state["number"], *self._numbers.values()])
        # Each id has all its cells so far, and the last is the current one.
        self._cells: dict[str, list[str]] = state["cells"]
        self._handed_in: set[str] = set(state["handed_in"])
        # The files are kept as they were last written, decoded as Latin-1.
        self._files: dict[str, str] = state.get("files", {})

    def read(self, path: Path) -> Gradebook:
        return Gradebook(path.read_bytes(), self._column)

    def is_edited(self, path: Path) -> bool:
        """Return whether a file differs from what was last written to it.

        Going back to an earlier version is an edit too.
        """
        if path.name in self._files:
            return path.read_bytes().decode("latin-1") != self._files[path.name]
        return self._folder.is_edited(path)

    def before_editing(self, path: Path) -> Gradebook:
        text = self._files.get(path.name)
        return Gradebook(text.encode("latin-1"), self._column) if text else self.export

    def last_cell(self, student: Enrolled) -> str:
        return self._cells.get(student.id, [""])[-1]

    def has_written(self, student: Enrolled, cell: str) -> bool:
        return any(is_same(cell, each) for each in self._cells.get(student.id, ()))

    def is_edit(self, student: Enrolled, cell: str) -> bool:
        """Return whether the lecturer has typed this cell.

        An older release left an edited file as it was, so any cell that it once wrote may be there.
        """
        if self._is_older:
            return not (self.has_written(student, cell) or is_same(cell, student.cell))
        return not is_same(cell, self.last_cell(student) or student.cell)

    def is_missing(self, student: Submission) -> bool:
        """Return whether this student had handed in before, and is not in this download."""
        return not student.name_in_download and student.id in self._handed_in

    def with_any_foreign_cell_doubted(self, row: Row) -> Row:
        """Return the row with a doubt if the export has a cell that Dropwell did not write."""
        student = row.submission.enrolled
        if not (student and self._is_foreign(student, self._cell_of(row))):
            return row
        doubt = f"The export has {quoted(student.cell)}, which Dropwell did not write."
        return row._replace(foreign_cell=student.cell).doubted(doubt)

    def write(self, rows: Sequence[Row], is_export_fresh: bool) -> tuple[list[str], list[str]]:
        """Write the files to import. Return notes, and the lines that say what to import."""
        is_first = not self._cells or self._column != self.export.column
        pending = {} if is_first else {path: self.read(path).students for path in self._numbers}
        if is_first:
            self._cells = {}
        cells, notes = self._current(rows)
        last = {student.id: self.last_cell(student) for student in self.export.students}
        changed = {key: cell for key, cell in cells.items() if not is_same(cell, last[key])}
        if is_export_fresh:  # It shows what an import has really saved.
            offered = {each.id for students in pending.values() for each in students}
            for student in self.export.students:
                is_owed = student.id in cells and student.id not in offered
                if is_owed and not is_same(cells[student.id], student.cell):
                    changed[student.id] = cells[student.id]
        notes += [
            f"{student.name} ({student.id}) no longer has a mark to import, so one that you have "
            "imported stays until you change it there."
            for student in self.export.students
            if last[student.id] and student.id not in cells and not self._is_foreign(student, "")
        ]
        # The new file comes first: were this interrupted, the next run would write it again.
        names, said, self._files = [], [], {}
        if changed and not is_first:
            self._number += 1
            names.append(f"gradebook-{self._number}.csv")
            self._write(names[0], changed)
            said.append(f"Wrote {names[0]}, with {counted(len(changed), 'changed mark')}.")
        self._store(cells, rows)
        self._write(FILE_NAME, cells)
        for path in reversed(self.paths):
            if ids := {each.id for each in pending.get(path, ())} & set(cells):
                self._write(path.name, {key: cells[key] for key in ids})
                names.insert(0, path.name)
            elif path.name != FILE_NAME:
                path.unlink()
        self._store(cells, rows)
        return notes, [f"Import {FILE_NAME}."] if is_first else [*said, *self._advice(names)]

    def _write(self, name: str, cells: Mapping[str, str]) -> None:
        content = self.export.to_import(cells, is_update=name != FILE_NAME)
        self._folder.write(name, content)
        self._files[name] = content.decode("latin-1")

    def _current(self, rows: Sequence[Row]) -> tuple[dict[str, str], list[str]]:
        """Return each student's cell by id, if Dropwell has a mark for it, and some notes."""
        cells, notes = {}, []
        by_id = {row.submission.enrolled.id: row for row in rows if row.submission.enrolled}
        for student in self.export.students:
            row, who = by_id.get(student.id), f"{student.name} ({student.id})"
            if row and not row.waits:
                cells[student.id] = cell = self._cell_of(row)
                if row.adjustment.is_excused and not cell:
                    notes.append(f"Moodle cannot import `{EXCUSED}`, so excuse {who} there.")
                elif self._is_foreign(student, cell):
                    notes.append(
                        f"The export has {quoted(student.cell)} for {who}, "
                        "which your decision in adjustments.csv replaces."
                    )
            elif not row and student.id in self._handed_in and not self._is_foreign(student, ""):
                cells[student.id] = self.last_cell(student)
        return {key: cell for key, cell in cells.items() if cell}, notes

    def _cell_of(self, row: Row) -> str:
        assert row.submission.enrolled
        if row.adjustment.is_excused:
            return EXCUSED if self.export.system is System.CANVAS else ""
        return "" if row.total is None else row.submission.enrolled.scaled(row.total)

    def _is_foreign(self, student: Enrolled, own_cell: str) -> bool:
        cell = student.cell
        return bool(cell) and not (is_same(cell, own_cell) or self.has_written(student, cell))

    def _store(self, cells: Mapping[str, str], rows: Sequence[Row]) -> None:
        for key in {*self._cells, *cells}:
            self._cells[key] = _ending_in(self._cells.get(key, []), cells.get(key, ""))
        handed = (row.submission for row in rows if row.submission.name_in_download)
        self._handed_in |= {each.enrolled.id for each in handed if each.enrolled}
        state = {"column": self.export.column, "number": self._number, "cells": self._cells}
        self._folder.store(
            _STATE, state | {"handed_in": sorted(self._handed_in), "files": self._files}
        )

    def _advice(self, names: Sequence[str]) -> Iterator[str]:
        """Yield the lines that tell the lecturer which of these files to import."""
        if not names:
            yield f"There is nothing new to import, if you have imported {FILE_NAME}."
            return
        yield f"For a first upload, import {FILE_NAME} and delete the numbered files."
        if self.export.system is System.MOODLE:
            yield "For a later one, allow Moodle to update more recently modified records."
        yield f"Import {listed(names)}, unless you have already. Delete each once it is imported."

    def _from_files(self, students: Sequence[Submission], history: History) -> dict[str, Any]:
        """Rebuild the record of written cells from the import files of a folder of format 1 or 2.

        A cell is unknown unless every file has the same one.
        """
        self._column = self.export.column
        seen: dict[str, list[str]] = {}
        for path in self.paths:
            with suppress(InputError):
                for each in self.read(path).students:
                    seen.setdefault(each.id, []).append(each.cell)
        cells = {}
        if seen:
            for student in students:
                if (enrolled := student.enrolled) and (marks := history.marks_of(student.id)):
                    own = [enrolled.scaled(mark) for mark in marks]
                    found = seen.get(enrolled.id, [""])
                    agreed = (each for each in own if all(is_same(each, cell) for cell in found))
                    cells[enrolled.id] = _ending_in(own, next(agreed, ""))
        return {"column": self._column, "number": 1, "cells": cells, "handed_in": []}


def _ending_in(cells: Sequence[str], last: str) -> list[str]:
    return [*(cell for cell in cells if cell not in ("", last)), last]
