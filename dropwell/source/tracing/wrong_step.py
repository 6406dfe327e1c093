"""Where a recorded run first goes wrong: in its well, at a crash, in a loop or in its output."""

import re
from collections.abc import Sequence

from dropwell.source.tracing.copy import Use
from dropwell.source.tracing.drops import comes_round_again, same_at_each_test, unchanging
from dropwell.source.tracing.memory import MOST_DEPTH, Stop, Stray
from dropwell.source.tracing.recorder import bytes_in_common
from dropwell.source.tracing.steps import Loop, Recording, deciding_test, guarding_test
from dropwell.source.tracing.values import UNSET
from dropwell.source.tracing.wrong_square import WellHistory, WrongStep
from game.engine.rules import Drop, Game
from game.wording import listed, printable

_LARGEST_REAL_INDEX = 1_000_000  # The filling of a variable with no value is far beyond it.
_WAITS_FOR_THE_CLOCK = {"clock", "time", "difftime"}
_CRASHES = {
    Stop.CRASH: "The program crashes on line {}.",
    Stop.DIVISION: "Line {} divides by zero.",
    Stop.RECURSION: f"Line {{}} makes a call inside {MOST_DEPTH} others that have not returned. "
    "Later, the program crashes.",
    Stop.PAUSE: "The program pauses on line {}, until its time is up.",
}
_CHARACTERS = {b"\n": "a newline", b" ": "a space", b"\t": "a tab", b"": "nothing more"}


def wrong_in_well(
    game: Game, recording: Recording, rounds: Sequence[range], drops: Sequence[Drop]
) -> WrongStep | None:
    well = recording.well
    if not (well and well.is_certain):
        return None
    is_finished = recording.stop is Stop.END and not recording.stray
    return WellHistory(game, well, recording.steps, drops).first_wrong(rounds, is_finished)


def wrong_ending(
    game: Game, recording: Recording, rounds: Sequence[range], drops: Sequence[Drop]
) -> WrongStep | None:
    """Return the last step if it crashes or has a bad index, and otherwise None."""
    steps, well, stray = recording.steps, recording.well, recording.stray
    last, line = len(steps) - 1, steps[-1].line
    test = guarding_test(steps, last, stray.names if stray else steps[-1].site.names)
    if rounds and test is not None and test < rounds[-1].start:
        test = None  # The test has nothing to do with this move.
    if not stray:
        crash = _CRASHES.get(recording.stop)
        return WrongStep(last, crash.format(line) + _unset_in(recording), test) if crash else None
    is_row = well and stray.is_in_well and stray.level == well.is_transposed
    noun = ("rows" if is_row else "columns") if stray.is_in_well else "indexes"
    is_in_a_drop = rounds and last in rounds[-1] and len(rounds) <= len(drops)
    if well and well.is_certain and is_row and stray.use is Use.WRITE and is_in_a_drop:
        history, place = WellHistory(game, well, steps, drops), well.place_of(*stray.indexes)
        if advice := history.advice_on(place, rounds[-1], drops[len(rounds) - 1]):
            sentence = f"Line {line} {stray_words(stray, noun, 'puts a square in')}.{advice}"
            return WrongStep(last, sentence, deciding_test(steps, last, rounds[-1].start))
    return WrongStep(last, f"Line {line} {stray_words(stray, noun)}.", test)


def stray_words(stray: Stray, noun: str = "indexes", verb: str = "") -> str:
    """Describe a bad index, as the rest of a sentence that starts with the line."""
    if abs(stray.indexes[stray.level]) > _LARGEST_REAL_INDEX:
        return f"uses `{stray.array}` with an index far outside it, which may never have been set"
    element = printable(stray.array + "".join(f"[{index}]" for index in stray.indexes))
    verb = verb or ("writes to" if stray.use is Use.WRITE else "reads")
    return f"{verb} `{element}`, but the {noun} are {stray.lowest} to {stray.highest}"


def _unset_in(recording: Recording) -> str:
    """Return a sentence about a variable of the last step that has no value, if there is one."""
    step = recording.steps[-1]
    for name, value, *_ in (recording.values[number] for number in step.values):
        is_set_here = any(re.search(rf"& ?{re.escape(name)}\b", call) for call in step.site.calls)
        is_passed = any(name in re.findall(r"\w+", call) for call in step.site.calls)
        if value == UNSET and is_passed and not is_set_here:
            return f" `{name}` has not been given a value."
    return ""


def waits_for_the_clock(loop: Loop) -> bool:
    return not _WAITS_FOR_THE_CLOCK.isdisjoint(each.partition("(")[0] for each in loop.site.calls)


def endless(recording: Recording, loop: Loop) -> WrongStep:
    """Describe a loop that does not end, at its second test.

    One whose variables go on changing may only be very long.
    """
    same, line = same_at_each_test(recording, loop), loop.site.line
    if waits_for_the_clock(loop):
        return WrongStep(loop.tests[1], f"The program pauses on line {line}.")
    stuck = [f"`{name}`" for name in unchanging(recording, loop)]
    if stuck or comes_round_again(recording, loop):
        sentence = f"The loop on line {line} does not end."
    else:
        sentence = f"The loop on line {line} is still going round when the recording ends."
    if stuck:
        sentence += f" In its test, {listed(stuck)} never change{'' if len(stuck) > 1 else 's'}."
    if name := next((name for name in loop.site.names if name not in same), None):
        shown = (recording.values[n] for s in loop.tests[:3] for n in recording.steps[s].values)
        values = [v for own, v, *_ in shown if own == name and isinstance(v, str)]
        if len(set(values)) > 1:
            sentence += f" `{name}` goes {', '.join(values)}, …"
    return WrongStep(loop.tests[1], sentence, loop.start)


def wrong_in_output(recording: Recording, output: bytes, answer: bytes) -> WrongStep | None:
    """Return the step that prints the first wrong character."""
    steps, right = recording.steps, bytes_in_common(output, answer)
    line = output.count(b"\n", 0, right) + 1
    wanted, seen = (_character(text[right : right + 4]) for text in (answer, output))
    if output == answer:
        return None
    for number, step in enumerate(steps):
        if step.printed > right:
            what = f"prints {seen} on line {line} of the output, where there should be {wanted}"
            return WrongStep(number, f"Line {step.line} {what}.")
    if recording.stop is not Stop.END:
        return None
    what = f"The program ends here, but line {line} of the output should go on with {wanted}."
    return WrongStep(len(steps) - 1, what)


def _character(start: bytes) -> str:
    """Name the first character of some UTF-8."""
    return _CHARACTERS.get(start[:1]) or f"`{printable(start.decode(errors='replace')[0])}`"
