"""Whether each line is played once, however it is spelt and however many there are."""

from collections.abc import Sequence
from dataclasses import replace

from game.assessment.findings import Finding, aborted, found, scoped
from game.assessment.hints import Pattern
from game.assessment.order import PIECE_STAGES, Stage
from game.assessment.shrinking import shrink
from game.assessment.stages.context import Context, ProbeResult
from game.engine.rules import Move, rotation_of
from game.engine.well import EMPTY_WELL
from game.observing.lines import times_played
from game.observing.observer import Observer
from game.observing.samples import three_lines, tidied
from game.observing.workarounds import LINE_WORKAROUNDS, NO_WORKAROUND, Misreading

# By how often each of three lines is played.
_WHICH_LINES: dict[tuple[int, ...], str] = {
    (1, 0, 0): "Only line 1 is played.",
    (0, 0, 1): "Only the last line is played.",
    (1, 1, 0): "The last line is not played.",
    (0, 1, 1): "The first line is not played.",
    (1, 0, 1): "Only every other line is played.",
    (0, 1, 0): "Only every other line is played.",
    (1, 1, 2): "The last line is played twice.",
    (2, 1, 1): "The first line is played twice.",
    (2, 2, 2): "Every line is played twice.",
}


def probe_lines(context: Context) -> ProbeResult:
    """Tells which of three lines are played."""
    observer, three = context.observer, three_lines(context.game, context.usable)
    if not three:
        return ProbeResult()
    evidence = [observer.plain.see(moves) for moves in (three[:1], three)]
    if not observer.counts_boards:
        claim = f"For 3 moves there are only {len(observer.see(three).wells)} of the 3 wells."
        return ProbeResult([found(Pattern.PRINTS_TOO_SOON, claim, three)], evidence)
    is_aided = observer.workaround in LINE_WORKAROUNDS
    unaided = replace(observer, workaround=NO_WORKAROUND) if is_aided else observer
    claim = _WHICH_LINES.get(times_played(unaided, three), observer.workaround.claim * is_aided)
    if not claim:
        return ProbeResult([], evidence)
    moves = shrink(context.game, three, lambda moves: not unaided.is_right(moves))
    return ProbeResult([found(Pattern.LINES, claim, moves)], evidence)


def plays_several_lines(context: Context) -> bool:
    observer, three = context.observer, three_lines(context.game, context.usable)
    if not three or observer.is_right(three):
        return True
    return (
        times_played(observer, three) == (1, 1, 1) and observer.workaround not in LINE_WORKAROUNDS
    )


def probe_spellings(context: Context) -> ProbeResult:
    """Compares the well for each spelling with the program's own well for the tidy one."""
    observer, game, findings = context.observer, context.game, []
    if observer.workaround.misreading is Misreading.SPELLING:
        return ProbeResult()

    def differs(moves: Sequence[Move]) -> bool:
        tidy = observer.see(tidied(game, moves))
        return not tidy.outcome.symptom and observer.see(moves).well != tidy.well

    for is_large in (False,) if context.has_failed(*PIECE_STAGES) else (False, True):
        respelt = [
            case.moves
            for case in context.cases
            if case.stage is Stage.READING and list(case.moves) != tidied(game, case.moves)
            if is_large == any(move.rotation != rotation_of(game, move) for move in case.moves)
        ]
        if failing := next(filter(differs, respelt), None):
            lines = [move for moves in (respelt if is_large else [failing]) for move in moves]
            wrong = [move for move in lines if differs([move])]
            moves = wrong[:1] or shrink(game, failing, differs)
            finding = _spelling_finding(observer, moves, is_large)
            if wrong and not is_large:
                finding = scoped(game, finding, wrong, lines)._replace(rotations=())
            findings.append(finding)
    return ProbeResult(findings, [observer.plain.see(finding.moves) for finding in findings])


def _spelling_finding(observer: Observer, moves: Sequence[Move], is_large: bool) -> Finding:
    move, seen = moves[-1], observer.see(moves)
    tidy = tidied(observer.game, [move])[0].text
    if is_large:
        what = f"with {move.rotation:,} turns"
    elif move.text.split() == tidy.split():
        what = "with tabs" if "\t" in move.text and "  " not in move.text else "with more spaces"
    else:
        what = "in lower case" if move.text.islower() else "with an upper-case `R` or `C`"
        what = what if move.text.islower() or move.text.isupper() else "in mixed case"
    if seen.outcome.symptom:
        return aborted(Stage.READING, f"On a line {what}", seen)
    how = "is not played" if seen.well in (None, EMPTY_WELL) else "lands wrongly"
    if is_large:
        claim = f"A line {what} {how}: `{move.text}` should land as `{tidy}` does."
        return found(Pattern.LARGE_COUNT, claim, moves)
    return found(Pattern.SPELLING, f"A line {what} {how}, unlike `{tidy}`.", moves)
