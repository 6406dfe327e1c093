"""The checks of printing: one for each part of the output."""

from collections.abc import Iterator, Sequence
from functools import partial

from game.assessment.cases import cases_of
from game.assessment.checks.candidate import Candidate, Check, Loss, wrong
from game.assessment.order import Stage
from game.checking.format_faults import Part
from game.engine.rules import Game, Move
from game.observing.distortions import Distorted
from game.observing.samples import sample_of, three_lines
from game.replay.playback import play_moves
from game.wording import as_clause

_NAMES = {
    Part.SIZE: "the well's size",
    Part.CHARACTERS: "the characters for squares",
    Part.SPACING: "the walls and spaces in a row",
    Part.FRAME: "the lines around the well",
    Part.STRAY: "no other lines",
    Part.ENDING: "the newlines",
    Part.WELLS: "the number of wells",
}


def checks(game: Game, seed: int) -> Iterator[Check]:
    for part, name in _NAMES.items():
        yield Check(Stage.PRINTING, name, partial(_part, part))
    yield Check(Stage.PRINTING, "each square in its place", _picture)


def _inputs(candidate: Candidate) -> list[Sequence[Move]]:
    """Small files for which the program prints a well. The empty one is the last resort."""
    game, observer = candidate.game, candidate.observer
    cases = cases_of(game, candidate.seed)
    clears = [case.moves for case in cases if any(d.cleared for d in play_moves(game, case.moves))]
    files = [*([m] for m in sample_of(game)), *clears[:1], three_lines(game, candidate.trusted)]
    shown: list[Sequence[Move]] = [m for m in files if m and observer.see(m).well is not None]
    return shown or [[]] * (observer.see([]).well is not None)


def _no_well(candidate: Candidate) -> Loss:
    return wrong(candidate.observer.see(sample_of(candidate.game)[:1]), "no well is printed")


def _part(part: Part, candidate: Candidate) -> Loss | None:
    observer, inputs = candidate.observer, _inputs(candidate)
    if not inputs:
        return _no_well(candidate)
    if part is Part.WELLS and not observer.counts_boards:
        return Loss("there is not a well for each move", inputs[-1])
    faults = [[f for f in observer.format_faults(moves) if f.part is part] for moves in inputs]
    for moves, found in zip(inputs, faults, strict=True):
        # A message that comes only with a wrong board belongs to that fault.
        if found and (all(faults) or observer.is_right(moves)):
            return Loss(as_clause(found[0].kind), moves)
    return None


def _picture(candidate: Candidate) -> Loss | None:
    distortion, inputs = candidate.observer.distortion, _inputs(candidate)
    if not inputs:
        return _no_well(candidate)
    if distortion.part in (Distorted.LAYOUT, Distorted.SQUARES):
        return Loss(as_clause(distortion.claim), inputs[0])
    return None
