"""`dropwell grade` and the program's page, beside a shell loop that only builds and compares."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, best_times, ratio
from benchmarks.slips import Slip
from benchmarks.subjects import DROPWELL, PENTOMINOES, send_program, serving

RIGHT_PROGRAM = Slip("boxes", "", "", "").mutant().source
WRONG_PROGRAM = Slip("boxes", "clearing", "            r++;", "").mutant().source
ENDLESS_PROGRAM = Slip("boxes", "falling", "        row++;", "        row += 0;").mutant().source
TIMEOUT_SECONDS = 2

# It gives up on a program at its first timeout.
_SHELL_LOOP = f"""
for source; do
    gcc {" ".join(PENTOMINOES.build.gcc_flags)} "$source" -o program 2>/dev/null || continue
    for moves in cases/*.in; do
        timeout {TIMEOUT_SECONDS} ./program "$moves" >output 2>/dev/null
        [ $? = 124 ] && break
        cmp -s output "${{moves%.in}}.ans"
    done
done
"""


def measure() -> Iterator[Figure]:
    command = [DROPWELL, "serve", "--port", "0", "--run-programs"]
    with tempfile.TemporaryDirectory() as name, serving(command) as (port, _):
        path = Path(name, RIGHT_PROGRAM.name)
        write_cases(path.parent)
        grade = partial(subprocess.run, [DROPWELL, "grade", path], capture_output=True)
        loop = partial(shell_loop, path.parent, [path])
        for kind, source, most in (("right", RIGHT_PROGRAM, 2), ("wrong", WRONG_PROGRAM, 4.5)):
            path.write_bytes(source.code)
            assert grade().returncode == (kind == "wrong")
            times = best_times(grade, loop, 7)
            yield ratio(
                f"`dropwell grade` on a {kind} program, against the loop", *times, most, "s"
            )
            times = best_times(partial(send_program, port, source), grade, 5)
            yield ratio("The program's page on it, against `dropwell grade`", *times, 1.3, "s")

        path.write_bytes(ENDLESS_PROGRAM.code)
        seconds = best_times(grade, lambda: None, 3)[0]
        measure = "`dropwell grade` on an endless loop, against one timeout"
        yield ratio(measure, seconds, TIMEOUT_SECONDS, 3, "s")


def write_cases(folder: Path) -> None:
    command = [DROPWELL, "cases", "--game", "pentominoes", "--out", "cases"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def shell_loop(folder: Path, sources: list[Path]) -> None:
    subprocess.run(["sh", "-c", _SHELL_LOOP, "sh", *sources], cwd=folder, capture_output=True)
