"""A right C program for each exercise, with mistakes that can be switched on."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.mutants import RIGHT_PROGRAMS

HERE = Path(__file__).parent
_BUILDS = tempfile.TemporaryDirectory()
SOURCES = {"t-blocks": "tetris.c", "pentominoes": "pentominoes.c"}

IN_BOTH = ["anticlockwise", "upside-down", "column-from-one", "padded-column", "tunnels",
           "bounding-box", "sinks", "last-line-twice", "last-line-missing"]  # fmt: skip
IN_PENTOMINOES = ["no-clearing", "one-row-only", "skips-shifted-row", "cascade", "fills-lowest-gap",
                  "one-digit-turns", "case-sensitive"]  # fmt: skip
KNOWN_MISTAKES = [
    *(("t-blocks", mistake) for mistake in [*IN_BOTH, "t-rotation-order", "clears-rows"]),
    *(("pentominoes", mistake) for mistake in [*IN_BOTH, *IN_PENTOMINOES]),
]


def write_source(folder, game, *mistakes):
    switches = "".join(f"#define {name.upper().replace('-', '_')}\n" for name in mistakes)
    code = (HERE / SOURCES[game]).read_text()
    path = folder / SOURCES[game]
    path.write_text(switches + code.replace('#include "well.h"', (HERE / "well.h").read_text()))
    return path


def changed_code(style, *changes):
    """Return the name and text of one of the benchmark's right programs, with changes made in it.

    The changes come in pairs: the old text, and then the new.
    """
    path = next(path for path in RIGHT_PROGRAMS if path.parent.name == style)
    code = path.read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code
        code = code.replace(old, new, 1)
    return path.name, code


def changed(folder, style, *changes):
    name, code = changed_code(style, *changes)
    (folder / name).write_text(code)
    return folder / name


@cache
def build(game, *mistakes):
    """Build a program once, and return a function from a moves file's text to what it prints."""
    folder = Path(tempfile.mkdtemp(dir=_BUILDS.name))
    program = folder / "program"
    subprocess.run(["gcc", write_source(folder, game, *mistakes), "-o", program], check=True)

    @cache
    def run(moves):
        (folder / "tetris1.txt").write_text(moves)
        result = subprocess.run(
            [program, "tetris1.txt"], cwd=folder, capture_output=True, timeout=9
        )
        return result.stdout.decode()

    run.path = program
    return run
