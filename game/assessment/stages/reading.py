"""The checks of reading: the file, and each of its lines."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from game.assessment.faults import Fault, found
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import opening_faults, shows_one_move
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import HIDDEN, Check, Result, result_of
from game.assessment.steps import Step
from game.engine.rules import legal_moves
from game.observing.lines import times_played
from game.observing.samples import by_rotation, middle, three_lines, unturned_moves
from game.observing.workarounds import LINE_WORKAROUNDS, NO_WORKAROUND

# By how often each of three lines is played.
_WHICH_LINES: dict[tuple[int, ...], str] = {
    (1, 0, 0): "So far, only the first line is played.",
    (0, 0, 1): "Only the last line is played.",
    (1, 1, 0): "The last line is not played.",
    (0, 1, 1): "The first line is not played.",
    (1, 0, 1): "Only every other line is played.",
    (0, 1, 0): "Only every other line is played.",
    (1, 1, 2): "The last line is played twice.",
    (2, 1, 1): "The first line is played twice.",
    (2, 2, 2): "Every line is played twice.",
}


def checks(inputs: Inputs) -> Iterator[Check]:
    for move in map(middle, by_rotation(unturned_moves(inputs.game))):
        yield Check(Stage.READING, f"a line with {move.piece}", [[move]], _one_line)


def checks_of_lines(inputs: Inputs) -> Iterator[Check]:
    game = inputs.game
    if three := three_lines(game, unturned_moves(game)) or three_lines(game, legal_moves(game)):
        for index, word in enumerate(("first", "second", "last")):
            yield Check(Stage.READING, f"the {word} line once", [three], partial(_line, index))


def plays_several_lines(exam: Examination) -> bool:
    observer, three = exam.observer, three_lines(exam.game, exam.usable)
    if not three or observer.is_right(three):
        return True
    return (
        times_played(observer, three) == (1, 1, 1) and observer.workaround not in LINE_WORKAROUNDS
    )


def _one_line(exam: Examination, files: Files) -> Result:
    fault = next((each for each in opening_faults(exam) if each.stage is Stage.READING), None)
    if not shows_one_move(exam):
        if fault and fault.pattern is Pattern.LINES:
            return result_of(fault, [exam.observer.plain.see(fault.moves)])
        return result_of(fault) if fault else HIDDEN
    return result_of(fault, [exam.observer.plain.see(fault.moves if fault else files[0])])


def _line(index: int, exam: Examination, files: Files) -> Result:
    if not (three := three_lines(exam.game, exam.usable)):
        return HIDDEN
    fault, plays = _lines_fault(exam)
    seen = [exam.observer.plain.see(moves) for moves in (three[:1], three)]
    return result_of(fault if plays[index] != 1 or plays == (1, 1, 1) else None, seen)


def faults_of_lines(exam: Examination) -> list[Fault]:
    """Return a fault if some line of a file is not played exactly once.

    At the step of placing one piece, the fault counts only if a file of one line shows it.
    """
    fault = _lines_fault(exam)[0] if three_lines(exam.game, exam.usable) else None
    return [fault] if fault and (exam.step is not Step.PLACE or len(fault.moves) == 1) else []


@lru_cache(1)
def _lines_fault(exam: Examination) -> tuple[Fault | None, tuple[int, ...]]:
    """Return the fault, if there is one, and how often each of three lines is played."""
    observer, three = exam.observer, three_lines(exam.game, exam.usable)
    if not observer.counts_boards:
        claim = f"For 3 moves there are only {len(observer.see(three).wells)} of the 3 wells."
        fault = found(Pattern.PRINTS_TOO_SOON, claim, three)
        return exam.confirmed(replace(fault, spoils_most_files=True)), (1, 1, 1)
    is_aided = observer.workaround in LINE_WORKAROUNDS
    unaided = replace(observer, workaround=NO_WORKAROUND) if is_aided else observer
    plays = times_played(unaided, three)
    if not (claim := _WHICH_LINES.get(plays, observer.workaround.claim if is_aided else "")):
        return None, plays
    moves = shrink(exam.game, three, lambda moves: not unaided.is_right(moves))
    fault = found(Pattern.LINES, claim, moves)
    return exam.confirmed(replace(fault, spoils_most_files=True, is_idle=plays == (1, 0, 0))), plays
