"""The later checks of reading: the ways to write a move that the pentomino handout allows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from random import Random

from game.assessment.faults import Fault, aborted, found, scope_of
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import PIECE_STAGES, Stage
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import HIDDEN, Check, Result, result_of
from game.assessment.steps import Step
from game.engine.rules import Move, make_move
from game.engine.searching import Searcher
from game.engine.well import EMPTY_WELL
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.observing.samples import tidied
from game.observing.workarounds import Misreading

_STYLES: dict[str, Callable[[str, Random], str]] = {
    "lower case": lambda text, _: text.lower(),
    "upper case": lambda text, _: text.upper(),
    "mixed case": lambda text, random: "".join(random.choice((c.lower(), c.upper())) for c in text),
    "tabs": lambda text, _: text.replace(" ", "\t"),
    "wide spaces": lambda text, random: "".join(
        c + random.choice(("  ", "\t ", "     ")) if c == " " else c for c in text
    ),
}
_TURN_COUNTS = {  # All of these fit a C int.
    "4 turns": (4,),
    "5 to 9 turns": (5, 7),
    "10 to 99 turns": (10, 13, 27),
    "hundreds of turns": (130, 259, 1_002),
    "very many turns": (65_539, 1_000_001),
}


def checks(inputs: Inputs) -> Iterator[Check]:
    if not inputs.game.notation.counts_turns:
        return
    for name, restyle in _STYLES.items():
        files = inputs.files(name, partial(_restyled, restyle))
        yield Check(Stage.READING, name, files, partial(_spelling, False), Step.FINISH)
    for name, counts in _TURN_COUNTS.items():
        files = inputs.files(name, partial(_turned, counts))
        yield Check(Stage.READING, name, files, partial(_spelling, True), Step.FINISH)


def _restyled(restyle: Callable[[str, Random], str], searcher: Searcher) -> Files:
    by_piece = groupby(searcher.every_move, lambda move: move.piece)
    one_of_each = [searcher.random.choice(list(moves)) for _, moves in by_piece]
    return searcher.in_view(
        move._replace(text=restyle(move.text, searcher.random)) for move in one_of_each
    )


def _turned(counts: Sequence[int], searcher: Searcher) -> Files:
    game, turned = searcher.game, []
    for turns in counts:
        fitting = [
            m for m in searcher.every_move if m.rotation == turns % len(game.pieces[m.piece])
        ]
        # A symmetrical piece looks the same however its turns are misread.
        telling = [
            m for m in fitting if len(set(game.pieces[m.piece])) == len(game.pieces[m.piece])
        ]
        if fitting:
            move = searcher.random.choice(telling or fitting)
            turned.append(make_move(game, move.piece, turns, move.column))
    return searcher.in_view(turned)


def _spelling(is_large: bool, exam: Examination, files: Files) -> Result:
    """Compare the well for each file with the program's own well for the file's tidy spelling."""
    observer, game = exam.observer, exam.game

    def differs(moves: Sequence[Move]) -> bool:
        tidy = observer.see(tidied(game, moves))
        return not tidy.outcome.symptom and observer.see(moves).well != tidy.well

    if observer.workaround.misreading is Misreading.SPELLING:
        return HIDDEN
    if not (failing := next(filter(differs, files), None)):
        return result_of(None)
    if is_large and exam.fault_at(*PIECE_STAGES):
        return HIDDEN
    if known := _known_fault(exam, is_large):
        return result_of(known, [observer.plain.see(known.moves)])
    wrong: list[Move] = []
    with suppress(OutOfTimeError):
        wrong += (move for move in failing if differs([move]))
    fault = _spelling_fault(observer, wrong[:1] or shrink(game, failing, differs), is_large)
    fault = replace(fault, can_wait=True)
    if wrong and not is_large and fault.symptom is not Symptom.HANG:
        fault = replace(scope_of(game, wrong, failing).given_to(fault), rotations=())
    kept = exam.confirmed(fault)
    return result_of(kept, [observer.plain.see(kept.moves)]) if kept else HIDDEN


def _known_fault(exam: Examination, is_large: bool) -> Fault | None:
    """Return the one fault that stands for all the styles, or the one for all the large counts."""
    for fault in exam.faults:
        tidy = tidied(exam.game, fault.moves)
        has_large_count = [m.rotation for m in fault.moves] != [m.rotation for m in tidy]
        if list(fault.moves) != tidy and has_large_count == is_large:
            return fault
    return None


def _spelling_fault(observer: Observer, moves: Sequence[Move], is_large: bool) -> Fault:
    """Make the fault for a line that works only in its tidy spelling."""
    move, seen = moves[-1], observer.see(moves)
    tidy = tidied(observer.game, [move])[0].text
    if is_large:
        what = f"with {move.rotation:,} turns"
    elif move.text.split() == tidy.split():
        what = "with tabs" if "\t" in move.text and "  " not in move.text else "with more spaces"
    elif move.text.islower():
        what = "in lower case"
    else:
        what = "with an upper-case `R` or `C`" if move.text.isupper() else "in mixed case"
    if seen.outcome.symptom:
        return aborted(Stage.READING, f"On a line {what}", seen)
    how = "is not played" if seen.well in (None, EMPTY_WELL) else "lands wrongly"
    if is_large:
        claim = f"A line {what} {how}: `{move.text}` should land as `{tidy}` does."
        return found(Pattern.LARGE_COUNT, claim, moves)
    return found(Pattern.SPELLING, f"A line {what} {how}, unlike `{tidy}`.", moves)
