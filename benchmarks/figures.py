"""What a benchmark reports, and timing that the benchmarks share."""

import time
from collections.abc import Callable
from typing import NamedTuple

TIMES = "\N{MULTIPLICATION SIGN}"


class Figure(NamedTuple):
    measure: str
    result: str
    target: str = ""
    is_met: bool | None = None


def ratio(
    measure: str, ours: float, baseline: float, most: float | None, unit: str = "ms"
) -> Figure:
    result = f"{ours / baseline:.2f}{TIMES} ({ours:.3g} against {baseline:.3g} {unit})"
    if most is None:
        return Figure(measure, result)
    return Figure(measure, result, f"at most {most:g}{TIMES}", ours / baseline <= most)


def milliseconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1_000
