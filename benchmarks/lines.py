"""On slips in the further programs: the stage, the wrong step and the line."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.figures import Figure, milliseconds, ratio
from benchmarks.grading import RIGHT_PROGRAM, shell_loop, write_cases
from benchmarks.slips import FURTHER_SLIPS, Slip
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.source.grading import grade_program
from dropwell.source.tracing.tracer import trace
from game.assessment.findings import Fix
from game.errors import InputError

_OF_THE_WELL = ("shape", "rotation", "position", "falling", "clearing")


class Trial(NamedTuple):
    slip: Slip
    stages: list[str]  # of its findings, before the search
    has_wrong_step: bool
    fix_lines: Sequence[int]
    seconds: float

    @property
    def is_at_the_slip(self) -> bool:
        return any(abs(line - own) <= 1 for line in self.fix_lines for own in self.slip.lines)


def try_out(slip: Slip) -> Trial:
    _, source, game = slip.mutant()
    settings = Settings(game._replace(build=game.build._replace(gcc_flags=("-w",))), seconds=1)
    findings, wrong = grade_program(settings, source, find_compiler()).findings, None
    with suppress(InputError):
        wrong = trace(settings, source, find_compiler(), findings[0].moves).wrong
    start = time.perf_counter()
    grade = grade_program(settings._replace(finds_lines=True), source, find_compiler())
    lines, seconds = (grade.fix_of(grade.findings[0]) or Fix()).lines, time.perf_counter() - start
    return Trial(slip, [each.stage for each in findings], bool(wrong), lines, seconds)


def measure() -> Iterator[Figure]:
    trials = list(map(try_out, FURTHER_SLIPS))
    of_the_well = [each for each in trials if each.slip.stage.split()[0] in _OF_THE_WELL]

    def share(measure: str, hits: Sequence[bool], least: float = 0, most: float = 1) -> Figure:
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}"
        is_met = least <= sum(hits) / len(hits) <= most
        return Figure(measure, f"{sum(hits)} of {len(hits)}", target, is_met)

    fair = [each.stages[0] in each.slip.stage for each in trials]
    yield share("Further slips whose first finding is at a fair stage", fair, 66 / 68)
    yield share("Those with a single finding", [len(each.stages) == 1 for each in trials], 66 / 68)
    yield share("Those in the well with a wrong step", [t.has_wrong_step for t in of_the_well], 0.9)
    yield share("Those given their line, or its neighbour", [t.is_at_the_slip for t in trials], 0.6)
    others = [bool(each.fix_lines) and not each.is_at_the_slip for each in trials]
    yield share("Those given only other lines", others, most=0.1)
    seconds = median(each.seconds for each in trials)
    measure = "Grading one and finding its line, median, against the loop"
    yield ratio(measure, seconds, _loop_seconds(), 25, "s")


def _loop_seconds() -> float:
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, RIGHT_PROGRAM.name)
        path.write_bytes(RIGHT_PROGRAM.code)
        write_cases(path.parent)
        return min(milliseconds(shell_loop, path.parent, [path]) for _ in range(7)) / 1_000
