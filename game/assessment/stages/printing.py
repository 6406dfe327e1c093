"""The checks of printing: one for each part of the output."""

from collections.abc import Iterator, Sequence
from functools import partial

from game.assessment.explaining.first_move import PRINTS_NOTHING
from game.assessment.explaining.picture import format_finding
from game.assessment.findings import Finding
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.inputs.shrinking import shrink
from game.assessment.stage import Stage
from game.assessment.stages.alone import opening_faults, shows_one_move, unturned_moves
from game.assessment.stages.examination import Subject, once
from game.assessment.stages.results import HIDDEN, Check, Judgement, Result, judged
from game.checking.format_faults import FormatFault, Part
from game.engine.rules import Move
from game.observing.distortions import Distorted
from game.observing.observer import Observation
from game.observing.samples import by_rotation, middle, sample_of

_NAMES = {
    Part.SIZE: "the well's size",
    Part.CHARACTERS: "the characters for squares",
    Part.SPACING: "the walls and spaces in a row",
    Part.FRAME: "the lines around the well",
    Part.ENDING: "the newlines",
    Part.STRAY: "no other lines",
    Part.WELLS: "the number of wells",
}
_FOR_DEBUGGING = {Part.STRAY, Part.WELLS}


def checks(inputs: Inputs) -> Iterator[Check]:
    game = inputs.game
    files = [[middle(by_rotation(unturned_moves(game))[0])] if game.output.every_drop else []]
    yield Check(Stage.PRINTING, "a well", files, _picture)
    for part, name in _NAMES.items():
        yield Check(Stage.PRINTING, name, files, partial(_part, part))


def _picture(subject: Subject, files: Files) -> Result:
    faults = [fault for fault in opening_faults(subject) if fault.stage is Stage.PRINTING]
    return _without_a_well(subject, files) or judged(faults[0] if faults else None)


def _part(part: Part, subject: Subject, files: Files) -> Result:
    if result := _without_a_well(subject, files):
        return result
    fault, parts = _format_fault(subject)
    return judged(fault if part in parts else None)


def _without_a_well(subject: Subject, files: Files) -> Result | None:
    """The result of every check, if no single move gives a well."""
    if _wells_printed(subject):
        return None
    if subject.observer.passes(files[0]):
        return judged(None)
    if not opening_faults(subject):
        return HIDDEN
    fault = opening_faults(subject)[-1]
    return Result(
        Judgement.NOT_WRITTEN if fault.claim == PRINTS_NOTHING else Judgement.WRONG, fault
    )


@once
def _wells_printed(subject: Subject) -> list[Observation]:
    seen = (subject.observer.see([move]) for move in sample_of(subject.game))
    return [each for each in seen if each.well is not None]


@once
def _format_fault(subject: Subject) -> tuple[Finding | None, set[Part]]:
    """What is wrong with every output, or else with some, and the parts that it is in."""
    observer, seen = subject.observer, _wells_printed(subject)
    faults = [observer.format_faults(each.moves) for each in seen]
    kinds = [{fault.kind for fault in each} for each in faults]
    is_as_shown = not observer.distortion.part

    def noted(
        faults: Sequence[FormatFault], moves: Sequence[Move], boards_are_right: bool
    ) -> tuple[Finding | None, set[Part]]:
        parts, finding = (
            {each.part for each in faults},
            format_finding(faults, moves, boards_are_right),
        )
        return subject.note(finding._replace(can_wait=parts <= _FOR_DEBUGGING)), parts

    def shows(moves: Sequence[Move]) -> bool:
        return observer.is_right(moves) and bool(observer.format_faults(moves))

    # A message that comes only with a wrong board belongs to that fault, not to the format.
    if usual := [fault for fault in faults[0] if all(fault.kind in each for each in kinds)]:
        is_right = is_as_shown and all(observer.is_right(each.moves) for each in seen)
        return noted(usual, seen[0].moves, is_right)
    can_tell = shows_one_move(subject) and observer.distortion.part is not Distorted.FLOOR
    if can_tell and (failing := next(filter(shows, filter(None, subject.failed)), None)):
        moves = shrink(subject.game, failing, shows)
        return noted(observer.format_faults(moves), moves, is_as_shown)
    return None, set()
