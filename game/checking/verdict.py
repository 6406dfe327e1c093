"""Comparing a program's output with the right one: one result for the page, terminal and JSON."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from game.checking.printout import Fault, read_printout
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, Well, full_rows, stack_height, to_bits, to_places
from game.replay.playback import right_wells
from game.wording import counted, numbered


class Difference(NamedTuple):
    """A wrong well beside the right one."""

    drop: int
    expected: Well
    actual: Well


class Verdict(NamedTuple):
    game: Game
    moves: Sequence[Move]
    wells: list[Well]  # as the program printed them
    faults: list[Fault]
    boards_are_right: bool
    first_wrong_drop: int | None  # known only where the well is printed after every drop
    difference: Difference | None

    @property
    def matches(self) -> bool:
        return self.boards_are_right and not self.faults

    @property
    def faults_by_kind(self) -> dict[str, list[Fault]]:
        kinds: dict[str, list[Fault]] = {}
        for fault in self.faults:
            kinds.setdefault(fault.kind, []).append(fault)
        return kinds

    @property
    def headline(self) -> str:
        if self.matches:
            return "Your output is right."
        if self.first_wrong_drop and self.first_wrong_drop > len(self.moves):
            return "Your output goes on after the last drop."
        if self.first_wrong_drop:
            wrong = "is wrong" if self.difference else "is missing"
            return f"The board after drop {self.first_wrong_drop} {wrong}."
        if self.difference:
            return "The last well is wrong."
        if not self.boards_are_right:
            return "The well is missing."
        return "Every board is right, but the format is not."

    @property
    def evidence(self) -> list[str]:
        return list(_evidence(self.game, self.difference)) if self.difference else []


def compare(game: Game, moves: Sequence[Move], output: str) -> Verdict:
    """`output` has line feeds for line ends. Raises InputError if it is past a limit."""
    wells, faults = read_printout(game, moves, output)
    right = right_wells(game, moves)
    first_wrong_drop = difference = None
    for number, (expected, actual) in enumerate(zip_longest(right, wells), 1):
        if expected != actual:
            if game.output.every_drop:
                first_wrong_drop = number
            if expected is not None and actual is not None:
                difference = Difference(first_wrong_drop or len(moves), expected, actual)
            break
    return Verdict(game, moves, wells, faults, wells == right, first_wrong_drop, difference)


def _evidence(game: Game, difference: Difference) -> Iterator[str]:
    grid, (_, expected, actual) = game.grid, difference
    gained = len(to_places(grid, actual)) - len(to_places(grid, expected))
    if actual == EMPTY_WELL:
        yield "Your well is empty. Check that your program opens the file and reads its lines."
    elif gained:
        squares = counted(abs(gained), "square")
        whole_rows, left_over = divmod(abs(gained), grid.width)
        rows = "" if left_over else f", as many as {counted(whole_rows, 'whole row')}"
        yield f"Your well has {squares} too {'many' if gained > 0 else 'few'}{rows}."
        if gained < 0 and left_over:
            yield "Squares get lost when pieces overlap, or a piece's empty squares are copied."
    else:
        yield "Your well has the right number of squares, but some are in the wrong place."
    if game.clears_rows and (rows_left := sorted(full_rows(grid, actual))):
        yield f"Your well still has a full row: {numbered('row', rows_left)}."
    if stack_height(grid, actual) == grid.height > stack_height(grid, expected) and gained > 0:
        yield "Your well has filled to the top, which hides the cause. Try a shorter file."
    places = to_places(grid, expected)
    if actual == to_bits(grid, ((x, grid.height - 1 - y) for x, y in places)):
        yield "Your well is the right one upside down. Print the top row first."
    if actual == to_bits(grid, ((grid.width - 1 - x, y) for x, y in places)):
        yield "Your well is the right one in a mirror. Column 0 is on the left."
