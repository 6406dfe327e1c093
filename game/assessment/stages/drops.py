"""Finding and describing the first wrong drop of a file, for the checks that use several pieces."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from game.assessment.explaining.drop import classify_drop
from game.assessment.faults import Fault, aborted, found
from game.assessment.inputs.repertoire import long_game
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import HIDDEN, Result, result_of
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, full_rows
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.replay.playback import play_moves

LONG_FILE = 30  # A file of more lines is slow to shrink, and may overrun an array of moves.
_FEWEST_LINES_OF_A_LIMIT = 5
# A limit of more lines may be one of bytes, and so differ a little from file to file.
_EXACT_LIMITS = 50
_LEEWAY = 1 / 8


def fills_a_row(game: Game, moves: Sequence[Move]) -> bool:
    return any(drop.cleared or full_rows(game.grid, drop.well) for drop in play_moves(game, moves))


def wrong_drop(observer: Observer, moves: Sequence[Move]) -> Fault | None:
    """Return a fault whose moves end with a wrong drop, or None if the last well is right."""
    if observer.is_right(moves):
        return None
    game, moves = observer.game, moves[: observer.first_wrong_drop(moves)]
    drops, seen = list(play_moves(game, moves)), observer.see(moves)
    clears = bool(drops[-1].cleared)
    stage = Stage.CLEARING if clears else Stage.FALLING
    when = "When a row is full" if clears else "When a piece lands among others"
    if seen.outcome.symptom:
        return aborted(stage, when, seen)
    lacks_a_well = (
        observer.counts_boards and game.output.every_drop and len(seen.wells) < len(moves)
    )
    if seen.well is None or seen.well == drops[-1].well or lacks_a_well:
        claim = f"{when}, your program does not print the wells that it should."
        pattern = Pattern.ROWS_MOVE_WRONG if clears else Pattern.LANDS_WRONG
        return found(pattern, claim, moves, seen.quote)
    before = drops[-2].well if len(drops) > 1 else EMPTY_WELL
    return found(*classify_drop(game, before, moves[-1], seen.well), moves)


def first_wrong_of(exam: Examination, files: Iterable[Sequence[Move]]) -> Result:
    """Return the result of playing these files, whatever the stage at which one goes wrong."""
    in_view = [moves for moves in files if is_in_view(exam, moves)]
    faults = filter(None, (wrong_drop(exam.observer, moves) for moves in in_view))
    if fault := next(faults, None):
        return result_for(exam, fault)
    return result_of(None) if in_view else HIDDEN


def result_for(
    exam: Examination, drop: Fault, is_sure: Callable[[Fault], bool] = lambda fault: True
) -> Result:
    """Return a wrong drop's result, with its stage's known fault or else a new one."""
    if known := exam.fault_at(drop.stage) or _known_fault_on_the_way(exam, drop.moves):
        return result_of(known)
    new = None
    with suppress(OutOfTimeError):
        new = _of_length(exam, drop)
    new = new or _restaged(exam.game, _smallest(exam.observer, drop, is_sure))
    # Reading has many parts, and a fault in one says nothing of another.
    known = None if new.stage is Stage.READING else exam.fault_at(new.stage)
    fault = known or exam.confirmed(new)
    return result_of(fault) if fault else HIDDEN


def _known_fault_on_the_way(exam: Examination, moves: Sequence[Move]) -> Fault | None:
    """Return a known fault that these moves must meet: one in clearing, or a limit on length."""
    if (clearing := exam.fault_at(Stage.CLEARING)) and fills_a_row(exam.game, moves):
        return clearing
    for fault in exam.faults:
        is_of_length = fault.stage is Stage.READING and len(fault.moves) >= _FEWEST_LINES_OF_A_LIMIT
        if is_of_length and len(moves) >= len(fault.moves) * (1 - _LEEWAY):
            return fault
    return None


def is_in_view(exam: Examination, moves: Sequence[Move]) -> bool:
    """Return whether the rows that matter are shown. A distorted picture leaves some out."""
    grid, hidden = exam.game.grid, exam.observer.distortion.hidden
    if not hidden:
        return True
    shown = [y for y in range(grid.height) if squares.without(squares.whole_row(grid, y), hidden)]
    # Where pieces stop above the floor, the well also holds fewer rows.
    top = shown[-1] + 1 if exam.fault_at(Stage.FALLING) else grid.height
    return all(
        set(drop.cleared) <= set(shown) and drop.row + drop.move.shape.height <= top
        for drop in play_moves(exam.game, moves)
    )


def _of_length(exam: Examination, fault: Fault) -> Fault | None:
    """Detect a limit on the file's length: unrelated games go wrong at about the same line."""
    observer, length = exam.observer, len(fault.moves)
    is_vague = fault.pattern in (Pattern.LANDS_WRONG, Pattern.NEAR_THE_TOP, Pattern.CRASH)
    if length < _FEWEST_LINES_OF_A_LIMIT or (length <= LONG_FILE and not is_vague):
        return None
    leeway = int(length * _LEEWAY)
    allowed = leeway if length > _EXACT_LIMITS else 0
    for seed in (1, 2):
        other = long_game(exam.repertoire, length + leeway, seed)
        wrong = wrong_drop(observer, other) if len(other) >= length else None
        if not wrong or abs(len(wrong.moves) - length) > allowed:
            return None
    if (seen := observer.see(fault.moves)).outcome.symptom:
        return replace(
            aborted(Stage.READING, f"On a file of {length:,} lines", seen), can_wait=True
        )
    claim = f"Long files go wrong: this one is right for {length - 1:,} lines, and no more."
    return replace(found(Pattern.LONG_FILE, claim, fault.moves), can_wait=True)


def _smallest(observer: Observer, fault: Fault, is_sure: Callable[[Fault], bool]) -> Fault:
    """Return the same kind of fault on as few of its moves as still show it."""
    best = fault
    needs_a_row = fault.stage is Stage.CLEARING and fault.pattern is not Pattern.CLEARS_TOO_MUCH

    def shows_the_same(moves: list[Move]) -> bool:
        nonlocal best
        # Most shorter files cannot show it, and need no run to tell.
        could = fills_a_row(observer.game, moves) if needs_a_row else moves[-1] is fault.moves[-1]
        wrong = wrong_drop(observer, moves) if could else None
        if not (wrong and wrong.pattern is fault.pattern and is_sure(wrong)):
            return False
        best = min(best, wrong, key=lambda each: len(each.moves))
        return True

    shrink(observer.game, fault.moves, shows_the_same)
    return best


def _restaged(game: Game, fault: Fault) -> Fault:
    """Move a fault from falling to clearing, if the fall is wrong only where a row clears."""
    *earlier, last = play_moves(game, fault.moves)
    if fault.stage is not Stage.FALLING or fault.symptom is not Symptom.WRONG:
        return fault
    if any(drop.cleared for drop in earlier):
        claim = f"After a row has cleared, a later drop goes wrong. {fault.claim}"
        return found(Pattern.AFTER_A_CLEAR, claim, fault.moves, fault.quote)
    if last.cleared:
        claim = f"A drop that fills a row goes wrong. {fault.claim}"
        return found(Pattern.ROWS_MOVE_WRONG, claim, fault.moves, fault.quote)
    return fault
