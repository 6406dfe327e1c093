"""Comparing a program's output with the right one: one result for the page, terminal and JSON."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from game.checking.format_faults import FormatFault
from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat, uncoloured
from game.checking.paste import NumberedLine, set_aside
from game.checking.printout import lines_of, read_printout
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, Well, full_rows, stack_height, to_places
from game.errors import InputError
from game.formats.outputs import header_line
from game.replay.playback import answer_to, right_wells
from game.wording import counted, numbered

_MARKS_IN_A_ROW = 4
_C_SOURCE = re.compile(r'^\s*#\s*include\s*[<"]|^\s*(?:int|void)\s+main\s*\(', re.M)


class Difference(NamedTuple):
    """A wrong well beside the right one."""

    drop: int
    expected: Well
    actual: Well


class Verdict(NamedTuple):
    game: Game
    moves: Sequence[Move]
    wells: list[Well]  # as the program printed them
    faults: list[FormatFault]
    boards_are_right: bool
    first_wrong_drop: int | None  # known only where the well is printed after every drop
    difference: Difference | None
    notes: list[str]  # on what was set aside or excused
    is_whole: bool  # whether the boards have as many rows and columns as the well

    @property
    def matches(self) -> bool:
        return self.boards_are_right and not self.faults

    @property
    def faults_by_kind(self) -> dict[str, list[FormatFault]]:
        kinds: dict[str, list[FormatFault]] = {}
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
    """Judge a paste, with line feeds for line ends. Raises InputError if it is past a limit."""
    if "\xa0" not in (game.empty, game.filled):
        output = output.replace("\xa0", " ")  # web pages keep spaces that way
    lines = lines_of(game, moves, output)
    is_exact = output.rstrip("\n") == (answer := answer_to(game, moves)).rstrip("\n")
    notes: list[str] = []
    if not is_exact:
        lines, notes = set_aside(lines, partial(_draws_a_well, game))
        lines = _last_run(game, moves, lines, notes)
    elif output != answer:
        notes = [
            f"{wrong_ending(output, answer)} A paste can lose or add newlines there, "
            "but `dropwell grade` fails a program that does."
        ]
    output_format = OutputFormat.of(game) if is_exact else best_format(game, [(moves, lines)])
    wells, faults, _, size = read_printout(game, moves, lines, output_format)
    if not wells and _C_SOURCE.search(output):
        raise InputError("This is C source. Run the program, and give what it prints.")
    right, is_whole = right_wells(game, moves), size == (game.grid.width, game.grid.height)
    first_wrong_drop = difference = None
    for number, (expected, actual) in enumerate(zip_longest(right, wells), 1):
        if expected != actual:
            if game.output.every_drop:
                first_wrong_drop = number
            if expected is not None and actual is not None:
                difference = Difference(first_wrong_drop or len(moves), expected, actual)
            break
    return Verdict(
        game, moves, wells, faults, wells == right, first_wrong_drop, difference, notes, is_whole
    )


def wrong_ending(output: str, answer: str) -> str:
    """A sentence if the output ends in another number of newlines than the answer."""
    found, wanted = (len(text) - len(text.rstrip("\n")) for text in (output, answer))
    sentence = f"The output ends in {counted(found, 'newline')}, and should end in {wanted}."
    return sentence if found != wanted else ""


def _draws_a_well(game: Game, lines: Sequence[str]) -> bool:
    """Whether several lines are long enough for rows, and made of as few characters as rows are."""
    rows = [uncoloured(line) for line in lines if len(line) >= game.grid.width - 1]
    return sum(len({*row}) <= _MARKS_IN_A_ROW for row in rows) >= min(3, game.grid.height)


def _last_run(
    game: Game, moves: Sequence[Move], lines: list[NumberedLine], notes: list[str]
) -> list[NumberedLine]:
    """The lines of the last run, if the headers start over with no prompt between the runs."""
    headers = [header_line(move) for move in moves] if game.output.every_drop else []
    wanted = set(headers)
    found = [(index, text) for index, (_, text) in enumerate(lines) if text in wanted]
    if len(wanted) < 2 or [text for _, text in found] != headers * (len(found) // len(headers)):
        return lines
    if len(found) <= len(headers):
        return lines
    notes.append(f"This holds {len(found) // len(headers)} runs, so only the last is judged.")
    return lines[found[-len(headers)][0] :]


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
    else:
        yield "Your well has the right number of squares, but some are in the wrong place."
    if game.clears_rows and (rows_left := sorted(full_rows(grid, actual))):
        yield f"Your well still has a full row: {numbered('row', rows_left)} from the floor."
    if stack_height(grid, actual) == grid.height > stack_height(grid, expected) and gained > 0:
        yield "Your well has filled to the top, which hides the cause. Try a shorter file."
