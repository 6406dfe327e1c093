"""The checks of rotation: each turned piece, alone."""

from collections.abc import Iterator

from game.assessment.inputs.saved import Files, Inputs
from game.assessment.stage import Stage
from game.assessment.stages.alone import fault_in, first_rotation, landings_of, named, result_alone
from game.assessment.stages.examination import Subject, once
from game.assessment.stages.results import Check, Judgement, Result
from game.engine.rules import Move, legal_moves
from game.engine.shapes import Shape
from game.observing.landings import survey
from game.observing.samples import by_rotation, middle


def checks(inputs: Inputs) -> Iterator[Check]:
    game = inputs.game
    for move in map(middle, by_rotation(legal_moves(game))):
        if move.shape != game.pieces[move.piece][0]:
            yield Check(Stage.ROTATION, f"of {named(game, move)}", [[move]], _rotation)


def _rotation(subject: Subject, files: Files) -> Result:
    ((move,),), accepted = files, [files[0][0].shape]
    # A wrong shape only has to be turned rightly. A mirror image turns the other way.
    if subject.game.turns_clockwise and (own := _unturned(subject, move)):
        turns = move.rotation - first_rotation(subject.game, move.piece)
        accepted += [own.turned(turns), own.turned(-turns)]
    is_right = any(each.shape in accepted for each in landings_of(subject, move))
    result = result_alone(subject, move, fault_in(subject, Stage.ROTATION, [move[:2]]), is_right)
    if result.judgement is Judgement.WRONG and _never_turns(subject):
        return result._replace(judgement=Judgement.NOT_WRITTEN)
    return result


@once
def _never_turns(subject: Subject) -> bool:
    usual = (across[0] for across in survey(subject.observer))
    return all(each.shape == _unturned(subject, each.move) for each in usual)


def _unturned(subject: Subject, move: Move) -> Shape | None:
    unturned = move._replace(rotation=first_rotation(subject.game, move.piece))
    return landings_of(subject, unturned)[0].shape
