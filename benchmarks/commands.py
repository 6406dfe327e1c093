"""`dropwell run` as a whole process: speed, memory and start-up."""

import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks import nested_lists
from benchmarks.figures import TIMES, Figure, best_times, ratio
from game.teaching.lessons import lessons

# A child's peak starts at its parent's size, so a bare interpreter has to be the parent.
PRINT_PEAK = (
    "import os, sys; pid = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]);"
    "print(os.wait4(pid, 0)[2].ru_maxrss)"
)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        million, tenth, six = (_write_moves(Path(folder), n) for n in (1_000_000, 100_000, 6))
        python, dropwell = _install(Path(folder))
        ours, plain = [dropwell, "run", million], [python, nested_lists.__file__, million]
        assert _output([*ours[:-1], tenth]) == _output([*plain[:-1], tenth])

        fast, slow = _best_times(ours, plain, 7)
        yield Figure(
            "`dropwell run` on a million moves, against nested lists",
            f"{slow / fast:.1f}{TIMES} as fast ({fast:.2f} against {slow:.1f} s)",
            f"at least 15{TIMES}",
            slow / fast >= 15,
        )
        peaks = peak_megabytes(ours), peak_megabytes([dropwell, "run", tenth])
        yield ratio("Its peak memory at a million moves, against 100,000", *peaks, 1.2, "MB")
        times = _best_times([dropwell, "run", six], [python, "-c", "pass"], 40)
        yield ratio("`dropwell run` on six moves, against starting Python", *times, None, "s")


def _install(folder: Path) -> tuple[str, str]:
    """Install Dropwell into a new virtual environment, as a user would.

    An editable install slows Python's own start, which would flatter the ratio.
    """
    source, python = folder / "source", str(folder / "venv/bin/python")
    left_out = shutil.ignore_patterns(".*", "build", "*.egg-info")
    shutil.copytree(Path(__file__).parent.parent, source, ignore=left_out)
    venv.create(folder / "venv")
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index"]
    _output([*pip, "wheel", *offline, "--no-build-isolation", "-w", str(folder), str(source)])
    _output([*pip, "--python", python, "install", str(next(folder.glob("*.whl")))])
    return python, str(folder / "venv/bin/dropwell")


def _write_moves(folder: Path, count: int) -> str:
    """Write a file that repeats twelve moves, after which the well is empty again."""
    sweep = next(lesson.run for lesson in lessons() if not lesson.run.drops[-1].well)
    path = folder / f"{count}.txt"
    path.write_text("".join(islice(cycle(sweep.tidy_text.splitlines(True)), count)))
    return str(path)


def _output(command: list[str]) -> str:
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def _best_times(first: list[str], second: list[str], rounds: int) -> tuple[float, float]:
    return best_times(partial(_output, first), partial(_output, second), rounds)


def peak_megabytes(command: list[str]) -> float:
    report = _output([sys.executable, "-S", "-c", PRINT_PEAK, *command])
    return int(report.split()[-1]) / 1_024
