"""Which findings need a recorded run to confirm them."""

from game.assessment.findings import Finding
from game.assessment.hints import Pattern
from game.observing.observer import Symptom

# A fault of a later stage can look like one of these.
_DOUBTFUL = (
    Pattern.NOTHING_PLAYED, Pattern.DIRTY_WELL, Pattern.SHAPE, Pattern.EVERY_SHAPE,
    Pattern.PIECE_MISSING, Pattern.BROKEN_BY_TURN, Pattern.AT_SOME_COLUMNS, Pattern.FLOOR,
    Pattern.OVERLAPS, Pattern.TUNNELS, Pattern.ERASES, Pattern.LANDS_WRONG, Pattern.NEAR_THE_TOP,
    Pattern.ROWS_MOVE_WRONG, Pattern.WRONG_FILE,
)  # fmt: skip


def is_in_doubt(finding: Finding) -> bool:
    """Whether the output alone may have misled."""
    is_marked = finding.symptom is not Symptom.WRONG or finding.line or finding.pattern in _DOUBTFUL
    return bool(finding.moves and is_marked) and finding.pattern is not Pattern.WAITS
