"""Whether one move gets from the file into a picture at all, and a way around it if not."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import and_
from typing import NamedTuple

from game.diagnosis import probes, views
from game.diagnosis.findings import Finding, found
from game.diagnosis.observing import Feed, Observer, trouble
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.views import View
from game.diagnosis.workarounds import Workaround, repeat_last, workarounds
from game.engine import squares
from game.engine.rules import Game, Move, legal_moves
from game.wording import counted

_SAMPLE_SIZE = 6


class Merit(NamedTuple):
    """How many of the sample's pieces are..."""

    right: int
    whole: int  # on the floor, with all their squares
    played: int  # there, give or take a few squares


def sample_of(game: Game) -> list[Move]:
    """A few moves of different pieces, rotations and columns, away from the walls."""
    rotations = probes.by_rotation(legal_moves(game))
    stride = len(rotations) // _SAMPLE_SIZE + 1
    sample = []
    for index in range(_SAMPLE_SIZE):
        moves = rotations[index * stride % len(rotations)]
        inner = moves[1:-1] or moves
        sample.append((probes.middle(moves), inner[0], inner[-1])[index % 3])
    return list(dict.fromkeys(sample))


def get_started(observer: Observer, file_names: Sequence[str]) -> tuple[list[Finding], bool]:
    """The findings, and whether there is any use in going on."""
    game, sample = observer.game, sample_of(observer.game)
    observer.learn_format([[move] for move in sample])
    findings = []
    if _merit(observer, sample).right == len(sample):
        return _whole_picture(observer, sample), True
    if workaround := _workaround(observer, sample, file_names):
        findings.append(found(workaround.pattern, workaround.summary, sample[:1]))
    findings += _whole_picture(observer, sample)

    middles = map(probes.middle, probes.by_rotation(legal_moves(game)))
    if not any(observer.see([move]).well for move in middles):
        return [*findings, _nothing_played(observer, sample)], False
    wells = [observer.see([move]).well for move in sample]
    if len(set(wells)) == 1 < len(sample) and wells[0]:
        if squares.count(wells[0]) > game.grid.width * (game.grid.height - 1):
            return [
                found(Pattern.DIRTY_WELL, "Your well is full after one move.", sample[:1])
            ], False
        summary = "Your program prints the same well, whatever the move is."
        return [found(Pattern.NOTHING_PLAYED, summary, sample[:1])], False
    if all(map(_is_doubled, sample, wells)):
        summary = "The piece of a file's only line lands twice."
        return [*findings, found(Pattern.LINES, summary, sample[:1])], False
    columns, rows = _size(observer, sample)
    is_another_well = columns != game.grid.width and rows != game.grid.height
    is_readable = _has_right_size(observer, sample) or observer.view != View()
    return findings, is_readable and not is_another_well


def _merit(observer: Observer, sample: Sequence[Move]) -> Merit:
    grid, right, whole, played = observer.game.grid, 0, 0, 0
    for move in sample:
        well, size = observer.see([move]).well or 0, len(move.shape.squares)
        right += observer.is_right([move])
        whole += squares.count(well) == size and bool(squares.below(grid, well, 1))
        played += bool(well) and abs(squares.count(well) - size) < size
    return Merit(right, whole, played)


def _is_doubled(move: Move, well: int | None) -> bool:
    return bool(well and well & move.bits == move.bits) and (
        squares.count(well or 0) == 2 * len(move.shape.squares)
    )


def _has_right_size(observer: Observer, sample: Sequence[Move]) -> bool:
    return _size(observer, sample) == (observer.game.grid.width, observer.game.grid.height)


def _size(observer: Observer, sample: Sequence[Move]) -> tuple[int, int]:
    return max(observer.printout([move], observer.feed(f"{move.text}\n")).size for move in sample)


