"""Whether a run gives what a step asks for. `templates/kit/selfcheck.c` has the same rules."""

import re

from game.assessment.steps import Step
from game.engine.rules import Game
from game.formats.outputs import row_pattern
from game.observing.observer import Outcome

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def is_right_for(step: Step, game: Game, answer: str, outcome: Outcome) -> bool:
    """Return whether a run whose exact output should be `answer` is right for this step.

    Until the last step, other lines may stand among the right ones, and whole wells before them.
    Where every drop is printed, the first step asks only for the form of a row.
    """
    if outcome.symptom or outcome.pauses_too_long:
        return False
    is_exact = outcome.output == answer.encode()
    if is_exact or step is Step.FINISH:
        return is_exact

    is_row = re.compile(row_pattern(game) + "\n").fullmatch
    wanted, printed = _LINE.findall(answer), _LINE.findall(outcome.output.decode(errors="replace"))
    spare_rows = len(list(filter(is_row, printed))) - len(list(filter(is_row, wanted)))
    if spare_rows < 0 or spare_rows % game.grid.height:
        return False

    takes_any_row = step is Step.PRINT and game.output.every_drop
    wanted.reverse()
    for line in printed:
        if is_row(line) and spare_rows:
            spare_rows -= 1
        elif wanted and line == wanted[-1]:
            wanted.pop()
        elif is_row(line):
            if not (takes_any_row and wanted and is_row(wanted[-1])):
                return False
            wanted.pop()
    return not wanted
