"""The checks of rotation: each turned piece, alone."""

from collections.abc import Iterator

from game.assessment.faults import Fault, idle
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import fault_in, landings_of, named, result_alone
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import Check, Result
from game.engine.rules import Move, legal_moves
from game.engine.shapes import Shape
from game.observing.landings import land
from game.observing.samples import by_rotation, first_rotation, middle, without_its_turn


def checks(inputs: Inputs) -> Iterator[Check]:
    game = inputs.game
    for move in map(middle, by_rotation(legal_moves(game))):
        if move.shape != game.pieces[move.piece][0]:
            yield Check(Stage.ROTATION, f"of {named(game, move)}", [[move]], _rotation)


def _rotation(exam: Examination, files: Files) -> Result:
    move = files[0][0]
    accepted = [move.shape]
    # A wrong shape only has to be turned rightly. A mirror image turns the other way.
    if exam.game.turns_clockwise and (own := _unturned(exam, move)):
        turns = move.rotation - first_rotation(exam.game, move.piece)
        accepted += [own.turned(turns), own.turned(-turns)]
    is_right = any(each.shape in accepted for each in landings_of(exam, move))
    return result_alone(exam, move, fault_in(exam, Stage.ROTATION, [move.orientation]), is_right)


def idle_turning(exam: Examination) -> list[Fault]:
    """Return a fault if every turned piece gives the same well as it does unturned."""
    game, see, showing = exam.game, exam.observer.see, []
    for moves in by_rotation(legal_moves(game)):
        move = middle(moves)
        unturned = without_its_turn(game, move)
        if not unturned or unturned.shape == move.shape:
            continue
        if see([move]).well != see([unturned]).well:
            return []
        # A piece that the program makes symmetrical would look the same if it did turn.
        own = land(exam.observer, move).shape
        if own and own.turned() != own:
            showing.append(move)
    return exam.all_confirmed(
        idle(Pattern.TURN, "Pieces do not turn yet.", [move]) for move in showing[:1]
    )


def _unturned(exam: Examination, move: Move) -> Shape | None:
    unturned = move._replace(rotation=first_rotation(exam.game, move.piece))
    return landings_of(exam, unturned)[0].shape
