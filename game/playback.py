"""Playing a moves file from top to bottom, in constant memory."""

from collections.abc import Iterable, Iterator

from game import limits
from game.errors import Problem
from game.movefile import MoveFile
from game.outputs import Step
from game.rules import Game, Move, drop
from game.well import EMPTY_WELL, stack_height
from game.wording import counted


class Playback:
    """Yields each drop before the first problem. Afterwards `problems` lists the bad lines."""

    def __init__(self, file: MoveFile) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.overflow: Step | None = None

    def __iter__(self) -> Iterator[Step]:
        game, well = self.file.game, EMPTY_WELL
        ceiling = game.grid.ceiling
        for line, entry in self.file.entries:
            if isinstance(entry, Move):
                well, row, cleared = drop(game, well, entry)
                if well >= ceiling:  # `overflows`, without the call
                    self._note_overflow((entry, well, row, cleared, line))
                    break
                yield entry, well, row, cleared, line
            elif entry:
                self.problems.append(entry._replace(line=line))
                break
        self._note_later_problems()

    def _note_overflow(self, step: Step) -> None:
        move, well, _, _, line = step
        grid = self.file.game.grid
        excess = counted(stack_height(grid, well) - grid.height, "row")
        cause = (
            f"the well overflows: {move.piece} sticks out {excess} above the top. "
            f"Every square must end up within the well's {counted(grid.height, 'row')}."
        )
        self.overflow = step
        self.problems.append(Problem(cause, line, move.text))

    def _note_later_problems(self) -> None:
        for line, entry in self.file.entries:
            if isinstance(entry, Problem):
                if len(self.problems) == limits.PROBLEMS_LISTED:
                    self.problems.append(Problem("more bad lines follow from here on.", line))
                    return
                self.problems.append(entry._replace(line=line))


def play_moves(game: Game, moves: Iterable[Move]) -> Playback:
    """Play moves that come from no file."""
    return Playback(MoveFile(game, (), enumerate(moves, 1)))
