"""Where a recorded run first goes wrong: in its well, at a crash, in a loop or in its output."""

from collections.abc import Sequence

from dropwell.source.tracing.copy import Use
from dropwell.source.tracing.drops import same_at_each_test
from dropwell.source.tracing.memory import Stop, Stray
from dropwell.source.tracing.steps import Loop, Recording, deciding_test
from dropwell.source.tracing.wrong_square import WellHistory, WrongStep
from game.engine.rules import Drop, Game
from game.wording import listed, printable

_LARGEST_REAL_INDEX = 1_000_000  # the filling of a variable with no value is far beyond it
_NAMES_TOLD = 4
_CRASHES = {
    Stop.CRASH: "The program crashes on line {}.",
    Stop.DIVISION: "Line {} divides by zero.",
    Stop.DEPTH: "Line {} makes a call inside 100 others that have not returned.",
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
    """A crash or a bad index, either of which is the last step."""
    steps, well, stray = recording.steps, recording.well, recording.stray
    last, line = len(steps) - 1, steps[-1].line
    call = next(n for n in range(last, -1, -1) if not n or steps[n - 1].calls != steps[-1].calls)
    test = deciding_test(steps, last, max(call, rounds[-1].start if rounds else 0))
    if rounds and test is not None and test < rounds[-1].start:
        test = None  # it has nothing to do with this move
    if not stray:
        crash = _CRASHES.get(recording.stop)
        return WrongStep(last, crash.format(line), test) if crash else None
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
    """The rest of a sentence that starts with the line."""
    if abs(stray.indexes[stray.level]) > _LARGEST_REAL_INDEX:
        return f"uses `{stray.array}` with an index far outside it, which may never have been set"
    element = printable(stray.array + "".join(f"[{index}]" for index in stray.indexes))
    verb = verb or ("writes to" if stray.use is Use.WRITE else "reads")
    return f"{verb} `{element}`, but the {noun} are {stray.lowest} to {stray.highest}"


def endless(recording: Recording, loop: Loop) -> WrongStep:
    """At the loop's second test."""
    same = same_at_each_test(recording, loop)
    stuck = [f"`{name}`" for name in same if name in loop.site.names][:_NAMES_TOLD]
    sentence = f"The loop on line {loop.site.line} does not end."
    if stuck:
        sentence += f" In its test, {listed(stuck)} never change{'' if stuck[1:] else 's'}."
    for name in [name for name in loop.site.names if name not in same][:1]:
        shown = (recording.values[n] for s in loop.tests[:3] for n in recording.steps[s].values)
        values = [v for own, v, _ in shown if own == name and isinstance(v, str)]
        if len(set(values)) > 1:
            sentence += f" `{name}` goes {', '.join(values)}, …"
    return WrongStep(loop.tests[1], sentence, loop.start)


def wrong_in_output(recording: Recording, output: bytes, answer: bytes) -> WrongStep | None:
    """The step that prints the first wrong character."""
    steps, pairs = recording.steps, enumerate(zip(output, answer, strict=False))
    right = next((n for n, (one, other) in pairs if one != other), min(len(output), len(answer)))
    line = output.count(b"\n", 0, right) + 1
    wanted, seen = (_character(text[right : right + 1]) for text in (answer, output))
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


def _character(byte: bytes) -> str:
    return _CHARACTERS.get(byte) or f"`{printable(byte.decode('latin-1'))}`"
