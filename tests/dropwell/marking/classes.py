"""Downloads and gradebooks as the course systems make them."""

import csv
import io
import json
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from unittest.mock import patch

from benchmarks.slips import Slip
from dropwell.cli import marking as command
from dropwell.cli.commands import make_parser
from dropwell.marking import pool, records
from dropwell.marking.records import record_of
from dropwell.programs.program import Settings
from game import InputError
from game.assessment.cases import cases_of
from game.builtin import built_in_game
from tests.programs import changed_code
from tests.support import SANDBOX, TIME_LIMIT

HIGH_FLOOR = Slip("table", "falling", "row >= SIZE", "row >= SIZE - 1")


_RECORDS = {}


def _saved_attempts(tasks, workers):
    """Grade each program once for all the tests in this process, unless the clock stopped it."""
    for task in tasks:
        saved = _RECORDS.get(task.fingerprint)
        if not saved or saved.standing.met_the_clock:
            _RECORDS[task.fingerprint] = record_of(task)
        yield task, _RECORDS[task.fingerprint]


def run_mark(folder, *words):
    """`dropwell mark` in this process, with no workers, and on a machine that is taken to work."""
    options = make_parser().parse_args(["mark", *map(str, words), "--out", "out", *SANDBOX])
    with (
        chdir(folder),
        patch.object(pool, "_attempts", _saved_attempts),
        patch.object(records, "Settings", partial(Settings, seconds=TIME_LIMIT)),
        patch.object(command, "require_working_machine"),
        patch.object(command, "compiler_warnings", return_value=[]),
        redirect_stdout(io.StringIO()) as said,
        redirect_stderr(io.StringIO()) as errors,
    ):
        try:
            return command.mark(options), said.getvalue() + errors.getvalue()
        except InputError as error:
            return 2, str(error)
        except SystemExit as stop:
            return stop.code, errors.getvalue()


def mark(folder, *flags, submissions="class.zip", seed=0):
    """Mark a class. The kit's seed is the quickest, and None lets the folder pick one."""
    status, said = run_mark(
        folder, submissions, *flags, *(() if seed is None else ("--seed", seed))
    )
    assert status == 0, said
    return said


def refusal_of(folder, *flags, submissions="class.zip"):
    status, said = run_mark(folder, submissions, "--seed", 0, *flags)
    assert status == 2, said
    return said


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def boxes(*changes):
    return changed_code("boxes", *changes)[1]


def table(*changes):
    return changed_code("table", *changes)[1]


def homework(*changes):
    return zip_of({"HW2/pentominoes.c": boxes(*changes), "__MACOSX/HW2/._pentominoes.c": b"\0\5"})


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


CANVAS = {
    "rightada_11_901_HW2_Ada.zip": homework(),
    "debugdan_LATE_12_902_HW2_Dan-1.zip": homework(
        "    print_well();", 'puts("Dan was here"); print_well();'
    ),
    "keepskim_13_903_pentominoes-1.c": boxes("        clear_rows();", ""),
    "turnstom_14_904_HW2_Tom.zip": homework("turned[j][3 - i]", "turned[3 - j][i]"),
    "warnswil_15_905_HW2_Wil.zip": homework("int n;", "int n, spare;"),
    "idleida_16_906_HW2_Ida.zip": homework("== 5)", "== 6)"),
    "=rarray_17_907_HW2_Ray.rar": b"Rar!\x1a\x07\0",
    "王芳_18_908_HW2.zip": homework("        clear_rows();", "/* later */"),
    "brokenbo_19_909_HW2_Bo.zip": homework()[:200],
}
GRADEBOOK = (
    "Student,ID,SIS Login ID,Section,HW1 (7),HW2 (8),Current Score\r\n"
    "    Points Possible,,,,10.00,40.00,(read only)\r\n"
    '"Right, Ada",11,ada,"A",9.00,,90\r\n'
    '"Keeps, Kim",13,kim,"A",EX,1.00,10\r\n'
    '"Absent, Al",99,al,"A",,,\r\n'
)


def table_of_answers(left_out=0):
    """Return a T-block program that knows the kit's answers by heart, but for the last few."""
    cases = cases_of(built_in_game("t-blocks"))
    table = "".join(
        f"if (!strcmp(text, {json.dumps(case.text)})) fputs({json.dumps(case.answer)}, stdout);"
        for case in cases[: len(cases) - left_out]
    )
    reads = 'static char text[9999]; fread(text, 1, 9998, fopen("tetris1.txt", "r"));'
    return f"#include <stdio.h>\n#include <string.h>\nint main(void) {{ {reads} {table} }}"
