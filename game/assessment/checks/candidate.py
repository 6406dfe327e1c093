"""A program that is being scored, with the pieces as it lands them, and what a check is."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from game.assessment.contacts import Way
from game.assessment.order import Stage
from game.assessment.repertoire import Moves, Repertoire, pairs_of
from game.engine import squares
from game.engine.rules import Game, Move, legal_moves, rotation_name
from game.engine.shapes import Shape
from game.engine.well import Grid, Well, row_pictures, to_bits
from game.observing.calibration import Obstacle, obstacle
from game.observing.landings import Landing, land, survey
from game.observing.observer import Observation, Observer

Rotation = tuple[str, int]
"""A piece's letter, and one of its rotations."""


class Loss(NamedTuple):
    """Why a check was not passed, and an input that shows it."""

    reason: str
    moves: Sequence[Move]
    is_untried: bool = False  # another fault was in the way


class Check(NamedTuple):
    stage: Stage
    name: str
    run: Callable[["Candidate"], Loss | None]


class Candidate:
    def __init__(self, observer: Observer, seed: int) -> None:
        self.observer, self.game, self.seed = observer, observer.game, seed

    @cached_property
    def obstacle(self) -> Obstacle | None:
        return obstacle(self.observer)

    @cached_property
    def landings(self) -> dict[Rotation, list[Landing]]:
        """Each rotation alone in the well: in the middle first, and then in other columns."""
        rotations = [] if self.obstacle else survey(self.observer)
        return {across[0].move[:2]: across for across in rotations}

    @cached_property
    def shapes(self) -> dict[Rotation, Shape]:
        """The shape that the program gives each rotation. One that never lands has none."""
        shapes = {rotation: self._shape(across) for rotation, across in self.landings.items()}
        return {rotation: shape for rotation, shape in shapes.items() if shape}

    @cached_property
    def moves(self) -> list[Move]:
        """Every move, with the shape and the column that the program gives it."""
        return [move for rotation in self.shapes for move in self._as_landed(rotation)]

    @cached_property
    def trusted(self) -> list[Move]:
        """The moves to build piles from: those of the right shape, if most are."""
        right = [move for move in self.moves if move.shape in self.game.pieces[move.piece]]
        return right if 2 * len(right) > len(self.moves) else self.moves

    @cached_property
    def pairs(self) -> dict[Way, tuple[Moves, bool]]:
        """Each way for each rotation to meet another piece, and whether it then falls right."""
        pairs = pairs_of(self.game, tuple(self.moves), tuple(self.trusted))
        self.observer.expect(pairs.values())
        return {way: (pair, self.falls_right(pair)) for way, pair in pairs.items()}

    @cached_property
    def repertoire(self) -> Repertoire:
        right = tuple(pair for pair, is_right in self.pairs.values() if is_right)
        return Repertoire(
            self.game, tuple(self.trusted), right if len(right) < len(self.pairs) else None
        )

    def lands_right(self, moves: Sequence[Move]) -> bool:
        """Whether the program gives each of these moves its right squares, when it is alone."""
        return all((move.piece, move.bits, move.rotation) in self._landed for move in moves)

    def missing(self, piece: str) -> Loss | None:
        """The loss of any check that needs this piece, if it never lands."""
        if any(name == piece for name, _ in self.shapes):
            return None
        moves = [next(move for move in legal_moves(self.game) if move.piece == piece)]
        reason = {
            None: f"{piece} never lands",
            Obstacle.NOTHING_LANDS: "no piece shows in the output",
            Obstacle.SAME_WELL: "the well is the same whatever the move is",
            Obstacle.LANDS_TWICE: "a file's only piece lands twice",
            Obstacle.UNREADABLE: "the well cannot be read",
        }[self.obstacle]
        return Loss(reason, moves, self.obstacle not in (None, Obstacle.SAME_WELL))

    def falls_right(self, moves: Sequence[Move]) -> bool:
        """Whether the last well is right, but for rows that were wrongly cleared."""
        seen = self.observer.see(moves)
        before, right = self.observer.right_before_and_after(moves)
        has_lost_squares = seen.well is not None and squares.without(before, seen.well)
        if seen.well == right or not (has_lost_squares and self.game.clears_rows):
            return seen.well == right
        return lacks_only_rows(self.game.grid, seen.well or 0, right)

    @cached_property
    def _landed(self) -> set[tuple[str, int, int]]:
        legal = {move.text: move.bits for move in legal_moves(self.game)}
        return {(m.piece, m.bits, m.rotation) for m in self.moves if legal.get(m.text) == m.bits}

    def _shape(self, across: Sequence[Landing]) -> Shape | None:
        move, counts = across[0].move, Counter(each.shape for each in across if each.shape)
        usual = max(counts, key=counts.__getitem__, default=None)
        if usual != move.shape and lacks_only_rows(self.game.grid, across[0].squares, move.bits):
            # A piece that sinks through the floor shows its whole shape on top of another.
            second = squares.without(self.observer.see([move, move]).well or 0, across[0].squares)
            if Landing.of(self.game, move, second).shape == move.shape:
                return move.shape
        return usual

    def _as_landed(self, rotation: Rotation) -> list[Move]:
        """The rotation in each column that the program can be made to put it in."""
        grid, shape, across = self.game.grid, self.shapes[rotation], self.landings[rotation]
        shifts = Counter(each.column - each.move.column for each in across if each.shape == shape)
        shift = max(shifts, key=shifts.__getitem__, default=0)
        seen, moves = {each.move.column: each for each in across}, []
        for column in range(grid.width - shape.width + 1):
            # A program that shifts its pieces reaches a wall only by a move that is not legal.
            text = self.game.notation.write(*rotation, column - shift)
            move = Move(*rotation, column, shape, to_bits(grid, shape.at(column, 0)), text)
            landing = seen.get(column - shift)
            if not landing and not 0 <= column - shift <= max(seen):
                landing = land(self.observer, move)
            if not landing or lacks_only_rows(grid, landing.squares, move.bits):
                moves.append(move)
        return moves


def lacks_only_rows(grid: Grid, seen: Well, right: Well) -> bool:
    """Whether `seen` has squares, in rows that are all rows of `right`, in their order."""
    seen_rows, right_rows = (
        row_pictures(grid, squares.below(grid, well, grid.height), "#", " ")
        for well in (seen, right)
    )
    while seen_rows and not seen_rows[0].strip():
        del seen_rows[0]
    while seen_rows and not seen_rows[-1].strip() and not squares.below(grid, seen, 1):
        del seen_rows[-1]  # it floats, which is for the check on the floor to judge
    remaining = iter(row for row in right_rows if row.strip())
    return bool(seen_rows) and all(row in remaining for row in seen_rows)


def named(game: Game, rotation: Rotation) -> str:
    word = "at" if game.notation.counts_turns else "in"
    return f"{rotation[0]} {word} {rotation_name(game, rotation[1])}"


def wrong(seen: Observation, otherwise: str) -> Loss:
    """The loss for a run that crashed or did not end, or else with this reason."""
    cause = f"the program {seen.outcome.cause}" if seen.outcome.symptom else otherwise
    return Loss(cause, seen.moves)
