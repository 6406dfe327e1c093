"""What a recorded run was doing at a step. No name in the source has a part in this."""

import re
from itertools import pairwise
from typing import NamedTuple

from dropwell.source.tracing.copy import Use
from dropwell.source.tracing.memory import Start
from dropwell.source.tracing.tracer import Trace
from dropwell.source.tracing.wrong_square import WrongClear
from game.assessment.order import Stage

_READS = re.compile(r"\b(f?scanf|sscanf|fgets|fopen|f?getc|feof)\s*\(")
_PRINTS = re.compile(r"\b(f?printf|f?puts|f?putc|putchar)\s*\(")


class Landing(NamedTuple):
    """What became of the last piece."""

    rise: int = 0  # rows above its place, if it has its right shape and column
    is_cleared_too_soon: bool = False
    is_cleared_wrongly: bool = False


def stage_at(trace: Trace, number: int) -> Stage | None:
    """None where the run does not tell, as while a piece is picked."""
    steps, well, game = trace.recording.steps, trace.recording.well, trace.game
    step = steps[number]
    drop = next((n for n, each in enumerate(trace.rounds) if number in each), None)
    start = 0 if drop is None else trace.rounds[drop].start
    inner = [loop for loop in step.loops if loop.start >= start]
    span = steps[inner[-1].start : inner[-1].end + 1] if inner else [step]
    if _READS.search(trace.source.lines[step.line - 1]):
        return Stage.READING
    if span[-1].printed > span[0].printed or _PRINTS.search(trace.source.lines[step.line - 1]):
        return Stage.PRINTING
    if drop is None:
        return Stage.PRINTING if trace.rounds and number >= trace.rounds[-1].stop else None
    if well and drop < len(trace.drops):
        pictures = {each.picture for each in steps[start:number]}
        if any(well.filled(picture) >= {*trace.drops[drop].places} for picture in pictures):
            return Stage.CLEARING if game.clears_rows else Stage.PRINTING
    if any(each.reads or each.writes for each in (*steps[start:number], *span)):
        return Stage.FALLING
    values = [trace.recording.values[n] for n in {n for each in span for n in each.values}]
    grids = [name for name, value, _ in values if not isinstance(value, str)]
    is_turning = game.notation.counts_turns and len(grids) > len({*grids}) and len(inner) == 1
    return Stage.ROTATION if is_turning and trace.endless_loop else None


def writing_test(trace: Trace) -> int | None:
    """The line of an `if` or a loop whose own condition fills a square."""
    steps = trace.recording.steps
    for before, step in pairwise(steps):
        is_own = step.test is not None and step.start is not Start.LEAVE and not step.heads_a_loop
        if is_own and step.writes and step.picture != before.picture:
            return step.line
    return None


def landing_in(trace: Trace) -> Landing | None:
    steps, well = trace.recording.steps, trace.recording.well
    kind = trace.wrong_square and trace.wrong_square.kind
    if not well or len(trace.rounds) != len(trace.drops):
        return None
    if kind in (WrongClear.EARLY_CLEAR, WrongClear.FALSE_CLEAR) and trace.game.clears_rows:
        return Landing(0, kind is WrongClear.EARLY_CLEAR, kind is WrongClear.FALSE_CLEAR)
    last, piece = trace.rounds[-1], {*trace.drops[-1].places}
    new = {*well.filled(steps[last[-1]].picture) - well.filled(steps[last.start - 1].picture)}
    for step in steps[last.start : last.stop]:
        if (stray := step.stray) and stray.is_in_well and stray.use is Use.WRITE:
            new.add(well.place_of(*stray.indexes))
    rise = min(y for _, y in new) - min(y for _, y in piece) if new else 0
    is_whole = new == {(x, y + rise) for x, y in piece}
    return Landing(rise) if is_whole and not all(map(well.is_inside, new)) else None
