"""The checks of shape: each piece alone, and then beside itself."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from game.assessment.faults import Fault, scope_of
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import fault_in, landings_of, named, result_alone
from game.assessment.stages.drops import wrong_drop
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import Check, Result, result_of
from game.engine.rules import Game, Move, legal_moves
from game.observing.landings import Landed
from game.observing.samples import by_rotation, is_turned, middle, side_by_side

_WHOLE = (Landed.RIGHT, Landed.TURNED, Landed.SHIFTED, Landed.FLOATS)


def checks(inputs: Inputs) -> Iterator[Check]:
    """Yield the checks of shapes. Where a game lists its rotations, each has a check of its own."""
    game = inputs.game
    for move in map(middle, by_rotation(legal_moves(game))):
        if not game.turns_clockwise:
            yield Check(Stage.SHAPE, f"of {named(game, move)}", [[move]], _shape)
        elif not is_turned(game, move):
            yield Check(Stage.SHAPE, f"of {move.piece}", [[move]], _shape)


def checks_of_repeats(inputs: Inputs) -> Iterator[Check]:
    """Yield a check of a piece that comes twice, in case one move leaves something for the next."""
    if pairs := _repeats(inputs.game, legal_moves(inputs.game)):
        yield Check(Stage.SHAPE, "of a piece that comes again", pairs[:1], _again)


def _shape(exam: Examination, files: Files) -> Result:
    move = files[0][0]
    game = exam.game
    own = [each.orientation for each in legal_moves(game) if each.piece == move.piece]
    fault = fault_in(exam, Stage.SHAPE, own if game.turns_clockwise else [move.orientation])
    fault = _ignoring_the_letter(exam) or fault
    is_whole = any(each.kind in _WHOLE for each in landings_of(exam, move))
    return result_alone(exam, move, fault, is_whole)


def _ignoring_the_letter(exam: Examination) -> Fault | None:
    """Return the fault that every letter gives the same piece, if it has been found.

    That one piece is right only by chance, so it earns nothing.
    """
    return next((each for each in exam.faults if each.pattern is Pattern.SAME_PIECE), None)


def _repeats(game: Game, moves: Sequence[Move]) -> list[list[Move]]:
    pairs = []
    for _, its_moves in groupby(moves, lambda move: move.piece):
        rotations = by_rotation(list(its_moves))
        turned = rotations[1 % len(rotations)]
        pairs += [side_by_side(game, [turned[0], each[-1]], 2) for each in rotations[:2]]
    return [pair for pair in pairs if pair]


def _again(exam: Examination, files: Files) -> Result:
    return result_of(_ignoring_the_letter(exam) or next(iter(faults_of_repeats(exam)), None))


def faults_of_repeats(exam: Examination) -> list[Fault | None]:
    """Return a fault if a piece that is right alone goes wrong beside another."""
    pairs = _repeats(exam.game, exam.usable)
    unturned = [move for move in exam.usable if not is_turned(exam.game, move)]
    for one, other in pairwise(by_rotation(unturned)):
        pairs.append(side_by_side(exam.game, [one[0], other[-1]], 2))
    faults = filter(None, (wrong_drop(exam.observer, pair) for pair in pairs))
    wrong = [fault for fault in faults if fault.stage is not Stage.FALLING]
    if not wrong:
        return []
    scope = scope_of(exam.game, (each.moves[-1] for each in wrong), (pair[-1] for pair in pairs))
    fault = replace(scope.given_to(wrong[0]), rotations=())
    return [exam.fault_at(fault.stage) or exam.confirmed(fault)]
