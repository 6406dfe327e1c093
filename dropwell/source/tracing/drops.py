"""Which steps of a run belong to which drop, and which loop does not end."""

from collections.abc import Sequence
from itertools import pairwise

from dropwell.source.tracing.steps import Loop, Recording, Step

_FEWEST_ENDLESS_ROUNDS = 20


def drops_in(recording: Recording, moves: int) -> list[range]:
    """Return the steps of each round of the loop that plays the moves, if there is such a loop."""
    steps, fill = recording.steps, _first_fill(recording)
    if fill is not None:
        loop = next(iter(steps[fill].loops), None)
    else:
        # A crash may come first. Then the loop is the longest that has no more rounds than moves.
        outermost = {step.loops[0] for step in steps if step.loops}
        fitting = (each for each in outermost if 0 < len(each.rounds) <= moves + 1)
        loop = max(fitting, key=lambda each: (each.end - each.start, each.start), default=None)
    if not loop:
        return []
    is_played_in_test = not loop.rounds or (fill is not None and fill < loop.rounds[0])
    starts = loop.tests if is_played_in_test else loop.rounds
    starts = [start for start in starts if start < len(steps)]  # An endless run is cut short.
    rounds = [range(*ends) for ends in pairwise([*starts, min(loop.end + 1, len(steps))])]
    # The loop may also go round for blank lines, or for characters.
    if len(rounds) > moves and fill is not None:
        rounds = [each for each in rounds if any(steps[i].reads or steps[i].writes for i in each)]
    return rounds


def _first_fill(recording: Recording) -> int | None:
    """Return the first step that puts a piece's square into an empty well."""
    well, was_empty, first = recording.well, False, None
    for number, step in enumerate(recording.steps):
        if well and step.picture:
            filled = step.filled
            # The walls are being drawn, and the well will be hollowed out.
            if filled == well.width * well.height:
                first = None
            elif was_empty and filled and not first:
                first = number
            was_empty = not filled
    return first


def endless_loop(steps: Sequence[Step]) -> Loop | None:
    """Return the innermost loop that has been going round for most of a run that does not end."""
    for loop in reversed(steps[-1].loops):
        if loop.start < len(steps) / 2 and len(loop.tests) > _FEWEST_ENDLESS_ROUNDS:
            return loop
    return None


def same_at_each_test(recording: Recording, loop: Loop) -> list[str]:
    """Return the variables that the loop's test always finds the same, in its later rounds."""
    values = [recording.steps[step].values for step in _later_tests(recording, loop)]
    same = set(values[0]).intersection(*values)
    return [recording.values[number].name for number in values[0] if number in same]


def unchanging(recording: Recording, loop: Loop) -> list[str]:
    """Return the counters that the loop's test always finds the same."""
    return [name for name in same_at_each_test(recording, loop) if name in loop.site.counters]


def comes_round_again(recording: Recording, loop: Loop) -> bool:
    """Return whether two of a loop's tests find the variables and the well just the same."""
    steps = [recording.steps[step] for step in _later_tests(recording, loop)]
    return len({(step.values, step.picture) for step in steps}) < len(steps)


def _later_tests(recording: Recording, loop: Loop) -> list[int]:
    kept = [step for step in loop.tests if step < len(recording.steps)]
    return kept[len(kept) // 2 : -1]
