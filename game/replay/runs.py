"""A run: a moves file played to its end or its first problem, with every drop kept."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

from game import limits
from game.builtin import catalogue
from game.engine.rules import Drop, Game, Move, overflows
from game.engine.well import EMPTY_WELL, Well, full_rows
from game.errors import InputError, Problem
from game.formats.movefile import open_moves, write_moves
from game.formats.outputs import print_drops
from game.replay.playback import Playback
from game.replay.stacks import Stack, with_piece, without_rows
from game.wording import numbered


@dataclass(frozen=True)
class Run:
    game: Game
    name: str
    text: str
    drops: tuple[Drop, ...]  # If a drop overflows, it is the last.
    problems: tuple[Problem, ...]
    notices: tuple[Problem, ...]
    is_abridged: bool = False  # Its link had no room for comments and the like.
    missing: str = ""  # This sentence says that the link had no room for lines that could be moves.
    counts_from_top: bool = False  # Otherwise boards and sentences number its rows from the floor.

    def counted(self, from_top: bool) -> "Run":
        """Return the same run, with its rows numbered from the top or from the floor."""
        return self if from_top == self.counts_from_top else self._counted_otherwise

    @cached_property
    def _counted_otherwise(self) -> "Run":
        other = replace(self, counts_from_top=not self.counts_from_top)
        # The stacks are shared, since they are most of a run's memory.
        vars(other)["stacks"] = self.stacks
        return other

    def row_number(self, row: int) -> int:
        """Return the number that is shown for a row, which the engine counts from the floor."""
        return self.game.grid.height - 1 - row if self.counts_from_top else row

    @cached_property
    def stacks(self) -> tuple[Stack, ...]:
        """Return the stack after each number of drops, so that any step is only a look-up."""
        stacks: list[Stack] = [()]
        for number, drop in enumerate(self.drops, 1):
            stack = with_piece(stacks[-1], self.game.grid.width, drop.places, number)
            stacks.append(without_rows(stack, drop.cleared) if drop.cleared else stack)
        return tuple(stacks)

    @property
    def moves(self) -> list[Move]:
        return [drop.move for drop in self.drops]

    @cached_property
    def legal_drops(self) -> tuple[Drop, ...]:
        return tuple(drop for drop in self.drops if not overflows(self.game, drop.well))

    @property
    def tidy_text(self) -> str:
        """Return the moves before the first problem, as a tidy file."""
        return write_moves(self.game, (drop.move for drop in self.legal_drops))

    @property
    def is_tidy(self) -> bool:
        return self.text.removesuffix("\n") == self.tidy_text.removesuffix("\n")

    @property
    def caption(self) -> str:
        """Return the comment on the file's first line, which says what to watch."""
        first_line = self.text.partition("\n")[0].strip()
        has_words = first_line.startswith(("#", "//")) and any(map(str.isalnum, first_line))
        return first_line.lstrip("#/ ") if has_words else ""

    def well_after(self, step: int) -> Well:
        return self.drops[step - 1].well if step else EMPTY_WELL

    def rows_filled_by(self, number: int) -> list[int]:
        """Return the rows that a drop fills, whether they then vanish or stay."""
        grid, drop = self.game.grid, self.drops[number - 1]
        full_before = full_rows(grid, self.well_after(number - 1))
        return [row for row in drop.cleared or full_rows(grid, drop.well) if row not in full_before]

    def rows_in_words(self, noun: str, rows: Iterable[int]) -> str:
        """Return some rows by the numbers that are shown, such as "Rows 3 and 4"."""
        return numbered(noun, sorted(map(self.row_number, rows)))

    def output(self) -> Iterator[str]:
        return print_drops(self.game, self.legal_drops)


def play_text(
    text: str,
    game: Game | None = None,
    name: str = "",
    most_moves: int = limits.BROWSER_MOVES,
    likely: Sequence[Game] = (),
) -> Run:
    """Play a moves file. Without a `game`, recognise it, trying the `likely` ones first."""
    file = open_moves(text.split("\n"), game, catalogue().led_by(likely))
    playback = Playback(file)
    drops = list(islice(playback, most_moves + 1))
    if playback.overflow:
        drops.append(playback.overflow)
    if len(drops) > most_moves:
        raise InputError(
            f"This file has more than {most_moves:,} moves, the limit in the browser. "
            "In a terminal, `dropwell run FILE` plays a file of any length."
        )
    notices = (*file.notices, *playback.notices)
    return Run(file.game, name, text, tuple(drops), tuple(playback.problems), notices)


def shared_moves(first: Run, second: Run) -> int:
    """Return how many moves are the same at the start of two runs."""
    pairs = zip(first.moves, second.moves, strict=False)
    are_same = (a.orientation == b.orientation and a.column == b.column for a, b in pairs)
    return len(list(takewhile(bool, are_same)))
