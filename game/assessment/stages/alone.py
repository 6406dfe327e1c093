"""What one move shows, alone in the well."""

from collections.abc import Sequence
from functools import lru_cache

from game.assessment.explaining.first_move import first_move_faults
from game.assessment.explaining.survey import survey_faults
from game.assessment.faults import Fault
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import Judgement, Result
from game.engine.rules import Game, Move, rotation_name
from game.observing.calibration import obstacle
from game.observing.landings import Landed, Landing, landings_across, survey
from game.observing.samples import is_turned

Rotation = tuple[str, int]
"""A piece's letter, and one of its rotations."""


@lru_cache(1)
def opening_faults(exam: Examination) -> list[Fault]:
    """Return the faults between the file and the picture, which every move meets."""
    return exam.all_confirmed(first_move_faults(exam.observer))


@lru_cache(1)
def shows_one_move(exam: Examination) -> bool:
    return not obstacle(exam.observer)


def piece_faults(exam: Examination) -> list[Fault]:
    """Return the faults that single pieces show."""
    return [fault for fault, _ in _faults_with_their_moves(exam)]


@lru_cache(1)
def _faults_with_their_moves(exam: Examination) -> list[tuple[Fault, Sequence[Move]]]:
    """Pair each fault with the moves that it spoils. An earlier step's fault may now spoil more."""
    pairs: list[tuple[Fault, Sequence[Move]]] = []
    for seen in survey_faults(exam.observer, survey(exam.observer, exam.moves)):
        unturned = {move for move in seen.hit if not is_turned(exam.game, move)}
        earlier = [each for each in exam.faults if each.step is not exam.step]
        same = [each for each in earlier if unturned & set(each.hit)]
        same.sort(key=lambda each: each.stage is not seen.stage)
        if fault := same[0] if same else exam.confirmed(seen):
            pairs.append((fault, seen.hit))
    return pairs


def faults_of(exam: Examination, rotations: Sequence[Rotation]) -> list[Fault]:
    """Return the faults that spoil one of these rotations."""
    pairs = _faults_with_their_moves(exam)
    return [fault for fault, moves in pairs if any(move.orientation in rotations for move in moves)]


def fault_in(exam: Examination, stage: Stage, rotations: Sequence[Rotation]) -> Fault | None:
    return next((fault for fault in faults_of(exam, rotations) if fault.stage is stage), None)


def landings_of(exam: Examination, move: Move) -> Sequence[Landing]:
    """Return how this move's rotation lands: in the middle first, and then in other columns."""
    return landings_across(exam.observer, move.piece, move.rotation)


def absence_of(exam: Examination, piece: str) -> Result | None:
    """Return the result of any check that needs this piece, if it never lands."""
    its_moves = [move for move in exam.moves if move.piece == piece]
    landings = (each for across in survey(exam.observer, its_moves) for each in across)
    if all(each.kind is Landed.MISSING for each in landings):
        for fault in faults_of(exam, [move.orientation for move in its_moves]):
            if fault.pattern is Pattern.PIECE_MISSING:
                return Result(Judgement.WRONG, fault)
    return None


def result_alone(exam: Examination, move: Move, fault: Fault | None, is_right: bool) -> Result:
    """Return the result of a check of this move's rotation. `fault` is at the check's own stage."""
    seen = [exam.observer.see([each.move]) for each in landings_of(exam, move)]
    if absent := absence_of(exam, move.piece):
        return absent._replace(seen=seen)
    if fault:
        return Result(Judgement.WRONG, fault, seen)
    if is_right:
        return Result(Judgement.RIGHT, None, seen)
    return Result(Judgement.HIDDEN, next(iter(faults_of(exam, [move.orientation])), None), seen)


def named(game: Game, move: Move) -> str:
    word = "at" if game.notation.counts_turns else "in"
    return f"{move.piece} {word} {rotation_name(game, move.rotation)}"
