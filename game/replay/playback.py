"""Playing a moves file from top to bottom, in constant memory."""

from collections.abc import Iterable, Iterator, Sequence

from game import limits
from game.engine.rules import Drop, Game, Move, drop, overflows
from game.engine.well import EMPTY_WELL, Well, stack_height
from game.errors import Problem
from game.formats.movefile import WRAPPING, MoveFile
from game.formats.outputs import print_drops
from game.wording import counted


class Playback:
    """Plays a file. Iterating yields each drop before the first problem, and fills `problems`."""

    def __init__(self, file: MoveFile) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []  # These are about what follows the last move.
        self.overflow: Drop | None = None

    def __iter__(self) -> Iterator[Drop]:
        game = self.file.game
        well = EMPTY_WELL
        for line, entry in self.file.entries:
            if isinstance(entry, Move):
                well, row, cleared = drop(game, well, entry)
                if overflows(game, well):
                    self._note_overflow(Drop(entry, well, row, cleared, line))
                    break
                yield Drop(entry, well, row, cleared, line)
            elif entry:
                self.problems.append(entry._replace(line=line))
                break
        self._note_later_problems()

    def output(self) -> Iterator[str]:
        """Yield what a right program prints, up to the first problem."""
        return print_drops(self.file.game, self)

    def _note_overflow(self, last: Drop) -> None:
        move, well, _, _, line = last
        grid = self.file.game.grid
        excess = counted(stack_height(grid, well) - grid.height, "row")
        cause = (
            f"the well overflows: {move.piece} sticks out {excess} above the top. "
            f"Every square must end up within the well's {counted(grid.height, 'row')}."
        )
        self.overflow = last
        self.problems.append(Problem(cause, line, move.text))

    def _note_later_problems(self) -> None:
        is_more = False
        for line, entry in self.file.entries:
            if isinstance(entry, Problem):
                if len(self.problems) == limits.PROBLEMS_LISTED:
                    self.problems.append(Problem("more bad lines follow from here on.", line))
                    is_more = True
                    break
                self.problems.append(entry._replace(line=line))
            elif entry:
                is_more = True

        if self.problems and self.problems[0].cause == WRAPPING and is_more:
            cause = "more lines follow this code fence or prompt. Keep only one file's moves."
            self.problems[0] = self.problems[0]._replace(cause=cause)
        self.notices = [problem for problem in self.problems if problem.cause == WRAPPING]
        self.problems = [problem for problem in self.problems if problem.cause != WRAPPING]


def play_moves(game: Game, moves: Iterable[Move]) -> Playback:
    """Play moves that come from no file."""
    return Playback(MoveFile(game, (), enumerate(moves, 1)))


def wells_after(game: Game, moves: Sequence[Move]) -> list[Well]:
    """Return the engine's well after each drop, up to any overflow."""
    well, wells = EMPTY_WELL, []
    for move in moves:
        well = drop(game, well, move)[0]
        if overflows(game, well):
            break
        wells.append(well)
    return wells


def last_well(game: Game, moves: Sequence[Move]) -> Well:
    """Return the well after these moves, or after those before any overflow."""
    return [EMPTY_WELL, *wells_after(game, moves)][-1]


def right_wells(game: Game, moves: Sequence[Move]) -> list[Well]:
    """Return the wells that a right program prints."""
    return wells_after(game, moves) if game.output.every_drop else [last_well(game, moves)]


def answer_to(game: Game, moves: Iterable[Move]) -> str:
    """Return what a right program prints."""
    return "".join(play_moves(game, moves).output())
