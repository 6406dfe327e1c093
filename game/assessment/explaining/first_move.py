"""The faults that keep a single move from getting out of the file and into the printed well."""

from collections.abc import Sequence
from dataclasses import replace

from game.assessment.explaining.picture import PRINTED_TOO_SOON, distortion_fault
from game.assessment.faults import Fault, aborted, found, idle
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.engine import squares
from game.engine.rules import Move
from game.observing.calibration import Obstacle, obstacle
from game.observing.observer import Observation, Observer
from game.observing.samples import sample_of, unturned_moves
from game.observing.workarounds import Misreading

_NO_WELL_YET = "Your program does not print a well yet."
# Skipped lines are left to `reading`, which can tell which ones.
_PATTERNS = {
    Misreading.FILE: Pattern.WRONG_FILE,
    Misreading.SPELLING: Pattern.SPELLING,
    Misreading.EXTRA_LINE: Pattern.LINES,
}


def first_move_faults(observer: Observer) -> list[Fault]:
    """Return the faults that one move shows. One that keeps any move from being seen comes last."""
    grid, sample = observer.game.grid, sample_of(observer.game)
    unturned_first = [sample[0], *unturned_moves(observer.game)[:1], *sample]
    moves = [next((move for move in unturned_first if not observer.passes([move])), sample[0])]
    faults = []
    misreading, claim, _, quote = observer.workaround
    if misreading in _PATTERNS:
        faults.append(found(_PATTERNS[misreading], claim, moves, quote))
    if observer.distortion.claim:  # A wrong size has no claim, since that is a fault of format.
        faults.append(distortion_fault(observer.distortion, moves))

    match obstacle(observer):
        case Obstacle.NOTHING_LANDS:
            faults.append(_why_nothing_lands(observer, sample))
        case Obstacle.LANDS_TWICE:
            claim = "A file with one line puts two pieces into the well."
            faults.append(found(Pattern.LINES, claim, moves))
        case Obstacle.SAME_WELL:
            filled = squares.count(observer.see(moves).well or 0)
            if filled > grid.width * (grid.height - 1):
                faults = [found(Pattern.DIRTY_WELL, "Your well is full after one move.", moves)]
            else:
                claim = "So far, your program prints the same well whatever the move is."
                faults = [idle(Pattern.NOTHING_PLAYED, claim, moves)]
    return [replace(each, spoils_most_files=each.pattern is not Pattern.FLOOR) for each in faults]


def aborted_on_any_move(observer: Observer, seen: Observation) -> Fault:
    """Make the fault for a program that crashes or hangs on every move, at its likeliest stage."""
    if not observer.see([]).outcome.symptom:
        return aborted(Stage.FALLING, "With any one piece to drop", seen)
    has_begun_a_well = observer.game.output.wall and seen.outcome.output.startswith(b"|")
    stage = Stage.PRINTING if has_begun_a_well else Stage.READING
    return aborted(stage, "On any file, even an empty one", seen)


def _why_nothing_lands(observer: Observer, sample: Sequence[Move]) -> Fault:
    """Make the fault for a program in whose output no piece ever shows."""
    game, moves = observer.game, sample[:1]
    seen, on_empty_file = observer.see(moves), observer.see([])
    outcome = seen.outcome
    if outcome.read_standard_input and not outcome.read_file:
        claim = "You read standard input (the keyboard), not the file."
        fault = found(Pattern.WRONG_FILE, claim, moves)
        return replace(fault, symptom=outcome.symptom or fault.symptom)
    if outcome.symptom:
        return aborted_on_any_move(observer, seen)
    is_silent = not any(e.output or e.errors or e.status for e in (outcome, on_empty_file.outcome))
    # Where each move has a well, a file that is read may have given no move.
    if is_silent and not (game.output.every_drop and outcome.read_file):
        return idle(Pattern.NO_WELL, _NO_WELL_YET, moves)
    if outcome.read_file is False and seen.wells:
        return idle(Pattern.WRONG_FILE, "Your program does not read the moves yet.", moves)
    if outcome.read_file is False and (outcome.status or outcome.errors):
        return found(Pattern.WRONG_FILE, "Your program never reads the file.", moves, seen.quote)
    if seen.wells:
        if game.output.every_drop and any(observer.see(sample[:2]).wells):
            return found(Pattern.PRINTS_TOO_SOON, PRINTED_TOO_SOON, moves)
        return idle(Pattern.NOTHING_PLAYED, "No piece shows in your well yet.", moves)
    if on_empty_file.wells or outcome.status or (game.output.every_drop and not outcome.output):
        claim = "Your program ends without printing a well."
        return found(Pattern.NOTHING_PLAYED, claim, moves, seen.quote)
    if outcome.output.count(b"\n") >= game.grid.height // 2:
        claim = "What your program prints does not have the form of a well."
        return found(Pattern.NO_WELL, claim, moves, seen.quote)
    return idle(Pattern.NO_WELL, _NO_WELL_YET, moves, seen.quote)
