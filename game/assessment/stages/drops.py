"""Finding the first wrong drop of a file, for the probes that use several pieces."""

from collections.abc import Callable, Iterable, Sequence

from game.assessment.classify.drop import classify_drop
from game.assessment.findings import Finding, aborted, found
from game.assessment.hints import Pattern
from game.assessment.order import Stage
from game.assessment.repertoire import long_game
from game.assessment.shrinking import shrink
from game.assessment.stages.context import Context
from game.engine.rules import Game, Move, legal_moves
from game.engine.well import EMPTY_WELL, full_rows
from game.observing.observer import Observer, Symptom
from game.observing.samples import tidied
from game.replay.playback import play_moves

LONG_FILE = 30  # lines; such a file is slow to shrink, and may overrun an array of moves
_FEWEST_LINES_OF_A_LIMIT = 5
_EXACT_LIMITS = 50  # lines; a larger limit may be in bytes, and so differ from file to file by:
_LEEWAY = 1 / 8


def files_to_try(context: Context, others: Iterable[Sequence[Move] | None]) -> list[Sequence[Move]]:
    """The test cases if all moves are usable, since those have been run, or else the others."""
    if context.usable == legal_moves(context.game):
        return [tidied(context.game, case.moves) for case in context.cases if len(case.moves) > 1]
    return sorted(filter(None, others), key=len)


def fills_a_row(game: Game, moves: Sequence[Move]) -> bool:
    return any(drop.cleared or full_rows(game.grid, drop.well) for drop in play_moves(game, moves))


def wrong_drop(observer: Observer, moves: Sequence[Move]) -> Finding | None:
    """A finding whose moves end with a wrong drop, or None if the last well is right."""
    if observer.is_right(moves):
        return None
    game, moves = observer.game, moves[: observer.first_wrong_drop(moves)]
    drops, seen = list(play_moves(game, moves)), observer.see(moves)
    clears = bool(drops[-1].cleared)
    stage = Stage.CLEARING if clears else Stage.FALLING
    when = "When a row is full" if clears else "When a piece lands among others"
    if seen.outcome.symptom:
        return aborted(stage, when, seen)
    lacks_a_well = observer.counts_boards and game.output.every_drop and moves[len(seen.wells) :]
    if seen.well is None or seen.well == drops[-1].well or lacks_a_well:
        claim = f"{when}, your program does not print the wells that it should."
        pattern = Pattern.ROWS_MOVE_WRONG if clears else Pattern.LANDS_WRONG
        return found(pattern, claim, moves, seen.quote)
    before = drops[-2].well if drops[1:] else EMPTY_WELL
    return found(*classify_drop(game, before, moves[-1], seen.well), moves)


def refined(
    context: Context, finding: Finding, is_sure: Callable[[Finding], bool] = lambda finding: True
) -> Finding:
    """The finding with its smallest input, and at the stage that causes it."""
    return _of_length(context, finding) or _restaged(
        context.game, _smallest(context.observer, finding, is_sure)
    )


def _of_length(context: Context, finding: Finding) -> Finding | None:
    """A finding on reading, if quite other moves go wrong at about the same line."""
    observer, length = context.observer, len(finding.moves)
    is_vague = finding.pattern in (Pattern.LANDS_WRONG, Pattern.NEAR_THE_TOP, Pattern.CRASH)
    if length < _FEWEST_LINES_OF_A_LIMIT or (length <= LONG_FILE and not is_vague):
        return None
    leeway = int(length * _LEEWAY)
    for seed in (1, 2):
        other = long_game(context.repertoire, length + leeway, seed)
        wrong = wrong_drop(observer, other) if len(other) >= length else None
        if not wrong or abs(len(wrong.moves) - length) > leeway * (length > _EXACT_LIMITS):
            return None
    if (seen := observer.see(finding.moves)).outcome.symptom:
        return aborted(Stage.READING, f"On a file of {length:,} lines", seen)
    claim = f"Long files go wrong: this one is right for {length - 1:,} lines, and no more."
    return found(Pattern.LONG_FILE, claim, finding.moves)


def _smallest(observer: Observer, finding: Finding, is_sure: Callable[[Finding], bool]) -> Finding:
    best = finding
    needs_a_row = finding.stage is Stage.CLEARING and finding.pattern is not Pattern.CLEARS_TOO_MUCH

    def shows_the_same(moves: list[Move]) -> bool:
        nonlocal best
        # Most shorter files cannot show it, and need no run to tell.
        could = fills_a_row(observer.game, moves) if needs_a_row else moves[-1] is finding.moves[-1]
        wrong = wrong_drop(observer, moves) if could else None
        if not (wrong and wrong.pattern is finding.pattern and is_sure(wrong)):
            return False
        best = min(best, wrong, key=lambda each: len(each.moves))
        return True

    shrink(observer.game, finding.moves, shows_the_same)
    return best


def _restaged(game: Game, finding: Finding) -> Finding:
    """A finding on clearing, if the fall is wrong only once a row has cleared."""
    is_after_a_clear = any(drop.cleared for drop in play_moves(game, finding.moves[:-1]))
    is_wrong_fall = finding.stage is Stage.FALLING and finding.symptom is Symptom.WRONG
    if not (is_after_a_clear and is_wrong_fall) or finding.pattern is Pattern.NEAR_THE_TOP:
        return finding
    claim = f"After a row has cleared, a later drop goes wrong. {finding.claim}"
    return found(Pattern.AFTER_A_CLEAR, claim, finding.moves, finding.quote)
