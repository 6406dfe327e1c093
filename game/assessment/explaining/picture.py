"""What is wrong with an output as a whole: its format, or the way that it shows the well."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from game.assessment.faults import Fault, found
from game.assessment.patterns import Pattern
from game.checking.format_faults import FormatFault
from game.checking.verdict import Verdict
from game.engine.rules import Move
from game.engine.well import EMPTY_WELL
from game.observing.distortions import Distorted, Distortion, find_distortion
from game.replay.playback import right_wells
from game.wording import visible

PRINTED_TOO_SOON = "Each well is printed before its piece has landed."
_KINDS_TOLD = 3
_CHARACTERS_SHOWN = 100


def fault_of_format(
    faults: Sequence[FormatFault], moves: Sequence[Move], boards_are_right: bool = False
) -> Fault:
    """Make one fault of a few kinds of fault in the format, with the first example of each."""
    first_of_each_kind = {fault.kind: fault for fault in reversed(faults)}
    firsts = sorted(list(first_of_each_kind.values())[::-1][:_KINDS_TOLD], key=lambda f: f.line)
    kinds = " ".join(fault.kind for fault in firsts)
    fault = found(
        Pattern.FORMAT, f"{kinds} The boards are right." if boards_are_right else kinds, moves
    )
    details = tuple(line for each in firsts for line in _shown(each))
    return replace(fault, details=details, format_faults=tuple(firsts))


def _shown(fault: FormatFault) -> Iterator[str]:
    for label, text in (("should be", fault.expected), ("is", fault.actual)):
        if text is not None:
            yield f"Line {fault.line} of the output {label} `{visible(text[:_CHARACTERS_SHOWN])}`"


def distortion_fault(distortion: Distortion, moves: Sequence[Move]) -> Fault:
    assert distortion.part
    patterns = {Distorted.SQUARES: Pattern.DIRTY_WELL, Distorted.FLOOR: Pattern.FLOOR}
    return found(patterns.get(distortion.part, Pattern.PICTURE), distortion.claim, moves)


def picture_fault(verdict: Verdict) -> Fault | None:
    """Return what is wrong with every well of one output, if they are all wrong in the same way."""
    grid, moves, wells = verdict.game.grid, verdict.moves, verdict.wells
    right = right_wells(verdict.game, moves)[: len(wells)]
    if not any(wells):
        claim = "Your well is empty: none of the pieces is in it."
        return found(Pattern.NOTHING_PLAYED, claim, moves) if any(right) else None
    if len(wells) > 1 and wells == [EMPTY_WELL, *right[:-1]]:
        return found(Pattern.PRINTS_TOO_SOON, PRINTED_TOO_SOON, moves[:1])

    def fits(distortion: Distortion) -> bool:
        # One well that lacks its bottom row may only have cleared a row too many.
        is_telling = len(wells) > 1 or not distortion.hides_floor(grid)
        pairs = zip(wells, right, strict=False)
        return is_telling and [distortion.undo(grid, *pair) for pair in pairs] == right

    is_wrong = wells[: len(right)] != right
    distortion = is_wrong and find_distortion(grid, (grid.width, grid.height), wells, fits)
    return distortion_fault(distortion, moves) if distortion else None
