"""Finding ways around a program's faults in printing and reading, so that later ones can show."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat
from game.engine import squares
from game.engine.rules import Game, Move, legal_moves
from game.observing.distortions import Distorted, Distortion, find_distortion
from game.observing.landings import usable_moves
from game.observing.observer import Observer, Runner
from game.observing.samples import by_rotation, middle, sample_of, three_lines, unturned_moves
from game.observing.workarounds import LINE_WORKAROUNDS, Misreading, workarounds
from game.replay.playback import last_well

_MOST = 2 / 3  # The rest of the sample may have faults of their own, such as a typo in a shape.


class Obstacle(Enum):
    """The reasons why not even one move can be followed from the file into the printed well."""

    NOTHING_LANDS = auto()
    SAME_WELL = auto()
    LANDS_TWICE = auto()
    UNREADABLE = auto()


class _Tally(NamedTuple):
    """How well a program plays the sample's moves. Each figure is a share of them, from 0 to 1."""

    right: float
    whole: float  # These are on the floor, with all their squares.
    played: float  # These show, give or take a few squares.


def calibrate(
    game: Game, run: Runner, file_names: Sequence[str] = (), places_one_piece: bool = False
) -> Observer:
    """Make an observer for this program. `file_names` are those that its source mentions.

    A program that `places_one_piece` rightly needs no way around its file or its picture.
    """
    sample = sample_of(game)
    observer = _with_format(Observer(game, run, OutputFormat.of(game)), sample)
    if places_one_piece:
        return _with_every_line(observer)
    if _tally(observer, sample).right < 1:
        observer = _with_workaround(observer, sample, file_names)
    observer = _with_distortion(observer, sample)
    return observer if obstacle(observer) else _with_every_line(observer)


def obstacle(observer: Observer) -> Obstacle | None:
    """Return what keeps a single move from being seen in the program's output, or None."""
    game, sample = observer.game, sample_of(observer.game)
    wells = [observer.see([move]).well or 0 for move in sample]
    if not any(observer.see([middle(each)]).well for each in by_rotation(legal_moves(game))):
        return Obstacle.NOTHING_LANDS
    if len(sample) > 1 and len(set(wells)) == 1 and wells[0]:
        return Obstacle.SAME_WELL
    if all(
        well & move.bits == move.bits and squares.count(well) == 2 * squares.count(move.bits)
        for move, well in zip(sample, wells, strict=True)
    ):
        return Obstacle.LANDS_TWICE
    columns, rows = _size(observer, sample)
    wrong_sides = (columns != game.grid.width) + (rows != game.grid.height)
    allowed = 1 if observer.distortion.part else 0
    is_readable = wrong_sides <= allowed or _tally(observer, sample).right == 1
    return None if is_readable else Obstacle.UNREADABLE


def _tally(observer: Observer, sample: Sequence[Move]) -> _Tally:
    grid, right, whole, played = observer.game.grid, 0, 0, 0
    for move in sample:
        well = observer.see([move]).well or 0
        size = len(move.shape.squares)
        right += observer.is_right([move])
        whole += squares.count(well) == size and bool(squares.below(grid, well, 1))
        played += bool(well) and abs(squares.count(well) - size) < size
    return _Tally(right / len(sample), whole / len(sample), played / len(sample))


def _size(observer: Observer, sample: Sequence[Move]) -> tuple[int, int]:
    return max(observer.printout([move]).size for move in sample)


def _with_format(observer: Observer, sample: Sequence[Move]) -> Observer:
    outputs = [([move], observer.lines([move])) for move in sample]
    return replace(observer, output_format=best_format(observer.game, outputs))


def _with_workaround(
    observer: Observer, sample: Sequence[Move], file_names: Sequence[str]
) -> Observer:
    """Return an observer that gives the file in another way, if the program then plays it."""
    before, first = _tally(observer, sample), sample[:1]
    has_extra_board = any(len(observer.see([move]).wells) > 1 for move in sample)
    is_stuck = before.played < 1 / 2 or has_extra_board
    for workaround in workarounds(observer.game, file_names):
        other = replace(observer, workaround=workaround)
        if other.outcome(first).symptom:
            continue
        if not before.played:
            other = _with_format(other, sample[:2])
        may_help = other.see(first).well or workaround.misreading is Misreading.SPELLING
        if may_help and (is_stuck or other.is_right(first)):
            after = _tally(other, sample)
            # A line that was played rightly as it stood shows that the reading is not at fault.
            is_new_file = workaround.misreading is Misreading.FILE and not before.played
            landed = after.played if is_new_file else after.whole
            is_better = is_stuck and not before.right and landed >= _MOST
            if after.right == 1 or (is_better and obstacle(observer) is not Obstacle.LANDS_TWICE):
                return other
    return observer


def _with_distortion(observer: Observer, sample: Sequence[Move]) -> Observer:
    """Return an observer that reads the picture another way, if the pieces then come out."""
    grid = observer.game.grid
    before = _tally(observer, sample)
    size = _size(observer, sample)
    wells = [observer.see([move]).well or 0 for move in sample]
    if not any(wells) or (before.right == 1 and size == (grid.width, grid.height)):
        return observer

    def makes_right(distortion: Distortion) -> bool:
        enough = _MOST if distortion.part is Distorted.SIZE else 1
        return _tally(replace(observer, distortion=distortion), sample).right >= enough

    def makes_whole(distortion: Distortion) -> bool:
        if before.whole or distortion.part is Distorted.SIZE or distortion.hides_floor(grid):
            return False
        other = replace(observer, distortion=distortion)
        return _tally(other, sample).whole == 1 and _stacks_up(other, sample[0])

    found = (find_distortion(grid, size, wells, fits) for fits in (makes_right, makes_whole))
    return replace(observer, distortion=next(filter(None, found), Distortion()))


def _stacks_up(observer: Observer, move: Move) -> bool:
    """Return whether a second piece adds squares to the first.

    Until it comes, a piece that never falls also looks like a well that is upside down.
    """
    if observer.workaround in LINE_WORKAROUNDS or 2 * move.shape.height > observer.game.grid.height:
        return True
    return squares.count(observer.see([move, move]).well or 0) == 2 * len(move.shape.squares)


def _with_every_line(observer: Observer) -> Observer:
    """Return an observer that works around skipped lines, and boards that are left out."""
    game, moves = observer.game, unturned_moves(observer.game)
    if not three_lines(game, moves):
        moves = list(legal_moves(game))
    if (three := three_lines(game, moves)) and not observer.is_right(three):
        three = three_lines(game, usable_moves(observer, moves))
    if not three or observer.is_right(three):
        return observer
    seen = observer.see(three)
    if seen.well == last_well(game, three) and len(seen.wells) < len(three):
        return replace(observer, counts_boards=False)
    others = (replace(observer, workaround=each) for each in LINE_WORKAROUNDS)
    return next((other for other in others if other.is_right(three)), observer)
