"""Whether each line is played once, however it is spelt and however many there are."""

from collections.abc import Callable, Iterator, Sequence

from game.diagnosis.cases import Case
from game.diagnosis.findings import Finding, found, rotation_of, scoped
from game.diagnosis.observing import Feed, Observer, trouble
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.shrinking import shrink
from game.diagnosis.workarounds import repeat_last
from game.engine.rules import Game, Move, make_move
from game.engine.well import EMPTY_WELL, full_rows
from game.replay.playback import wells_after

_WHICH_LINES = {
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
_PADDINGS: tuple[Callable[[str], Feed], ...] = (
    repeat_last,
    lambda text: Feed("".join(text.splitlines(keepends=True)[:1]) + text),
    lambda text: Feed("".join(line * 2 for line in text.splitlines(keepends=True))),
)


def side_by_side(game: Game, moves: Sequence[Move], count: int) -> list[Move]:
    """Up to `count` moves in columns of their own, that fill no row."""
    chosen: list[Move] = []
    for move in sorted(moves, key=lambda move: move.column + move.shape.width):
        is_clear = not chosen or move.column >= chosen[-1].column + chosen[-1].shape.width
        together = sum(each.bits for each in [*chosen, move])
        if is_clear and len(chosen) < count and not full_rows(game.grid, together):
            chosen.append(move)
    return chosen


def which_lines(observer: Observer, usable: Sequence[Move]) -> tuple[Finding | None, bool]:
    """The finding, if any, and whether files of several lines can be relied on."""
    game = observer.game
    trio = side_by_side(game, [m for m in usable if m.rotation == usable[0].rotation], 3)
    trio = trio if len(trio) == 3 else side_by_side(game, usable, 3)
    if len(trio) < 3:
        return None, True
    is_padded = observer.feed is repeat_last
    sight = observer.see_plainly(trio) if is_padded else observer.see(trio)
    right = wells_after(game, trio)
    if sight.well == right[-1] and game.output.every_drop and len(sight.wells) < len(trio):
        observer.counts_boards = False
        summary = (
            f"For {len(trio)} moves there are only {len(sight.wells)} of the {len(trio)} wells."
        )
        return found(Pattern.PRINTS_TOO_SOON, summary, trio), True

    for plays, summary in _WHICH_LINES.items():
        played = [move for move, times in zip(trio, plays, strict=True) for _ in range(times)]
        if sight.well == wells_after(game, played)[-1] != right[-1]:
            if game.output.every_drop and len(sight.wells) == len(trio) != len(played):
                break  # every line was read, so the well lost its pieces
            kept_feed = observer.feed
            for observer.feed in _PADDINGS if is_padded or plays == (1, 0, 1) else ():
                if observer.is_right(trio):
                    return found(Pattern.LINES, summary, trio), True
            observer.feed = kept_feed
            return found(Pattern.LINES, summary, trio), False
    return None, not is_padded or observer.is_right(trio)


def plain(game: Game, moves: Sequence[Move]) -> list[Move]:
    """The same moves in the tidy spelling, without whole circles."""
    return [make_move(game, move.piece, rotation_of(game, move), move.column) for move in moves]


def spellings(
    observer: Observer, cases: Sequence[Case], turns_are_right: bool
) -> Iterator[Finding]:
    """Each spelling is compared with the program's own well for the tidy one."""
    game = observer.game

    def differs(moves: Sequence[Move]) -> bool:
        tidy = observer.see(plain(game, moves))
        return not tidy.outcome.symptom and observer.see(moves).well != tidy.well

    for is_large in (False, True) if turns_are_right else (False,):
        respelt = [
            case.moves
            for case in cases
            if case.stage is Stage.READING and list(case.moves) != plain(game, case.moves)
            if is_large == any(move.rotation != rotation_of(game, move) for move in case.moves)
        ]
        if failing := next(filter(differs, respelt), None):
            lines = [move for moves in (respelt if is_large else [failing]) for move in moves]
            wrong = [move for move in lines if differs([move])]
            moves = wrong[:1] or shrink(game, failing, differs)
            finding = _spelling_finding(observer, moves, is_large)
            yield (
                scoped(game, finding, wrong, lines)._replace(rotations=())
                if wrong and not is_large
                else finding
            )


def _spelling_finding(observer: Observer, moves: Sequence[Move], is_large: bool) -> Finding:
    move, sight = moves[-1], observer.see(moves)
    tidy = plain(observer.game, [move])[0].text
    if is_large:
        what = f"with {move.rotation:,} turns"
    elif move.text.split() == tidy.split():
        what = "with tabs" if "\t" in move.text and "  " not in move.text else "with more spaces"
    else:
        what = "in lower case" if move.text.islower() else "with an upper-case `R` or `C`"
        what = what if move.text.islower() or move.text.isupper() else "in mixed case"
    if sight.outcome.symptom:
        return trouble(Stage.READING, f"On a line {what}", moves, sight.outcome)
    how = "is not played" if sight.well in (None, EMPTY_WELL) else "lands wrongly"
    if is_large:
        summary = f"A line {what} {how}: `{move.text}` should land as `{tidy}` does."
        return found(Pattern.LARGE_COUNT, summary, moves)
    return found(Pattern.SPELLING, f"A line {what} {how}, unlike `{tidy}`.", moves)
