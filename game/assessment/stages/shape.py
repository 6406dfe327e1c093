"""The checks of shape: each piece alone, and then beside itself."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from game.assessment.findings import scoped
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.stage import Stage
from game.assessment.stages.alone import fault_in, is_turned, landings_of, named, result_alone
from game.assessment.stages.drops import wrong_drop
from game.assessment.stages.examination import Subject
from game.assessment.stages.results import Check, Result, judged
from game.engine.rules import Game, Move, legal_moves
from game.observing.landings import Landed
from game.observing.samples import by_rotation, middle, side_by_side

_WHOLE = (Landed.RIGHT, Landed.TURNED, Landed.SHIFTED, Landed.FLOATS)


def checks(inputs: Inputs) -> Iterator[Check]:
    """Where a game lists its rotations, each is a picture of its own, and has a check."""
    game = inputs.game
    for move in map(middle, by_rotation(legal_moves(game))):
        if not game.turns_clockwise:
            yield Check(Stage.SHAPE, f"of {named(game, move)}", [[move]], _shape)
        elif not is_turned(game, move):
            yield Check(Stage.SHAPE, f"of {move.piece}", [[move]], _shape)


def checks_of_repeats(inputs: Inputs) -> Iterator[Check]:
    """In case one move leaves something for the next."""
    if pairs := _repeats(inputs.game, legal_moves(inputs.game)):
        yield Check(Stage.SHAPE, "of a piece that comes again", pairs[:1], _again)


def _shape(subject: Subject, files: Files) -> Result:
    ((move,),), game = files, subject.game
    own = [each[:2] for each in legal_moves(game) if each.piece == move.piece]
    fault = fault_in(subject, Stage.SHAPE, own if game.turns_clockwise else [move[:2]])
    is_whole = any(each.kind in _WHOLE for each in landings_of(subject, move))
    return result_alone(subject, move, fault, is_whole)


def _repeats(game: Game, moves: Sequence[Move]) -> list[list[Move]]:
    pairs = []
    for _, its_moves in groupby(moves, lambda move: move.piece):
        rotations = by_rotation(list(its_moves))
        turned = rotations[1 % len(rotations)]
        pairs += [side_by_side(game, [turned[0], each[-1]], 2) for each in rotations[:2]]
    return [pair for pair in pairs if pair]


def _again(subject: Subject, files: Files) -> Result:
    pairs = _repeats(subject.game, subject.usable)
    faults = filter(None, (wrong_drop(subject.observer, pair) for pair in pairs))
    wrong = [fault for fault in faults if fault.stage is not Stage.FALLING]
    if not wrong:
        return judged(None)
    hit, tried = (fault.moves[-1] for fault in wrong), (pair[-1] for pair in pairs)
    fault = scoped(subject.game, wrong[0], hit, tried)._replace(rotations=())
    return judged(subject.fault_at(fault.stage) or subject.note(fault))
