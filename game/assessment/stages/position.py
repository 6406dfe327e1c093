"""The checks of position: each rotation against both walls."""

from collections.abc import Iterator

from game.assessment.inputs.saved import Files, Inputs
from game.assessment.stage import Stage
from game.assessment.stages.alone import fault_in, landings_of, named, result_alone
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import Check, Result
from game.engine.rules import legal_moves
from game.observing.landings import Landed
from game.observing.samples import by_rotation, is_turned, side_by_side


def checks(inputs: Inputs) -> Iterator[Check]:
    game = inputs.game
    for moves in by_rotation(legal_moves(game)):
        files, both = [moves[:1], moves[-1:]], side_by_side(game, [moves[0], moves[-1]], 2)
        # By the step of turning, a program can read two lines.
        if is_turned(game, moves[0]) and len(both) == 2:
            files = [both]
        yield Check(Stage.POSITION, f"of {named(game, moves[0])}", files, _position)


def _position(exam: Examination, files: Files) -> Result:
    move = files[0][0]
    first, *_ = across = landings_of(exam, move)
    if first.shape and first.shape != move.shape:  # A wrong shape is another stage's fault.
        is_right = all(
            each.column == each.move.column for each in across if each.shape == first.shape
        )
    else:
        is_right = all(each.kind in (Landed.RIGHT, Landed.FLOATS) for each in across)
    return result_alone(exam, move, fault_in(exam, Stage.POSITION, [move.orientation]), is_right)
