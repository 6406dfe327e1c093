"""Searches for moves that do what random ones almost never do.

Effort is counted, never timed, so a seed gives the same moves on any machine. Every piece lands
wholly inside the well, since the handouts do not say what else should happen.
"""

from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from operator import itemgetter
from random import Random
from typing import TypeVar

from game.engine import squares
from game.engine.rules import Game, Move, drop, legal_moves, overflows
from game.engine.well import EMPTY_WELL, Well, full_rows, landing_row, to_bits

_T = TypeVar("_T")
DropTest = Callable[[Well, Move], bool]

_BEAM_WIDTH = 24
_MOVES_PER_WELL = 80
_MOVES_IN_A_LONG_GAME = 45
_LONGEST_FILLING = 200
_ROOMY_AREA = 120
_MOST_REWINDS = 40
_LONGEST_REWIND = 30
_RANDOM_COLUMNS = 0.2  # In a long game, this share of the moves does not go in the lowest column.


class Searcher:
    def __init__(
        self,
        game: Game,
        seed: int,
        moves: Sequence[Move] | None = None,
        allows: DropTest | None = None,
    ) -> None:
        """Prepare to search these `moves`. Only a drop that `allows` accepts may fill a row."""
        self.game, self.random, self._allows = game, Random(seed), allows
        self.every_move = list(legal_moves(game) if moves is None else moves)
        self.moves = list({move.bits: move for move in reversed(self.every_move)}.values())
        self._moves_over: list[list[Move]] = [[] for _ in range(game.grid.width)]
        for move in self.moves:
            for column in move.columns:
                self._moves_over[column].append(move)

    def after(self, well: Well, move: Move, may_clear: bool = True) -> Well | None:
        """Return the well after a move, or None if the piece sticks out or clears unasked."""
        well, row, cleared = drop(self.game, well, move)
        fits = row + move.shape.height <= self.game.grid.height
        return well if fits and (may_clear or not cleared) else None

    def in_view(self, moves: Iterable[Move]) -> list[list[Move]]:
        """Share moves out among as few files as keep every square in the last well."""
        files: list[list[Move]] = []
        well: Well | None = None
        for move in moves:
            well = self.after(well, move, may_clear=False) if well else None
            if not well:
                well = self.after(EMPTY_WELL, move)
                files.append([])
            files[-1].append(move)
        return files

    def ending_in_view(self, moves: list[Move]) -> list[Move]:
        """Add a move if the last well is empty, or a program that drops nothing would pass."""
        well = EMPTY_WELL
        for move in moves:
            well, _, _ = drop(self.game, well, move)
        if well or not moves:
            return moves
        return moves + [move for move in self.every_move if self.after(EMPTY_WELL, move)][:1]

    def at_random(self, length: int) -> list[Move]:
        """Return up to `length` random moves, leaving out those that do not fit."""
        well, moves = EMPTY_WELL, []
        for move in self.random.choices(self.every_move, k=length):
            if (after := self.after(well, move)) is not None:
                well = after
                moves.append(move)
        return moves

    def long_game(self, length: int) -> list[Move]:
        """Return up to `length` moves that keep the stack tidy, backing out of dead ends."""
        grid = self.game.grid
        played: list[Move] = []
        longest: list[Move] = []
        wells, rewinds = [EMPTY_WELL], _MOST_REWINDS
        for _ in range(2 * length):
            choices = [
                (squares.untidiness(grid, after), after, move)
                for move in self.some(
                    self._moves_over[self._deepest(wells[-1])], _MOVES_IN_A_LONG_GAME
                )
                if (after := self.after(wells[-1], move)) is not None
            ]
            if choices:
                _, well, move = min(choices, key=itemgetter(0))
                played.append(move)
                wells.append(well)
            elif rewinds:
                rewinds -= 1
                longest = max(longest, played[:], key=len)
                del played[-self.random.randint(1, _LONGEST_REWIND) :]
                del wells[len(played) + 1 :]
            if len(played) == length or not (choices or rewinds):
                break
        return max(longest, played, key=len)

    def filling(
        self, rows: Sequence[int], reach_top: bool = False, gap: int | None = None
    ) -> list[Move] | None:
        """Beam-search for moves whose last one completes all of these rows, and no other.

        With a `gap`, that one column is left empty instead.
        """
        game, grid = self.game, self.game.grid
        if not 0 <= min(rows) <= max(rows) < grid.height:
            return None
        wanted = to_bits(grid, ((x, y) for x in range(grid.width) if x != gap for y in rows))
        top_row = squares.whole_row(grid, grid.height - 1)
        if not wanted:
            return None
        beneath = squares.shadow(grid, wanted)
        # A large area needs many moves, so it gets a narrow beam.
        width = max(1, _BEAM_WIDTH * _ROOMY_AREA // max(_ROOMY_AREA, squares.count(beneath)))
        columns = range(grid.width)[:: self.random.choice((1, -1))]

        beam: list[tuple[Well, list[Move]]] = [(EMPTY_WELL, [])]
        for _ in range(_LONGEST_FILLING):
            found: dict[Well, tuple[float, Well, list[Move]]] = {}
            for well, moves in beam:
                gaps = squares.without(wanted, well)
                column = next(x for x in columns if gaps & squares.whole_column(grid, x))
                for move in self.some(self._moves_over[column]):
                    landed = move.bits << landing_row(grid, well, move.bits) * grid.stride
                    if landed >> grid.stride & gaps & ~landed:
                        continue  # This move covers a gap just below it, as most do.
                    after = well | landed
                    if overflows(game, after) or after in found:
                        continue
                    covered = squares.shadow(grid, after)
                    full = full_rows(grid, after)
                    left = squares.without(wanted, after)
                    if covered & left or (full and (left or gap is not None)):
                        continue
                    if self._allows and not self._allows(well, move):
                        continue
                    if left:
                        progress = squares.count(covered & beneath) + 3 * self.random.random()
                        found[after] = progress, after, [*moves, move]
                    elif len(full) in (0, len(rows)) and (after & top_row or not reach_top):
                        return [*moves, move]
            beam = [(well, moves) for _, well, moves in nlargest(width, found.values())]
            if not beam:
                break
        return None

    def some(self, moves: Sequence[_T], most: int = _MOVES_PER_WELL) -> Sequence[_T]:
        return self.random.sample(moves, min(len(moves), most))

    def _deepest(self, well: Well) -> int:
        """Return the lowest column, or now and then any column. Only moves over it are tried."""
        if self.random.random() < _RANDOM_COLUMNS:
            return self.random.randrange(self.game.grid.width)
        grid = self.game.grid
        covered = squares.shadow(grid, well)
        return min(range(grid.width), key=lambda x: covered & squares.whole_column(grid, x))
