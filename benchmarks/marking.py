"""`dropwell mark` on a class in which no two files are the same, so that none is skipped."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.commands import peak_megabytes
from benchmarks.figures import Figure, milliseconds, ratio
from benchmarks.grading import ENDLESS_PROGRAM, RIGHT_PROGRAM, shell_loop, write_cases
from benchmarks.slips import SLIPS
from benchmarks.subjects import DROPWELL, PENTOMINOES

STUDENTS = 120
RIGHT, ENDLESS = 60, 3  # of each 120; the rest have a slip
_ROUNDS = 3


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        write_cases(Path(name))
        sources = _write_class(Path(name, "small"), 1)
        loops, marks = [], []
        for _ in range(_ROUNDS):  # in turns, since the machine's speed drifts
            loops.append(milliseconds(shell_loop, Path(name), sources) / 1_000)
            marks.append(_mark(Path(name, "small")))
        loop, (seconds, peak) = median(loops), sorted(marks)[_ROUNDS // 2]
        yield ratio(f"`dropwell mark` on {STUDENTS}, against the loop", seconds, loop, 1.8, "s")

        _write_class(Path(name, "large"), 10)
        more_seconds, later_peak = _mark(Path(name, "large"))
        measure = f"`dropwell mark` on {10 * STUDENTS:,}, against {STUDENTS}"
        yield ratio(measure, more_seconds, seconds, 11, "s")
        yield ratio("The peak memory of its largest process, likewise", later_peak, peak, 1.2, "MB")


def _write_class(folder: Path, copies: int) -> list[Path]:
    slips = [slip.mutant().source for slip in SLIPS if slip.mutant().game == PENTOMINOES]
    wrong = Random(0).choices(slips, k=STUDENTS - RIGHT - ENDLESS)
    sources = [RIGHT_PROGRAM] * RIGHT + [ENDLESS_PROGRAM] * ENDLESS + wrong
    paths = []
    for number, source in enumerate(Random(0).sample(sources, STUDENTS) * copies):
        paths.append(folder / f"student{number}" / source.name)
        paths[-1].parent.mkdir(parents=True)
        paths[-1].write_bytes(source.code + f"/* {number} */\n".encode())
    return paths


def _mark(folder: Path) -> tuple[float, float]:
    start, out = time.perf_counter(), folder.with_suffix(".marks")
    peak = peak_megabytes(
        [DROPWELL, "mark", str(folder), "--game", "pentominoes", "--out", str(out)]
    )
    assert len((out / "marks.csv").read_bytes().splitlines()) > len(list(folder.iterdir()))
    seconds = time.perf_counter() - start
    shutil.rmtree(out)  # or the next round would run nothing
    return seconds, peak
