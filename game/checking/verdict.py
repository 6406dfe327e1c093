"""Comparing a program's output with the right one: one result for the page, terminal and JSON."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from game.checking.format_faults import FormatFault, Part
from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat
from game.checking.pairs import Comparison, Pair, around
from game.checking.paste import Paste, around_its_wells, ending_in_the_answer
from game.checking.printout import NumberedLine, lines_of, read_printout
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, Well, full_rows, stack_height, to_places
from game.errors import InputError
from game.replay.playback import answer_to, right_wells, wells_after
from game.wording import counted, numbered, quoted

_C_SOURCE = re.compile(r'^\s*#\s*include\s*[<"]|^\s*(?:int|void)\s+main\s*\(', re.M)
_ASK_FOR_ONE_RUN = (
    "If the window holds more than one run, clear it, run your program once, and give that alone. "
    "If this is one run, your program prints a well too often."
)


class Verdict(NamedTuple):
    game: Game
    moves: Sequence[Move]
    wells: list[Well]  # These are as the program printed them.
    faults: list[FormatFault]
    boards_are_right: bool
    matches: bool  # The output is right to the last character.
    first_wrong_drop: int | None  # It is known only where the well is printed after every drop.
    difference: Pair | None
    notes: list[str]
    is_whole: bool  # The boards have as many rows and columns as the well.
    other_lines: list[NumberedLine]  # These come before and after the wells.
    crash: NumberedLine | None  # This one of them looks like a crash's message.
    has_too_many_wells: bool = False  # Then it may hold several runs, so no fault is named.

    @property
    def on_other_lines(self) -> str:
        """Return advice on the other lines, which the program may or may not have printed."""
        if not self.crash:
            return "If your program printed these lines, remove them."
        crash = f"Line {self.crash[0]} tells of a crash: {quoted(self.crash[1])}."
        if not self.wells:
            return crash
        return f"{crash} The boards may be from another run. Clear the window, and run it again."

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
        if self.has_too_many_wells:
            return "There are more wells here than these moves give."
        if self.first_wrong_drop:
            wrong = "is wrong" if self.difference else "is missing"
            return f"The board after drop {self.first_wrong_drop} {wrong}."
        if self.difference:
            return "The last well is wrong."
        if not self.boards_are_right:
            return "The well is missing."
        if self.crash:
            return "These boards are right, but a run has crashed."
        return f"Every board is right{', but the format is not' if self.faults else ''}."

    @property
    def comparison(self) -> Comparison:
        """Return every board beside the right one, or the last if the game prints no other."""
        if self.has_too_many_wells or not self.game.output.every_drop:
            return Comparison(self.moves, [self.difference] if self.difference else [])
        right = wells_after(self.game, self.moves)
        printed = dict(enumerate(self.wells, 1))
        last_drop = min(len(self.moves), len(printed) + 1)
        drops = around(last_drop, self.first_wrong_drop or len(self.moves))
        pairs = [Pair(drop, right[drop - 1], printed.get(drop)) for drop in drops]
        return Comparison(self.moves, pairs)

    @property
    def evidence(self) -> list[str]:
        return list(_evidence(self.game, self.difference)) if self.difference else []


def compare(game: Game, moves: Sequence[Move], output: str) -> Verdict:
    """Judge a paste, with line feeds for line ends. Raises InputError if it is past a limit."""
    answer, notes = answer_to(game, moves), []
    is_exact = output == answer
    own_format = OutputFormat.of(game)
    if "\xa0" in output and "\xa0" not in (game.empty, game.filled):
        output = output.replace("\xa0", " ")
        notes.append(
            "This has no-break spaces, as text from a web page does. They count as spaces here."
        )
    lines = lines_of(game, moves, output)
    paste, output_format = Paste(lines, [], []), own_format
    if output.rstrip("\n") != answer.rstrip("\n"):
        if answer and (right_ending := ending_in_the_answer(game, lines, answer)):
            paste = right_ending
        else:
            paste = around_its_wells(game, lines, best_format(game, [(moves, lines)]))
            output_format = best_format(game, [(moves, paste.lines)])
    wells, faults, whole_rows, size = read_printout(game, moves, paste.lines, output_format)
    if _C_SOURCE.search(output) and not (whole_rows and output_format == own_format):
        raise InputError("This is C source. Run the program, and give what it prints.")
    if wells and not paste.others and (ending := wrong_ending(output, answer)):
        notes.append(f"{ending} Copying can change that, so look at what your program prints last.")
    right = right_wells(game, moves)
    is_whole = size == (game.grid.width, game.grid.height)
    has_a_well_too_many = any(each.part is Part.WELLS and not each.is_of_count for each in faults)
    if len(wells) > len(right) or (has_a_well_too_many and not game.output.every_drop):
        return Verdict(
            game, moves, wells, [], False, False, None, None, [*notes, _ASK_FOR_ONE_RUN], is_whole,
            [], None, has_too_many_wells=True,
        )  # fmt: skip
    first_wrong_drop = difference = None
    for number, (expected, actual) in enumerate(zip_longest(right, wells), 1):
        if expected != actual:
            if game.output.every_drop:
                first_wrong_drop = number
            if expected is not None and actual is not None:
                difference = Pair(first_wrong_drop or len(moves), expected, actual)
            break
    return Verdict(
        game, moves, wells, faults + paste.faults, wells == right, is_exact, first_wrong_drop,
        difference, notes, is_whole, paste.others, paste.crash,
    )  # fmt: skip


def wrong_ending(output: str, answer: str) -> str:
    """Return a sentence if the output ends in another number of newlines than the answer."""
    found, wanted = (len(text) - len(text.rstrip("\n")) for text in (output, answer))
    sentence = f"The output ends in {counted(found, 'newline')}, and should end in {wanted}."
    return sentence if found != wanted else ""


def _evidence(game: Game, difference: Pair) -> Iterator[str]:
    grid = game.grid
    expected = difference.right
    actual = difference.theirs or EMPTY_WELL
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
