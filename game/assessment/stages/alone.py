"""What one move shows, alone in the well."""

from collections.abc import Sequence
from functools import lru_cache

from game.assessment.explaining.first_move import first_move_faults
from game.assessment.explaining.survey import survey_faults
from game.assessment.findings import Finding
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.examination import Subject, once
from game.assessment.stages.results import Judgement, Result
from game.engine.rules import Game, Move, legal_moves, rotation_name
from game.observing.calibration import obstacle
from game.observing.landings import Landed, Landing, survey

Rotation = tuple[str, int]
"""A piece's letter, and one of its rotations."""


@once
def opening_faults(subject: Subject) -> list[Finding]:
    """Those between the file and the picture, which every move meets."""
    return subject.note_all(first_move_faults(subject.observer))


@once
def shows_one_move(subject: Subject) -> bool:
    return not obstacle(subject.observer)


@once
def piece_faults(subject: Subject) -> list[Finding]:
    return subject.note_all(survey_faults(subject.observer, survey(subject.observer)))


def landings_of(subject: Subject, move: Move) -> list[Landing]:
    """Those of this move's rotation: in the middle first, and then in other columns."""
    return next(across for across in survey(subject.observer) if across[0].move[:2] == move[:2])


def fault_in(subject: Subject, stage: Stage, rotations: Sequence[Rotation]) -> Finding | None:
    own = (fault for fault in piece_faults(subject) if fault.stage is stage)
    return next((fault for fault in own if any(move[:2] in rotations for move in fault.hit)), None)


def absence_of(subject: Subject, piece: str) -> Result | None:
    """The result of any check that needs this piece, if it never lands."""
    its = (
        each for across in survey(subject.observer) for each in across if each.move.piece == piece
    )
    if all(each.kind is Landed.MISSING for each in its):
        for fault in piece_faults(subject):
            if fault.pattern is Pattern.PIECE_MISSING and piece in (
                move.piece for move in fault.hit
            ):
                return Result(Judgement.NOT_WRITTEN, fault)
    return None


def result_alone(subject: Subject, move: Move, fault: Finding | None, is_right: bool) -> Result:
    """For a check of this move's rotation. `fault` is one at the check's own stage."""
    seen = [subject.observer.see([each.move]) for each in landings_of(subject, move)]
    if absent := absence_of(subject, move.piece):
        return absent._replace(seen=seen)
    if fault:
        return Result(Judgement.WRONG, fault, seen)
    if is_right:
        return Result(Judgement.RIGHT, None, seen)
    hiding = (each for each in piece_faults(subject) if move[:2] in (hit[:2] for hit in each.hit))
    return Result(Judgement.HIDDEN, next(hiding, None), seen)


def is_turned(game: Game, move: Move) -> bool:
    return move.rotation != first_rotation(game, move.piece)


@lru_cache(256)
def first_rotation(game: Game, piece: str) -> int:
    """A piece may fit the well only once it is turned."""
    return next(move.rotation for move in legal_moves(game) if move.piece == piece)


def unturned_moves(game: Game) -> list[Move]:
    return [move for move in legal_moves(game) if not is_turned(game, move)]


def named(game: Game, move: Move) -> str:
    word = "at" if game.notation.counts_turns else "in"
    return f"{move.piece} {word} {rotation_name(game, move.rotation)}"
