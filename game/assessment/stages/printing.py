"""The checks of printing: one for each part of the output."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from game.assessment.explaining.picture import fault_of_format
from game.assessment.faults import Fault, found
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import opening_faults, piece_faults, shows_one_move
from game.assessment.stages.drops import fills_a_row
from game.assessment.stages.examination import Examination
from game.assessment.stages.reading import faults_of_lines
from game.assessment.stages.results import HIDDEN, Check, Judgement, Result, result_of
from game.assessment.steps import Step, moves_to_print
from game.checking.format_faults import FormatFault, Part
from game.engine import squares
from game.engine.rules import Move
from game.observing.distortions import Distorted
from game.observing.observer import Observation
from game.observing.samples import sample_of
from game.observing.workarounds import Misreading
from game.wording import counted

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
    """Yield checks for the last step, since any step's output may show a fault of printing."""
    files = [moves_to_print(inputs.game)]
    yield Check(Stage.PRINTING, "a well", files, _picture, Step.FINISH)
    for part, name in _NAMES.items():
        yield Check(Stage.PRINTING, name, files, partial(_part, part), Step.FINISH)


def faults_in_the_first_case(exam: Examination) -> list[Fault]:
    """Return what keeps the first step's case from having its wells, in the right form."""
    moves = moves_to_print(exam.game)
    if _lacks_its_wells(exam, moves):
        return _why_wells_are_lacking(exam)
    if moves and exam.observer.workaround.misreading is Misreading.SPELLING:
        return opening_faults(exam)  # A header shows a move that is read wrongly.
    faults = [_fault_of_format(exam, exam.observer.plain.format_faults(moves), moves)]
    seen = exam.observer.plain.see(moves)
    if not moves and seen.well and not _has_zero_bytes(exam, moves):
        # A loop that runs once on an empty file leaves one piece.
        count = squares.count(seen.well)
        is_a_piece = any(count == len(each[0].squares) for each in exam.game.pieces.values())
        pattern = Pattern.LINES if is_a_piece else Pattern.DIRTY_WELL
        filled = counted(count, "filled square")
        claim = f"With no moves the well should be empty, and yours has {filled}."
        faults.append(exam.confirmed(found(pattern, claim, moves)))
    return list(filter(None, faults))


def _lacks_its_wells(exam: Examination, moves: Sequence[Move]) -> bool:
    seen = exam.observer.plain.see(moves)
    if seen.outcome.symptom or not seen.wells:
        return True
    return exam.game.output.every_drop and len(seen.wells) != len(moves)


def _why_wells_are_lacking(exam: Examination) -> list[Fault]:
    """Return the faults of single moves that also leave an output without its wells."""
    faults = opening_faults(exam)
    if not exam.game.output.every_drop:
        lacking = (fault for fault in faults if _lacks_its_wells(exam, fault.moves))
        # A crash on the empty file is told as that, unless any file sets it off.
        alike = exam.observer.plain.outcome([]).symptom
        return [
            replace(fault, moves=[])
            for fault in lacking
            if exam.observer.plain.outcome(fault.moves).symptom is alike
        ]
    if shows_one_move(exam):
        faults = [*faults, *piece_faults(exam), *faults_of_lines(exam)]
    return [
        fault
        for fault in faults
        if fault.pattern is Pattern.WRONG_FILE or _lacks_its_wells(exam, fault.moves)
    ]


def _picture(exam: Examination, files: Files) -> Result:
    faults = [fault for fault in opening_faults(exam) if fault.stage is Stage.PRINTING]
    return _without_a_well(exam, files) or result_of(faults[0] if faults else None)


def _part(part: Part, exam: Examination, files: Files) -> Result:
    if result := _without_a_well(exam, files):
        return result
    faults, moves = _wrong_format(exam)
    if not any(each.part is part for each in faults):
        return result_of(None)
    alike = [each for each in faults if _can_wait([each]) == (part in _FOR_DEBUGGING)]
    return result_of(_fault_of_format(exam, alike, moves))


def _without_a_well(exam: Examination, files: Files) -> Result | None:
    """Return the result of every check, if no single move gives a well."""
    if _wells_printed(exam):
        return None
    if exam.observer.passes(files[0]):
        return result_of(None)
    return Result(Judgement.WRONG, opening_faults(exam)[-1]) if opening_faults(exam) else HIDDEN


@lru_cache(1)
def _wells_printed(exam: Examination) -> list[Observation]:
    seen = (exam.observer.see([move]) for move in sample_of(exam.game))
    return [each for each in seen if each.well is not None]


def faults_of_format(exam: Examination) -> list[Fault | None]:
    return [_fault_of_format(exam, *_wrong_format(exam))]


@lru_cache(1)
def _wrong_format(exam: Examination) -> tuple[list[FormatFault], Sequence[Move]]:
    """Return the faults in the output's format, and an input that shows them.

    Faults that every output has come first. Otherwise a failed case with right wells is looked at.
    """
    observer, seen = exam.observer, _wells_printed(exam)
    if not seen:
        return [], []

    def faults_on(moves: Sequence[Move]) -> list[FormatFault]:
        faults = observer.format_faults(moves)
        return [each for each in faults if exam.step is Step.FINISH or not _can_wait([each])]

    def shows(moves: Sequence[Move]) -> bool:
        return observer.is_right(moves) and bool(faults_on(moves))

    # A message that comes only with a wrong board belongs to that fault, not to the format.
    kinds = [{fault.kind for fault in faults_on(each.moves)} for each in seen]
    first = seen[0].moves
    if usual := [fault for fault in faults_on(first) if all(fault.kind in each for each in kinds)]:
        return usual, first
    can_tell = shows_one_move(exam) and observer.distortion.part is not Distorted.FLOOR
    if can_tell and (failing := next(filter(shows, filter(None, exam.failed)), None)):
        moves = shrink(exam.game, failing, shows)
        return faults_on(moves), moves
    return [], []


def _fault_of_format(
    exam: Examination, faults: Sequence[FormatFault], moves: Sequence[Move]
) -> Fault | None:
    """Make one fault of these. Lines for debugging are left out while anything else is wrong."""
    faults = [each for each in faults if not _can_wait([each])] or faults
    if not faults:
        return None
    fault = replace(fault_of_format(faults, moves), can_wait=_can_wait(faults))
    if len(moves) > 1 and exam.step is not Step.PRINT and faults[0].part is Part.CHARACTERS:
        # Single pieces are printed rightly, so it is the array that holds something else.
        stage = Stage.CLEARING if fills_a_row(exam.game, moves) else Stage.FALLING
        when = "a row is full" if stage is Stage.CLEARING else "a piece lands among others"
        claim = f"When {when}, your well gets characters that mean neither filled nor empty."
        odd = Fault(Pattern.ODD_CHARACTERS, stage, claim, moves, details=fault.details)
        return exam.fault_at(stage) or exam.confirmed(odd)
    if _has_zero_bytes(exam, moves) and faults[0].part is Part.CHARACTERS:
        empty = "a space" if exam.game.empty == " " else f"`{exam.game.empty}`"
        claim = (
            f"Some squares are printed as the number 0, which does not show, and not as {empty}."
        )
        fault = replace(fault, pattern=Pattern.ZERO_BYTES, claim=claim)
    return exam.confirmed(fault)


def _has_zero_bytes(exam: Examination, moves: Sequence[Move]) -> bool:
    return b"\0" in exam.observer.outcome(moves).output


def _can_wait(faults: Sequence[FormatFault]) -> bool:
    return all(fault.part in _FOR_DEBUGGING for fault in faults)
