"""The checks of falling: each piece on the floor, on other pieces, and at the top."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from game.assessment.faults import Fault, idle, scope_of
from game.assessment.inputs.contacts import Way
from game.assessment.inputs.piles import meeting_piles, tower
from game.assessment.inputs.repertoire import pairs_of, piles_of
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import (
    Rotation,
    absence_of,
    fault_in,
    named,
    opening_faults,
)
from game.assessment.stages.drops import first_wrong_of, wrong_drop
from game.assessment.stages.examination import Examination
from game.assessment.stages.reading import plays_several_lines
from game.assessment.stages.results import HIDDEN, Check, Result, result_of
from game.assessment.steps import Step
from game.engine import squares
from game.engine.rules import Move, legal_moves
from game.engine.searching import Searcher
from game.engine.well import landing_row
from game.observing.observer import Observation, as_read
from game.observing.samples import by_rotation, middle, unturned_moves

_RESTING = "rests-on"
_WAYS = {
    _RESTING: "is stopped under any column",
    "nested": "passes what is not in its way",
    "overhang": "stops on an overhang",
}

Rotations = Sequence[Rotation]


def checks(inputs: Inputs) -> Iterator[Check]:
    """Yield the checks of falling for each piece, or for each rotation in a game with one piece."""
    game = inputs.game
    units: dict[str, list[list[Move]]] = {}
    for moves in by_rotation(legal_moves(game)):
        name = moves[0].piece if len(game.pieces) > 1 else named(game, moves[0])
        units.setdefault(name, []).append(moves)
    for name, its_moves in units.items():
        first = its_moves[0]
        rotations = [moves[0].orientation for moves in its_moves]
        yield Check(
            Stage.FALLING,
            f"{name} reaches the floor",
            [[middle(first)]],
            partial(_floor, rotations),
            Step.FALL,
        )
        for way, words in _WAYS.items():
            if files := inputs.files(f"{name} {words}", partial(_a_pair, way, first, rotations)):
                examine = partial(_if_it_rests, rotations, partial(_pairs, way))
                yield Check(Stage.FALLING, f"{name} {words}", files, examine)
        if files := inputs.files(f"{name} at the top", partial(_a_tower, first)):
            yield Check(
                Stage.FALLING, f"{name} at the top", files, partial(_if_it_rests, rotations, _top)
            )


def checks_of_piles(inputs: Inputs) -> Iterator[Check]:
    game = inputs.game
    for name, moves in (("unturned piles", unturned_moves(game)), ("piles", legal_moves(game))):
        if files := inputs.files(name, partial(meeting_piles, moves=moves)):
            yield Check(Stage.FALLING, name, files, _piles)


@lru_cache(1)
def stacks_as_seen(exam: Examination) -> bool:
    """Return whether falling can be examined: no fault found so far would pass for a wrong fall."""
    if not (exam.usable and plays_several_lines(exam)):
        return False
    lingers = any(fault.pattern is Pattern.SQUARES_LINGER for fault in exam.faults)
    return not lingers and not _is_tested_elsewhere(exam)


def _is_tested_elsewhere(exam: Examination) -> bool:
    """Return whether pieces collide in the right squares, but are then written to others."""
    observer, grid, is_seen = exam.observer, exam.game.grid, False
    for base, move in exam.pairs.values():
        meant = as_read(exam.game, [move])
        if meant and meant[0].bits != move.bits and not observer.is_right([base, move]):
            put = squares.raised(grid, move.bits, landing_row(grid, base.bits, meant[0].bits))
            if observer.see([base, move]).well != base.bits | put:
                return False
            is_seen = True
    return is_seen


def _a_pair(way: str, first: Sequence[Move], rotations: Rotations, searcher: Searcher) -> Files:
    """Return a pair of moves that meet in this way, with no turned piece if that can be done."""
    game = searcher.game
    for moves in (dict.fromkeys([*first, *unturned_moves(game)]), legal_moves(game)):
        for key, pair in pairs_of(game, tuple(moves)).items():
            if key[:2] in rotations and key[2].startswith(way):
                return [list(pair)]
    return []


def _a_tower(lasts: Sequence[Move], searcher: Searcher) -> Files:
    return [
        tower(searcher, lasts, unturned_moves(searcher.game))
        or tower(searcher, lasts, searcher.moves)
    ]


def _floor(rotations: Rotations, exam: Examination, files: Files) -> Result:
    of_all = (fault for fault in opening_faults(exam) if fault.stage is Stage.FALLING)
    if fault := next(of_all, None) or fault_in(exam, Stage.FALLING, rotations):
        return result_of(fault)
    return _if_it_rests(rotations, lambda *_: result_of(None), exam, files)


def _if_it_rests(
    rotations: Rotations,
    examine: Callable[[Rotations, Examination], Result],
    exam: Examination,
    files: Files,
) -> Result:
    """Return the result of `examine` for a piece, if the piece ever rests on another.

    A piece that is only ever put on the floor fails every check of falling.
    """
    if absent := absence_of(exam, rotations[0][0]):
        return absent
    if not (stacks_as_seen(exam) and any(move.orientation in rotations for move in exam.usable)):
        return HIDDEN
    fault, falls_right = _pairs_tried(exam)
    resting = {
        way: is_right for way, is_right in falls_right.items() if way[2].startswith(_RESTING)
    }
    own = [is_right for way, is_right in resting.items() if way[:2] in rotations]
    if fault and own and not any(own):
        return result_of(fault, _seen(exam))
    return examine(rotations, exam)


def _pairs(way: str, rotations: Rotations, exam: Examination) -> Result:
    """Return the result of the pairs that meet in this way.

    If the program's own pieces cannot meet so, the plainest way stands in.
    """
    fault, falls_right = _pairs_tried(exam)
    for wanted in (way, _RESTING):
        tried = [key for key in falls_right if key[:2] in rotations and _way_of(key) == wanted]
        if tried:
            is_right = all(falls_right[key] for key in tried)
            return (
                result_of(None if is_right else fault, _seen(exam)) if is_right or fault else HIDDEN
            )
    return HIDDEN


def _way_of(key: Way) -> str:
    """Return the check that a pair belongs to. One that lands beside another counts as nested."""
    return next((way for way in _WAYS if key[2].startswith(way)), "nested")


def faults_of_pairs(exam: Examination) -> list[Fault | None]:
    return [_pairs_tried(exam)[0]]


@lru_cache(1)
def _pairs_tried(exam: Examination) -> tuple[Fault | None, dict[Way, bool]]:
    """Return the fault in falling, and whether each pair falls right.

    Other faults may hide some pairs.
    """
    drops = {way: wrong_drop(exam.observer, pair) for way, pair in exam.pairs.items()}
    drops = {way: drop for way, drop in drops.items() if not drop or drop.stage is Stage.FALLING}
    wrong, fault = list(filter(None, drops.values())), exam.fault_at(Stage.FALLING)
    if wrong and not fault:
        commonest, _ = Counter(drop.pattern for drop in wrong).most_common()[0]
        usual = next(drop for drop in wrong if drop.pattern is commonest)
        lasts = (pair[-1] for pair in exam.pairs.values())
        scope = scope_of(exam.game, (drop.moves[-1] for drop in wrong), lasts)
        if 2 * len(scope.pieces) > len(exam.game.pieces):
            scope = scope._replace(pieces=())  # The others may only lack the shape to show it.
        fault = exam.confirmed(_idle_falling(exam) or scope.given_to(usual))
    return fault, {way: not drop for way, drop in drops.items()}


def _idle_falling(exam: Examination) -> Fault | None:
    """Return a fault if every piece that should rest on another goes to the floor instead."""
    resting = [pair for way, pair in exam.pairs.items() if way[2].startswith(_RESTING)]
    for base, move in resting:
        well = exam.observer.see([base, move]).well or 0
        if squares.without(move.bits, well) or squares.without(well, base.bits | move.bits):
            return None
    claim = "Pieces do not rest on each other yet."
    return idle(Pattern.OVERLAPS, claim, resting[0]) if resting else None


@lru_cache(1)
def _seen(exam: Examination) -> list[Observation]:
    return [exam.observer.see(exam.pairs[way]) for way in _pairs_tried(exam)[1]]


def _top(rotations: Rotations, exam: Examination) -> Result:
    searcher = Searcher(exam.game, 0, exam.usable)
    lasts = [move for move in exam.usable if move.orientation in rotations]
    return first_wrong_of(exam, filter(None, [tower(searcher, lasts, searcher.moves)]))


def _piles(exam: Examination, files: Files) -> Result:
    playable = list(filter(exam.can_play, files))
    if len(playable) < len(files):
        playable += piles_of(exam.repertoire)
    return first_wrong_of(exam, playable)
