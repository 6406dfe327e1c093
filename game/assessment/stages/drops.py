"""Finding the first wrong drop of a file, for the checks that use several pieces."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from game.assessment.explaining.drop import classify_drop
from game.assessment.findings import Finding, aborted, found
from game.assessment.inputs.repertoire import long_game
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.examination import Subject
from game.assessment.stages.results import HIDDEN, Result, judged
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, full_rows
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.replay.playback import play_moves

LONG_FILE = 30  # lines; such a file is slow to shrink, and may overrun an array of moves
_FEWEST_LINES_OF_A_LIMIT = 5
_EXACT_LIMITS = 50  # lines; a larger limit may be in bytes, and so differ from file to file by:
_LEEWAY = 1 / 8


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


def first_wrong_of(subject: Subject, files: Iterable[Sequence[Move]]) -> Result:
    """The result of playing these files, whatever the stage at which one goes wrong."""
    in_view = [moves for moves in files if is_in_view(subject, moves)]
    faults = filter(None, (wrong_drop(subject.observer, moves) for moves in in_view))
    if fault := next(faults, None):
        return result_for(subject, fault)
    return judged(None) if in_view else HIDDEN


def result_for(
    subject: Subject, drop: Finding, is_sure: Callable[[Finding], bool] = lambda finding: True
) -> Result:
    """A wrong drop shows the fault that its stage is known to have, or else a new one."""
    key = drop.stage, drop.pattern
    fault = subject.fault_at(drop.stage) or subject.answers.get(key)
    if not fault:
        new = None
        with suppress(OutOfTimeError):
            new = _of_length(subject, drop)
        new = new or _restaged(subject.game, _smallest(subject.observer, drop, is_sure))
        alike = (f for f in subject.faults if f.stage is new.stage)
        # Reading has many parts, and a fault in one says nothing of another.
        known = next(
            (f for f in alike if f.stage is not Stage.READING or f.pattern is new.pattern), None
        )
        fault = subject.answers[key] = known or subject.note(new)
    return judged(fault) if fault else HIDDEN


def is_in_view(subject: Subject, moves: Sequence[Move]) -> bool:
    """Whether the rows that matter are shown. A distorted picture leaves some out."""
    grid, hidden = subject.game.grid, subject.observer.distortion.hidden
    if not hidden:
        return True
    shown = [y for y in range(grid.height) if squares.without(squares.whole_row(grid, y), hidden)]
    # Where pieces stop above the floor, the well also holds fewer rows.
    top = shown[-1] + 1 if subject.fault_at(Stage.FALLING) else grid.height
    return all(
        {*drop.cleared} <= {*shown} and drop.row + drop.move.shape.height <= top
        for drop in play_moves(subject.game, moves)
    )


def _of_length(subject: Subject, finding: Finding) -> Finding | None:
    """A finding on reading, if quite other moves go wrong at about the same line."""
    observer, length = subject.observer, len(finding.moves)
    is_vague = finding.pattern in (Pattern.LANDS_WRONG, Pattern.NEAR_THE_TOP, Pattern.CRASH)
    if length < _FEWEST_LINES_OF_A_LIMIT or (length <= LONG_FILE and not is_vague):
        return None
    leeway = int(length * _LEEWAY)
    allowed = leeway if length > _EXACT_LIMITS else 0
    for seed in (1, 2):
        other = long_game(subject.repertoire, length + leeway, seed)
        wrong = wrong_drop(observer, other) if len(other) >= length else None
        if not wrong or abs(len(wrong.moves) - length) > allowed:
            return None
    if (seen := observer.see(finding.moves)).outcome.symptom:
        return aborted(Stage.READING, f"On a file of {length:,} lines", seen)._replace(
            can_wait=True
        )
    claim = f"Long files go wrong: this one is right for {length - 1:,} lines, and no more."
    return found(Pattern.LONG_FILE, claim, finding.moves)._replace(can_wait=True)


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
    """A finding on clearing, if the fall is wrong only where a row clears. Falling came first."""
    *earlier, last = play_moves(game, finding.moves)
    if finding.stage is not Stage.FALLING or finding.symptom is not Symptom.WRONG:
        return finding
    if any(drop.cleared for drop in earlier):
        claim = f"After a row has cleared, a later drop goes wrong. {finding.claim}"
        return found(Pattern.AFTER_A_CLEAR, claim, finding.moves, finding.quote)
    if last.cleared:
        claim = f"A drop that fills a row goes wrong. {finding.claim}"
        return found(Pattern.ROWS_MOVE_WRONG, claim, finding.moves, finding.quote)
    return finding
