"""The checks of clearing: one row or several, low or high, and rows that must stay."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice

from game.assessment.faults import Fault, idle
from game.assessment.inputs.contacts import contact_of
from game.assessment.inputs.fillings import Filling, fillings
from game.assessment.inputs.repertoire import Repertoire, files_filling, reliable_drops
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.inputs.shrinking import is_legal, shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import absence_of
from game.assessment.stages.drops import fills_a_row, is_in_view, result_for, wrong_drop
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import HIDDEN, Check, Judgement, Result, result_of
from game.assessment.steps import Step
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.searching import Searcher
from game.replay.playback import last_well, play_moves, wells_after

_ONE_ROW = Filling("", [0])
_OWN_FILES = 3
_LOW_ROWS = 4  # A program that is limited in what it can do is tried on these alone.


def checks(inputs: Inputs) -> Iterator[Check]:
    step = Step.CLEAR if inputs.game.clears_rows else Step.FINISH
    for filling in fillings(inputs.game):
        if files := inputs.files(filling.name, partial(_a_file, filling)):
            yield Check(Stage.CLEARING, filling.name, files, partial(_rows, filling), step)


def _a_file(filling: Filling, searcher: Searcher) -> Files:
    return [searcher.ending_in_view(filling.find(searcher) or [])]


def _rows(filling: Filling, exam: Examination, files: Files) -> Result:
    """Check that the rows of one filling are cleared, or that they stay if they should."""
    if absent := absence_of(exam, files[0][-1].piece):
        return absent
    if (known := exam.fault_at(Stage.CLEARING)) and known.is_idle:
        return result_of(known, [exam.observer.see(known.moves)])
    result = _first_result(exam, _inputs(filling, exam, files))
    if filling.gap is not None and result.judgement is Judgement.RIGHT:
        # Or a program with no clearing at all would earn this.
        result = _first_result(exam, _inputs(_ONE_ROW, exam, []))
    return result


def idle_clearing(exam: Examination) -> list[Fault]:
    """Return a fault if a full row stays wherever one is made.

    Where pieces fall wrongly, a row may not fill as it should. Such a file counts neither way.
    """
    files = [moves for moves in exam.files if exam.can_play(moves)]
    if len(files) < len(exam.files) or exam.fault_at(Stage.FALLING):
        files += islice(_inputs(_ONE_ROW, exam, []), _OWN_FILES)
    stays = []
    for moves in files:
        start = _up_to_the_first_clear(exam.game, moves)
        if not start or not is_in_view(exam, start):
            continue
        if _keeps_its_full_row(exam, start):
            stays.append(start)
        elif exam.observer.is_right(start) or not exam.fault_at(Stage.FALLING):
            return []
    if not stays:
        return []
    moves = shrink(exam.game, min(stays, key=len), partial(_keeps_its_full_row, exam))
    return exam.all_confirmed([idle(Pattern.ROW_STAYS, "Full rows do not clear yet.", moves)])


def _up_to_the_first_clear(game: Game, moves: Sequence[Move]) -> Sequence[Move]:
    numbers = (number for number, drop in enumerate(play_moves(game, moves), 1) if drop.cleared)
    return moves[: next(numbers, 0)]


def _keeps_its_full_row(exam: Examination, moves: Sequence[Move]) -> bool:
    """Return whether the last move fills a row, and the well is as if rows never cleared."""
    if _up_to_the_first_clear(exam.game, moves) != moves:
        return False
    uncleared = wells_after(exam.game._replace(clears_rows=False), moves)
    return len(uncleared) == len(moves) and exam.observer.see(moves).well == uncleared[-1]


def _first_result(exam: Examination, files: Iterator[Sequence[Move]]) -> Result:
    """Return the result of the first file whose well no known fault decides."""
    observer, is_sure = exam.observer, partial(_is_sure, exam)
    for moves in (moves for moves in files if is_in_view(exam, moves)):
        drop = wrong_drop(observer, moves)
        played = drop.moves if drop else moves
        seen = [observer.see(played)] if fills_a_row(exam.game, played) else []
        if not drop:
            return result_of(None, seen)
        if drop.stage is Stage.CLEARING and is_sure(drop):
            return result_for(exam, drop, is_sure)._replace(seen=seen)
        if drop.stage is not Stage.CLEARING and not exam.fault_at(drop.stage):
            return result_for(exam, drop, is_sure)
    return HIDDEN


def _inputs(filling: Filling, exam: Examination, usual: Files) -> Iterator[Sequence[Move]]:
    """Yield the usual input, and then others made of moves that the program gets right."""
    yield from filter(exam.can_play, usual)
    if max(filling.rows) < _LOW_ROWS:
        yield from files_filling(_repertoire(exam), filling)
    if list(filling.rows) == [0]:
        for row in (1, 2):
            yield from files_filling(_repertoire(exam), filling._replace(rows=[row]))


def _is_sure(exam: Examination, drop: Fault) -> bool:
    """Return whether the drop that should clear is wrong for a reason other than a faulty fall."""
    is_plain = drop.pattern in (Pattern.ROW_STAYS, Pattern.CLEARS_UNASKED)
    if is_plain or not exam.fault_at(Stage.FALLING):
        return True
    *earlier, last = drop.moves
    farthest = max(earlier, key=lambda move: abs(move.column - last.column), default=None)
    unfilled = [*(move for move in earlier if move is not farthest), last]
    if not is_legal(exam.game, unfilled) or not exam.observer.is_right(unfilled):
        return False  # The drop goes wrong even where it fills no row.
    before = last_well(exam.game, earlier)
    after = exam.observer.see(drop.moves).well
    if after is not None and fills_a_row(exam.game, drop.moves):
        lost = squares.count(before) + len(last.shape.squares) - squares.count(after)
        if 2 * lost <= exam.game.grid.width:
            return False  # No row has gone, so there may be no clearing to blame.
    if falls_right := reliable_drops(_repertoire(exam)):
        return falls_right(before, last)
    return contact_of(exam.game.grid, before, last).is_clear


@lru_cache(1)
def _repertoire(exam: Examination) -> Repertoire:
    pairs = exam.pairs.values() if exam.fault_at(Stage.FALLING) else []
    right = tuple(filter(exam.observer.is_right, pairs))
    return exam.repertoire._replace(right_pairs=right if len(right) < len(pairs) else None)
