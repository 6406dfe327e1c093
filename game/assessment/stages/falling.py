"""The checks of falling: each piece on the floor, on other pieces, and at the top."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from game.assessment.findings import Finding, scoped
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
    unturned_moves,
)
from game.assessment.stages.drops import first_wrong_of, wrong_drop
from game.assessment.stages.examination import Subject, once
from game.assessment.stages.reading import plays_several_lines
from game.assessment.stages.results import HIDDEN, Check, Judgement, Result, judged
from game.engine import squares
from game.engine.rules import Move, legal_moves
from game.engine.searching import Searcher
from game.engine.well import landing_row
from game.observing.observer import Observation, as_read
from game.observing.samples import by_rotation, middle

_RESTING = "rests-on"
_WAYS = {
    _RESTING: "is stopped under any column",
    "nested": "passes what is not in its way",
    "overhang": "stops on an overhang",
}

Rotations = Sequence[Rotation]


def checks(inputs: Inputs) -> Iterator[Check]:
    """For each piece, or for each rotation in a game with one piece."""
    game, units = inputs.game, dict[str, list[list[Move]]]()
    for moves in by_rotation(legal_moves(game)):
        name = moves[0].piece if len(game.pieces) > 1 else named(game, moves[0])
        units.setdefault(name, []).append(moves)
    for name, its_moves in units.items():
        first, rotations = its_moves[0], [moves[0][:2] for moves in its_moves]
        yield Check(
            Stage.FALLING,
            f"{name} reaches the floor",
            [[middle(first)]],
            partial(_floor, rotations),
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


@once
def stacks_as_seen(subject: Subject) -> bool:
    """False if a fault that has been found would pass for a wrong fall, too."""
    if not (subject.usable and plays_several_lines(subject)):
        return False
    lingers = any(fault.pattern is Pattern.SQUARES_LINGER for fault in subject.faults)
    return not lingers and not _is_tested_elsewhere(subject)


def _is_tested_elsewhere(subject: Subject) -> bool:
    """Whether pieces fall as their moves say, and only then are put in other squares."""
    observer, grid, is_seen = subject.observer, subject.game.grid, False
    for base, move in subject.pairs.values():
        meant = as_read(subject.game, [move])
        if meant and meant[0].bits != move.bits and not observer.is_right([base, move]):
            put = squares.raised(grid, move.bits, landing_row(grid, base.bits, meant[0].bits))
            if observer.see([base, move]).well != base.bits | put:
                return False
            is_seen = True
    return is_seen


def _a_pair(way: str, first: Sequence[Move], rotations: Rotations, searcher: Searcher) -> Files:
    """With no turned piece, if that can be done."""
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


def _floor(rotations: Rotations, subject: Subject, files: Files) -> Result:
    of_all = (fault for fault in opening_faults(subject) if fault.stage is Stage.FALLING)
    if fault := next(of_all, None) or fault_in(subject, Stage.FALLING, rotations):
        return judged(fault)
    return _if_it_rests(rotations, lambda *_: judged(None), subject, files)


def _if_it_rests(
    rotations: Rotations,
    examine: Callable[[Rotations, Subject], Result],
    subject: Subject,
    files: Files,
) -> Result:
    """A piece that is only ever put on the floor has no falling to earn marks for."""
    if absent := absence_of(subject, rotations[0][0]):
        return absent
    if not (stacks_as_seen(subject) and any(move[:2] in rotations for move in subject.usable)):
        return HIDDEN
    fault, falls_right = _pairs_tried(subject)
    resting = {
        way: is_right for way, is_right in falls_right.items() if way[2].startswith(_RESTING)
    }
    own = [is_right for way, is_right in resting.items() if way[:2] in rotations]
    if fault and own and not any(own):
        return Result(
            Judgement.WRONG if any(resting.values()) else Judgement.NOT_WRITTEN,
            fault,
            _seen(subject),
        )
    return examine(rotations, subject)


def _pairs(way: str, rotations: Rotations, subject: Subject) -> Result:
    """If the program's own pieces cannot meet in this way, the plainest way stands in."""
    fault, falls_right = _pairs_tried(subject)
    for wanted in (way, _RESTING):
        tried = [key for key in falls_right if key[:2] in rotations and _way_of(key) == wanted]
        if tried:
            is_right = all(falls_right[key] for key in tried)
            return (
                judged(None if is_right else fault, _seen(subject)) if is_right or fault else HIDDEN
            )
    return HIDDEN


def _way_of(key: Way) -> str:
    """A piece that lands beside another passes what is not in its way."""
    return next((way for way in _WAYS if key[2].startswith(way)), "nested")


@once
def _pairs_tried(subject: Subject) -> tuple[Finding | None, dict[Way, bool]]:
    """The fault in falling, and whether each pair falls right. Other faults may hide some pairs."""
    drops = {way: wrong_drop(subject.observer, pair) for way, pair in subject.pairs.items()}
    drops = {way: drop for way, drop in drops.items() if not drop or drop.stage is Stage.FALLING}
    wrong, fault = list(filter(None, drops.values())), subject.fault_at(Stage.FALLING)
    if wrong and not fault:
        ((commonest, _),) = Counter(drop.pattern for drop in wrong).most_common(1)
        usual = next(drop for drop in wrong if drop.pattern is commonest)
        hit, tried = (
            (drop.moves[-1] for drop in wrong),
            (pair[-1] for pair in subject.pairs.values()),
        )
        fault = subject.note(scoped(subject.game, usual, hit, tried))
    return fault, {way: not drop for way, drop in drops.items()}


@once
def _seen(subject: Subject) -> list[Observation]:
    return [subject.observer.see(subject.pairs[way]) for way in _pairs_tried(subject)[1]]


def _top(rotations: Rotations, subject: Subject) -> Result:
    searcher = Searcher(subject.game, 0, subject.usable)
    lasts = [move for move in subject.usable if move[:2] in rotations]
    return first_wrong_of(subject, filter(None, [tower(searcher, lasts, searcher.moves)]))


def _piles(subject: Subject, files: Files) -> Result:
    playable = list(filter(subject.can_play, files))
    if len(playable) < len(files):
        playable += piles_of(subject.repertoire)
    return first_wrong_of(subject, playable)
