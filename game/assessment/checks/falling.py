"""The checks of falling: each piece on the floor, on other pieces, and at the top."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from game.assessment.checks.candidate import Candidate, Check, Loss, Rotation, named, wrong
from game.assessment.contacts import contacts
from game.assessment.order import Stage
from game.assessment.repertoire import Moves
from game.engine.rules import Game, Move, legal_moves
from game.engine.searching import Searcher
from game.engine.well import EMPTY_WELL, full_rows, landing_row
from game.observing.distortions import Distorted
from game.observing.samples import by_rotation
from game.wording import as_clause

_RESTING = "rests-on"
_WAYS = {
    _RESTING: "is stopped by a square under any of its columns",
    "nested": "falls past squares that are not in its way",
    "overhang": "stops on an overhang",
}
_TOWERS_TRIED = 40

Rotations = Sequence[Rotation]


def checks(game: Game, seed: int) -> Iterator[Check]:
    """For each piece, or for each rotation in a game with one piece."""
    searcher, units = Searcher(game, seed), dict[str, list[Rotation]]()
    for first, *_ in by_rotation(legal_moves(game)):
        name = first.piece if len(game.pieces) > 1 else named(game, first[:2])
        units.setdefault(name, []).append(first[:2])
    possible = contacts(Searcher(game, 0))
    for name, rotations in units.items():
        ways = [way for *rotation, way in possible if tuple(rotation) in rotations]
        runs: dict[str, Callable[[Rotations, Candidate], Loss | None]] = {
            words: partial(_pairs, way)
            for way, words in _WAYS.items()
            if any(w.startswith(way) for w in ways)
        }
        can_rest = _WAYS[_RESTING] in runs
        runs = {"falls to the floor": _floor, **runs}
        if _tower(searcher, rotations):
            runs["lands in the top row"] = _top
        for words, run in runs.items():
            yield Check(
                Stage.FALLING, f"{name} {words}", partial(_if_it_stacks, run, rotations, can_rest)
            )


@lru_cache(1)
def falls_right(candidate: Candidate) -> bool:
    """Whether every piece that lands at all passes its checks of falling."""
    pieces: dict[str, list[Rotation]] = {}
    for rotation in candidate.shapes:
        pieces.setdefault(rotation[0], []).append(rotation)
    return all(is_right for _, is_right in candidate.pairs.values()) and not any(
        run(rotations, candidate) for rotations in pieces.values() for run in (_floor, _top)
    )


def _if_it_stacks(
    run: Callable[[Rotations, Candidate], Loss | None],
    rotations: Rotations,
    can_rest: bool,
    candidate: Candidate,
) -> Loss | None:
    """A piece that is only ever put on the floor has no falling to earn marks for."""
    if not any(rotation in candidate.shapes for rotation in rotations):
        moves = [move for move in legal_moves(candidate.game) if move[:2] in rotations][:1]
        reason = f"{named(candidate.game, rotations[0])} never lands"
        return candidate.missing(rotations[0][0]) or Loss(reason, moves)
    tried = _tried(_RESTING, rotations, candidate)
    if can_rest and not tried:
        moves = [candidate.landings[rotations[0]][0].move]
        return Loss("it could not be dropped on another piece", moves, is_untried=True)
    if can_rest and not any(is_right for _, is_right in tried):
        return wrong(candidate.observer.see(tried[0][0]), "it never comes to rest on another piece")
    return run(rotations, candidate)


def _tried(way: str, rotations: Rotations, candidate: Candidate) -> list[tuple[Moves, bool]]:
    pairs = candidate.pairs.items()
    return [pair for key, pair in pairs if key[:2] in rotations and key[2].startswith(way)]


def _pairs(way: str, rotations: Rotations, candidate: Candidate) -> Loss | None:
    """If the program's own shapes cannot meet in this way, the plainest way stands in."""
    tried = _tried(way, rotations, candidate) or _tried(_RESTING, rotations, candidate)
    pair = next((pair for pair, is_right in tried if not is_right), None)
    return wrong(candidate.observer.see(pair), "the second piece lands wrongly") if pair else None


def _floor(rotations: Rotations, candidate: Candidate) -> Loss | None:
    distortion = candidate.observer.distortion
    for rotation in filter(candidate.shapes.__contains__, rotations):
        shape, across = candidate.shapes[rotation], candidate.landings[rotation]
        if distortion.part is Distorted.FLOOR:
            return Loss(as_clause(distortion.claim), [across[0].move])
        if floating := [each.move for each in across if each.row and each.shape == shape]:
            return Loss("it stops above the floor", floating[:1])
        if not any(each.shape == shape for each in across):
            return Loss("it sinks through the floor", [across[0].move])
    return None


def _top(rotations: Rotations, candidate: Candidate) -> Loss | None:
    searcher = Searcher(candidate.game, candidate.seed, candidate.moves, bases=candidate.trusted)
    tower = _tower(searcher, rotations)
    if not tower or candidate.observer.distortion.hidden:
        return _pairs(_RESTING, rotations, candidate)
    if candidate.falls_right(tower):
        return None
    return wrong(candidate.observer.see(tower), "a pile that reaches the top goes wrong")


def _tower(searcher: Searcher, rotations: Rotations) -> list[Move]:
    """A narrow pile, with no full row, whose last piece is one of these and reaches the top row."""
    grid = searcher.game.grid
    bases, lasts = (
        [move for move in moves if move.column <= grid.width // 2 < move.column + move.shape.width]
        for moves in (searcher.moves, [m for m in searcher.every_move if m[:2] in rotations])
    )
    for _ in range(_TOWERS_TRIED if bases else 0):
        well, tower = EMPTY_WELL, list[Move]()
        for base in searcher.random.choices(bases, k=grid.height):
            for last in lasts:
                after = searcher.after(well, last, may_clear=False)
                top = landing_row(grid, well, last.bits) + last.shape.height
                if after and top == grid.height and not full_rows(grid, after):
                    return [*tower, last]
            if after := searcher.after(well, base, may_clear=False):
                well, tower = after, [*tower, base]
    return []