def _workaround(
    observer: Observer, sample: Sequence[Move], file_names: Sequence[str]
) -> Workaround | None:
    """Another way to give the file, if the program then plays it. The observer keeps to it."""
    game, before, output_format = observer.game, _merit(observer, sample), observer.output_format
    has_extra_board = any(len(observer.see([move]).wells) > 1 for move in sample)
    is_stuck = 2 * before.played < len(sample) or has_extra_board
    for workaround in workarounds(game, file_names):
        observer.feed = workaround.feed
        if observer.run(workaround.feed(f"{sample[0].text}\n")).symptom:
            continue
        if not before.played:
            observer.learn_format([[move] for move in sample[:2]])
        if observer.see(sample[:1]).well or workaround.pattern is Pattern.SPELLING:
            after = (
                _merit(observer, sample) if is_stuck or observer.is_right(sample[:1]) else before
            )
            # A line that was played rightly as it stood shows that the reading is not at fault.
            is_fixed = is_stuck and not before.right and 3 * after.whole >= 2 * len(sample)
            if after.right == len(sample) or is_fixed:
                return workaround
    observer.feed = Feed
    if observer.output_format != output_format:
        observer.learn_format([[move] for move in sample])
    return None


def _whole_picture(observer: Observer, sample: Sequence[Move]) -> list[Finding]:
    """Tries the readings in which the pieces are right and the picture is not."""
    grid, before, size = observer.game.grid, _merit(observer, sample), _size(observer, sample)
    wells = [observer.see([move]).well or 0 for move in sample]
    if not any(wells):
        return []
    if not _has_right_size(observer, sample):
        # The fault of format says it all, so these are only worked around.
        for right, up in product((0, 1, -1), (0, 1, -1, -2)):
            observer.view = views.shifted(grid, size, right, up)
            if 3 * _merit(observer, sample).right >= 2 * len(sample):
                return []
    elif before.right < len(sample):
        candidates, floor = [*views.rearranged(grid)], squares.whole_row(grid, 0)
        candidates += [views.shifted(grid, size, 0, up) for up in (-1, -2, 1)]
        if always := reduce(and_, wells):
            strays = counted(squares.count(always), "square")
            summary = f"Your well shows {strays} that no piece put there."
            candidates.append(View(summary, Pattern.DIRTY_WELL, toggled=always))
        for view, must_be_right in (*product(candidates, [True]), *product(candidates, [False])):
            observer.view = view
            after = _merit(observer, sample)
            is_fixed = not (must_be_right or before.whole or view.hidden & floor) and (
                after.whole == len(sample) and _stacks_up(observer, sample)
            )
            if is_fixed or after.right == len(sample):
                return [found(view.pattern, view.summary, sample[:1])]
    observer.view = View()
    return []


def _stacks_up(observer: Observer, sample: Sequence[Move]) -> bool:
    """A piece that never falls also looks like a well upside down, until a second one comes."""
    move = sample[0]
    if observer.feed is repeat_last or 2 * move.shape.height > observer.game.grid.height:
        return True
    return squares.count(observer.see([move, move]).well or 0) == 2 * len(move.shape.squares)


def _nothing_played(observer: Observer, sample: Sequence[Move]) -> Finding:
    game, moves = observer.game, sample[:1]
    sight, on_empty_file = observer.see(moves), observer.see([])
    outcome = sight.outcome
    if outcome.read_standard_input and not outcome.read_file:
        finding = found(Pattern.WRONG_FILE, "You read standard input, not the file.", moves)
        return finding._replace(symptom=outcome.symptom or finding.symptom)
    if outcome.symptom:
        if not on_empty_file.outcome.symptom:
            stage, when = Stage.FALLING, "With any one piece to drop"
        else:
            has_begun_a_well = game.output.wall and outcome.output.startswith(b"|")
            stage = Stage.PRINTING if has_begun_a_well else Stage.READING
            when = "On any file, even an empty one"
        return trouble(stage, when, moves, outcome)._replace(is_on_any_input=True)
    if outcome.read_file is False:
        words = "" if sight.wells else sight.words
        return found(Pattern.WRONG_FILE, f"Your program never reads the file.{words}", moves)
    if sight.wells:
        if game.output.every_drop and any(observer.see(sample[:2]).wells):
            summary = "Each well is printed before its piece has landed."
            return found(Pattern.PRINTS_TOO_SOON, summary, moves)
        return found(Pattern.NOTHING_PLAYED, "Your well stays empty, whatever the move is.", moves)
    if on_empty_file.wells or outcome.status or (game.output.every_drop and not outcome.output):
        summary = f"Given any one move, your program ends without printing a well.{sight.words}"
        return found(Pattern.NOTHING_PLAYED, summary, moves)
    summary = "There is no well in what your program prints." if sight.words else ""
    return found(
        Pattern.NO_WELL, f"{summary}{sight.words}" or "Your program prints nothing.", moves
    )
