"""Telling what a recorded run was doing at a step, from what it did and never from its names."""

import re
from itertools import pairwise

from dropwell.source.tracing.copy import Use
from dropwell.source.tracing.memory import Start, Stop
from dropwell.source.tracing.tracer import Trace
from dropwell.source.tracing.wrong_step import waits_for_the_clock
from game.assessment.stage import Stage
from game.engine.well import to_places

_READS = re.compile(r"(f?scanf|sscanf|fgets|fopen|f?getc|feof)\s*\(")
_PAUSES = re.compile(r"(u?sleep|nanosleep|Sleep)\s*\(")
_PRINTS = re.compile(r"(f?printf|f?puts|f?putc|putchar)\s*\(")


def stage_at(trace: Trace, number: int) -> Stage | None:
    """Return the stage that a program is at in a step, or None if the run does not tell."""
    steps, well, game = trace.recording.steps, trace.recording.well, trace.game
    step = steps[number]
    drop = next((n for n, each in enumerate(trace.rounds) if number in each), None)
    start = 0 if drop is None else trace.rounds[drop].start
    inner = [loop for loop in step.loops if loop.start >= start]
    span = steps[inner[-1].start : inner[-1].end + 1] if inner else [step]
    if any(map(_READS.match, step.site.calls)):
        return Stage.READING
    if span[-1].printed > span[0].printed or any(map(_PRINTS.match, step.site.calls)):
        return Stage.PRINTING
    if drop is None:
        return Stage.PRINTING if trace.rounds and number >= trace.rounds[-1].stop else None
    if well and drop < len(trace.drops):
        # The loops that put the piece in may go on after its last square.
        before_its_loops = inner[-2:][0].start if inner else number
        pictures = {each.picture for each in steps[start:before_its_loops]}
        if any(well.filled(picture) >= set(trace.drops[drop].places) for picture in pictures):
            return Stage.CLEARING if game.clears_rows else Stage.PRINTING
    if any(each.reads or each.writes for each in (*steps[start:number], *span)):
        return Stage.FALLING
    values = [trace.recording.values[n] for n in {n for each in span for n in each.values}]
    grids = [name for name, value, *_ in values if not isinstance(value, str)]
    is_turning = game.notation.counts_turns and len(grids) > len(set(grids)) and len(inner) == 1
    return Stage.ROTATION if is_turning and trace.endless_loop else None


def writing_test(trace: Trace) -> int | None:
    """Return the line of an `if` or a loop whose own condition fills a square."""
    steps = trace.recording.steps
    for before, step in pairwise(steps):
        is_own = step.test is not None and step.start is not Start.LEAVE and step.site.loop is None
        if is_own and step.writes and step.picture != before.picture:
            return step.line
    return None


def pause(trace: Trace) -> int | None:
    """Return the line on which a run waits, unless it has a loop that never ends."""
    steps, loop = trace.recording.steps, trace.endless_loop
    if loop:
        return loop.site.line if waits_for_the_clock(loop) else None
    if trace.recording.stop is Stop.PAUSE:
        return steps[-1].line
    return next((step.line for step in steps if any(map(_PAUSES.match, step.site.calls))), None)


def rise_of(trace: Trace) -> int:
    """Return how many rows too high the last piece is, if it is whole but partly outside."""
    steps, well = trace.recording.steps, trace.recording.well
    if not (well and trace.drops) or len(trace.rounds) != len(trace.drops):
        return 0
    last, piece = trace.rounds[-1], set(trace.drops[-1].places)
    new = set(well.filled(steps[last[-1]].picture) - well.filled(steps[last.start - 1].picture))
    for step in steps[last.start : last.stop]:
        if (stray := step.stray) and stray.is_in_well and stray.use is Use.WRITE:
            new.add(well.place_of(*stray.indexes))
    rise = min(y for _, y in new) - min(y for _, y in piece) if new else 0
    is_whole = new == {(x, y + rise) for x, y in piece}
    return rise if is_whole and not all(map(well.is_inside, new)) else 0


def is_array_right(trace: Trace) -> bool:
    """Return whether a run that prints something wrong ends with the right well in its array."""
    well, steps = trace.recording.well, trace.recording.steps
    is_clean = trace.recording.stop is Stop.END and not any(step.stray for step in steps)
    if not (well and is_clean and trace.drops and trace.wrong) or trace.wrong_square:
        return False
    return well.filled(steps[-1].picture) == set(to_places(trace.game.grid, trace.drops[-1].well))
