"""A program's run on one input, with its wells beside the right ones."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dropwell.programs.program import Program, runs_of
from game.assessment.explaining.comparison import compare_drops
from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat
from game.checking.pairs import Comparison, Pair
from game.engine.rules import Move
from game.formats.movefile import as_written
from game.observing.observer import Observer, Outcome, OutOfTimeError
from game.observing.workarounds import Feed
from game.replay.playback import answer_to, last_well

_SECONDS_TO_SEE_OUTPUT = 0.2


class InputRun(NamedTuple):
    """How a program did on one input."""

    moves: Sequence[Move]
    answer: str
    outcome: Outcome
    wells: Comparison

    @property
    def is_exact(self) -> bool:
        return not self.outcome.failure(self.answer)


def try_input(program: Program, moves: Sequence[Move], wells: Comparison | None = None) -> InputRun:
    """Run a program on these moves. `wells` are its wells on them, if those are known already."""
    program.runs.allow_stops(1)
    outcome = program.runs(Feed(as_written(moves)))
    wells = wells or _compared(program, moves)
    if outcome.symptom:
        outcome = outcome._replace(output=_as_in_a_terminal(program, moves) or outcome.output)
    return InputRun(moves, answer_to(program.game, moves), outcome, wells)


def _compared(program: Program, moves: Sequence[Move]) -> Comparison:
    """Compare the wells drop by drop if the last is wrong, and otherwise only after the last."""
    game, runs = program.game, program.runs
    lines = Observer(game, runs, OutputFormat.of(game)).lines(moves)
    observer = Observer(game, runs, best_format(game, [(moves, lines)]))
    seen, right = observer.see(moves), last_well(game, moves)
    is_wrong = moves and seen.well is not None and not observer.is_right(moves)
    if is_wrong and (comparison := compare_drops(observer, moves)):
        return comparison
    return Comparison(moves, [Pair(len(moves), right, seen.well, seen.outcome.cause)])


def _as_in_a_terminal(program: Program, moves: Sequence[Move]) -> bytes:
    """Return what a run that does not end properly would have shown before it stopped."""
    extra = {"dropwell-lines.c": Path(__file__).with_name("whole_lines.c").read_bytes()}
    source = program.source._replace(companions={**program.source.companions, **extra})
    with suppress(OutOfTimeError):
        if path := program.compile(program.built.quiet_flags, source)[0]:
            settings = program.settings._replace(seconds=_SECONDS_TO_SEE_OUTPUT)
            return runs_of(settings, program.execute, [path])(Feed(as_written(moves))).output
    return b""
