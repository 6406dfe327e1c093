"""The checks of clearing: one row or several, low or high, and rows that must stay."""

from collections.abc import Iterator, Sequence
from functools import partial

from game.assessment.findings import Finding
from game.assessment.inputs.contacts import contact_of
from game.assessment.inputs.fillings import Filling, fillings
from game.assessment.inputs.repertoire import Repertoire, files_filling, reliable_drops
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import absence_of
from game.assessment.stages.drops import fills_a_row, is_in_view, result_for, wrong_drop
from game.assessment.stages.examination import Subject, once
from game.assessment.stages.results import HIDDEN, Check, Judgement, Result, judged
from game.engine.rules import Move
from game.engine.searching import Searcher
from game.engine.well import EMPTY_WELL
from game.replay.playback import wells_after

_ONE_ROW = Filling("", [0])
_LOW_ROWS = 4  # a program that is limited in what it can do is tried on these alone


def checks(inputs: Inputs) -> Iterator[Check]:
    for filling in fillings(inputs.game):
        if files := inputs.files(filling.name, partial(_a_file, filling)):
            yield Check(Stage.CLEARING, filling.name, files, partial(_rows, filling))


def _a_file(filling: Filling, searcher: Searcher) -> Files:
    return [searcher.ending_in_view(filling.find(searcher) or [])]


def _rows(filling: Filling, subject: Subject, files: Files) -> Result:
    if absent := absence_of(subject, files[0][-1].piece):
        return absent
    result = _first_judged(subject, _inputs(filling, subject, files))
    if filling.gap is not None and result.judgement is Judgement.RIGHT:
        # Or a program with no clearing at all would earn this.
        result = _first_judged(subject, _inputs(_ONE_ROW, subject, []))
    if result.fault and result.fault.pattern is Pattern.ROW_STAYS and _never_clears(subject):
        return result._replace(judgement=Judgement.NOT_WRITTEN)
    return result


@once
def _never_clears(subject: Subject) -> bool:
    return _first_judged(subject, _inputs(_ONE_ROW, subject, [])).judgement is Judgement.WRONG


def _first_judged(subject: Subject, files: Iterator[Sequence[Move]]) -> Result:
    """The result on the first file whose well no known fault decides."""
    observer, is_sure = subject.observer, partial(_is_sure, subject)
    for moves in (moves for moves in files if is_in_view(subject, moves)):
        drop = wrong_drop(observer, moves)
        played = drop.moves if drop else moves
        seen = [observer.see(played)] if fills_a_row(subject.game, played) else []
        if not drop:
            return judged(None, seen)
        if drop.stage is Stage.CLEARING and is_sure(drop):
            return result_for(subject, drop, is_sure)._replace(seen=seen)
        if drop.stage is not Stage.CLEARING and not subject.fault_at(drop.stage):
            return result_for(subject, drop, is_sure)
    return HIDDEN


def _inputs(filling: Filling, subject: Subject, usual: Files) -> Iterator[Sequence[Move]]:
    """The usual input, and then others that are made of what the program gets right."""
    yield from filter(subject.can_play, usual)
    if max(filling.rows) < _LOW_ROWS:
        yield from files_filling(_repertoire(subject), filling)
    if list(filling.rows) == [0]:
        for row in (1, 2):
            yield from files_filling(_repertoire(subject), filling._replace(rows=[row]))


def _is_sure(subject: Subject, drop: Finding) -> bool:
    """Whether a faulty fall cannot be what spoils the drop that should clear."""
    is_plain = drop.pattern in (Pattern.ROW_STAYS, Pattern.CLEARS_UNASKED)
    if is_plain or not subject.fault_at(Stage.FALLING):
        return True
    before, last = [EMPTY_WELL, *wells_after(subject.game, drop.moves[:-1])][-1], drop.moves[-1]
    if falls_right := reliable_drops(_repertoire(subject)):
        return falls_right(before, last)
    return contact_of(subject.game.grid, before, last).is_clear


@once
def _repertoire(subject: Subject) -> Repertoire:
    pairs = subject.pairs.values() if subject.fault_at(Stage.FALLING) else []
    right = tuple(filter(subject.observer.is_right, pairs))
    return subject.repertoire._replace(right_pairs=right if len(right) < len(pairs) else None)
