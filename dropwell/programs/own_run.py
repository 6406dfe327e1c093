"""One run of a program on its author's own moves, with no assessment."""

from collections.abc import Sequence
from typing import NamedTuple

from dropwell.programs.compiler import Build, Compiler
from dropwell.programs.program import Settings, open_program
from dropwell.programs.sources import Source
from game.assessment.explaining.comparison import compare_drops
from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat
from game.checking.pairs import Comparison, Pair
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL
from game.observing.observer import Observer, Outcome, Runner
from game.replay.playback import answer_to, wells_after


class OwnRun(NamedTuple):
    built: Build
    outcome: Outcome | None = None  # None if it could not be built
    wells: Comparison | None = None
    is_exact: bool = False


def run_on_own_moves(
    settings: Settings, source: Source, compiler: Compiler, moves: Sequence[Move]
) -> OwnRun:
    game = settings.game
    with open_program(settings, source, compiler, sandbox_count=1) as program:
        if not program.built.program:
            return OwnRun(program.built)
        observer = Observer(game, program.runs, OutputFormat.of(game))
        outcome = observer.outcome(moves)
        if is_exact := not outcome.failure(answer_to(game, moves)):
            last = [EMPTY_WELL, *wells_after(game, moves)][-1]
            wells = Comparison(moves, [Pair(len(moves), last, last)])
        else:
            wells = _compared(game, program.runs, moves)
        return OwnRun(program.built, outcome, wells, is_exact)


def _compared(game: Game, run: Runner, moves: Sequence[Move]) -> Comparison:
    """Drop by drop, if there is a well and it is wrong. Otherwise only after the last."""
    lines = Observer(game, run, OutputFormat.of(game)).lines(moves)
    observer = Observer(game, run, best_format(game, [(moves, lines)]))
    seen, right = observer.see(moves), [EMPTY_WELL, *wells_after(game, moves)][-1]
    is_wrong = moves and seen.well is not None and not observer.is_right(moves)
    if is_wrong and (comparison := compare_drops(observer, moves)):
        return comparison
    return Comparison(moves, [Pair(len(moves), right, seen.well, seen.outcome.cause)])
