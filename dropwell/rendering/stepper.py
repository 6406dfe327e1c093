"""A trace, as the board and the data of the page that steps through it."""

from collections.abc import Hashable
from itertools import zip_longest
from typing import Any

from dropwell.source.tracing.board import EMPTY, OwnWell
from dropwell.source.tracing.drops import unchanging
from dropwell.source.tracing.steps import Step
from dropwell.source.tracing.tracer import Trace
from game.engine.rules import Drop

_CALLS_SHOWN = 5


def stepper_of(trace: Trace, line: int = 0) -> dict[str, Any]:
    """Return the values that the stepper's template needs.

    The page opens at `line`, if that line is run, and otherwise where things go wrong.
    """
    steps, well = trace.recording.steps, trace.recording.well
    first_drop = trace.rounds[0].start if trace.rounds else 0
    start = trace.wrong.step if trace.wrong else first_drop
    if on_line := [number for number, step in enumerate(steps) if step.line == line]:
        start = max((number for number in on_line if number <= start), default=on_line[0])
    picture = steps[start].picture or EMPTY * len(well.square_names if well else "")
    return {
        "trace": trace,
        "picture": picture,
        "stepper_data": {**_data(trace), "start": start},
    }


def _data(trace: Trace) -> dict[str, Any]:
    """Return a recording as compact data for the stepper's script.

    Each step has a column in `steps`. What many steps share is listed once, in `shared`.
    """
    recording = trace.recording
    shared: dict[Hashable, int] = {}
    steps, well = recording.steps, recording.well

    def once(value: Hashable) -> int:
        return shared.setdefault(value, len(shared))

    columns = {
        "line": [step.line for step in steps],
        "level": [step.level for step in steps],
        "start": [once(step.start) for step in steps],
        "test": [-1 if step.test is None else int(step.test) for step in steps],
        "printed": [step.printed for step in steps],
        "calls": [once(step.calls[-_CALLS_SHOWN:]) for step in steps],
        "scan": [once(_scan_in(step)) for step in steps],
        "marks": [once("".join(step.picture[each] for each in step.writes)) for step in steps],
        **{
            name: [once(getattr(step, name)) for step in steps]
            for name in ("values", "reads", "writes")
        },
    }
    drops = [
        {"start": steps.start, "end": steps.stop, **(_drop(well, drop) if drop else {})}
        for steps, drop in zip_longest(trace.rounds, trace.drops[: len(trace.rounds)])
    ]
    return {
        "steps": columns,
        "shared": list(shared),
        "firstPicture": next(((n, s.picture) for n, s in enumerate(steps) if s.picture), (0, "")),
        "values": recording.values,
        "squares": well.square_names if well else [],
        "drops": drops,
        "moves": len(trace.drops),
        # A character must be one byte, since `printed` counts bytes.
        "output": trace.output.decode("latin-1"),
        "wrong": trace.wrong and trace.wrong.step,
        "test": trace.wrong and trace.wrong.test,
        "unchanging": unchanging(recording, trace.endless_loop) if trace.endless_loop else [],
    }


def _scan_in(step: Step) -> tuple[str, int] | None:
    """Return the function with which a step reads values, and what that returned."""
    return None if step.scanned is None else (step.site.scanner, step.scanned)


def _drop(well: OwnWell | None, drop: Drop) -> dict[str, Any]:
    landing = map(well.square, drop.places) if well and well.is_certain else ()
    return {"move": drop.move.text, "landing": [each for each in landing if each is not None]}
