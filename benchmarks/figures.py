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


def within_a_frame(measure: str, milliseconds: float) -> Figure:
    return Figure(measure, f"{milliseconds:.1f} ms", "one 60 Hz frame", milliseconds <= 1_000 / 60)


def milliseconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1_000


def best_times(
    first: Callable[[], object], second: Callable[[], object], rounds: int
) -> tuple[float, float]:
    """Return the best seconds of two jobs, which take turns.

    The best is taken since other work on the machine only ever adds time.
    """
    pairs = [(milliseconds(first), milliseconds(second)) for _ in range(rounds)]
    return min(pair[0] for pair in pairs) / 1_000, min(pair[1] for pair in pairs) / 1_000
