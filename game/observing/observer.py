"""Running a program on moves, and reading the wells that it prints."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from game.checking.format_faults import FormatFault, Part
from game.checking.output_format import OutputFormat
from game.checking.printout import NumberedLine, Printout, lines_of, read_printout
from game.checking.verdict import wrong_ending
from game.engine.rules import Game, Move, make_move
from game.engine.well import Well
from game.errors import InputError
from game.formats.movefile import as_written
from game.formats.notations import split_fields
from game.observing.distortions import Distortion
from game.observing.workarounds import NO_WORKAROUND, Feed, Workaround
from game.replay.playback import answer_to, right_wells, wells_after
from game.wording import quoted

WRONG_OUTPUT = "Its output is wrong."


class Symptom(StrEnum):
    WRONG = "wrong"
    CRASH = "crash"
    MEMORY = "memory"
    HANG = "hang"


class Outcome(NamedTuple):
    """How one run of a program went."""

    output: bytes
    errors: str = ""
    symptom: Symptom | None = None  # There is one only if the run did not end properly.
    cause: str = ""  # This then says what it did: "crashes (Segmentation fault)".
    status: int = 0
    read_file: bool | None = None  # It is None where the system cannot tell.
    read_standard_input: bool = False
    was_stopped: bool = False  # It met its limit of time or memory.
    met_a_limit: bool = False  # It met the sandbox's limit on processes or on files.
    has_paused: bool = False  # It asked for a pause, which was skipped.
    pauses_too_long: bool = False  # Its pauses add up to more than the limit.

    def failure(self, answer: str) -> str:
        """Return a sentence on why the run does not pass, or nothing if it passes."""
        if self.symptom:
            return f"It {self.cause}."
        return "" if self.output == answer.encode() else WRONG_OUTPUT


class OutOfTimeError(InputError):
    def __init__(self) -> None:
        super().__init__("The program has had all the time that Dropwell can give it.")


Runner = Callable[[Feed], Outcome]


class Observation(NamedTuple):
    """Moves, and the wells that a program printed for them."""

    moves: Sequence[Move]
    wells: Sequence[Well]
    outcome: Outcome = Outcome(b"")

    @property
    def well(self) -> Well | None:
        """Return the last well, if the program ended properly and printed any."""
        return self.wells[-1] if self.wells and not self.outcome.symptom else None

    @property
    def quote(self) -> str:
        """Return a sentence with the program's first words, if it printed those and no well."""
        text = self.outcome.output[:400].decode(errors="replace") + "\n" + self.outcome.errors
        first = next((line for line in text.splitlines() if line.strip()), "")
        return f"It says {quoted(first)}." if first and not self.wells else ""


@dataclass(frozen=True, eq=False)
class Observer:
    """Sees a program's wells in spite of the faults that `calibrate` has found a way around."""

    game: Game
    run: Runner
    output_format: OutputFormat
    workaround: Workaround = NO_WORKAROUND
    distortion: Distortion = field(default_factory=Distortion)
    counts_boards: bool = True  # Otherwise only the last board is judged.
    _printouts: dict[tuple[OutputFormat, Feed, str], tuple[list[Move], Printout]] = field(
        default_factory=dict
    )

    @cached_property
    def plain(self) -> "Observer":
        """Return an observer that works around nothing but the output's format."""
        return replace(self, workaround=NO_WORKAROUND, distortion=Distortion(), counts_boards=True)

    def see(self, moves: Sequence[Move]) -> Observation:
        """Run the program on these moves, and return its wells with any distortion undone."""
        wells = self.printout(moves).wells
        if self.workaround.misreading:
            wells = wells[: len(moves)]
        if self.distortion.part:
            right = right_wells(self.game, moves)
            pairs = zip(wells, right[-len(wells) :], strict=False)
            wells = [self.distortion.undo(self.game.grid, *pair) for pair in pairs]
        return Observation(moves, wells, self.outcome(moves))

    def is_right(self, moves: Sequence[Move]) -> bool:
        """Return whether the wells are right, whatever their format."""
        seen, right = self.see(moves), right_wells(self.game, moves)
        return seen.well == right[-1] and (seen.wells == right or not self.counts_boards)

    def passes(self, moves: Sequence[Move]) -> bool:
        """Return whether the output is right byte for byte, with nothing worked around."""
        return not self.run(Feed(as_written(moves))).failure(answer_to(self.game, moves))

    def first_wrong_drop(self, moves: Sequence[Move]) -> int:
        """Return the number of a wrong drop after a right one, for moves that end up wrong."""
        lengths = range(1, len(moves))
        if self.outcome(moves).was_stopped:  # Halving would wait for many runs that do not end.
            return next((n for n in lengths if not self.is_right(moves[:n])), len(moves))
        return 1 + bisect_left(lengths, True, key=lambda length: not self.is_right(moves[:length]))

    def outcome(self, moves: Sequence[Move]) -> Outcome:
        return self.run(self.workaround.feed(as_written(moves)))

    def lines(self, moves: Sequence[Move]) -> list[NumberedLine]:
        outcome = self.outcome(moves)
        if outcome.symptom is not Symptom.HANG:
            # An output that is too long to read counts as having no well.
            with suppress(InputError):
                text = outcome.output.decode(errors="replace").replace("\r\n", "\n")
                return lines_of(self.game, moves, text)
        return []

    def printout(self, moves: Sequence[Move]) -> Printout:
        text = as_written(moves)
        key = self.output_format, self.workaround.feed(text), text
        if key not in self._printouts:
            meant, lines = as_read(self.game, moves), self.lines(moves)
            printout = read_printout(self.game, meant or moves, lines, self.output_format)
            self._printouts[key] = meant, printout
        return self._printouts[key][1]

    def format_faults(self, moves: Sequence[Move]) -> list[FormatFault]:
        """Return a run's faults of format, if it ended and printed no wells too many."""
        outcome, printout = self.outcome(moves), self.printout(moves)
        has_other_wells = self.game.output.every_drop and len(printout.wells) > len(moves)
        if outcome.symptom or not printout.wells or has_other_wells:
            return []
        faults = [fault for fault in printout.faults if not fault.is_of_count]
        output = outcome.output.decode(errors="replace")
        answer = answer_to(self.game, as_read(self.game, moves))
        if "\r" in output:
            faults.append(
                FormatFault(Part.ENDING, "Lines must end in `\\n` alone, without `\\r`.", 1)
            )
        elif not faults and (ending := wrong_ending(output, answer)):
            faults.append(FormatFault(Part.ENDING, ending, output.count("\n")))
        return faults

    def record(self) -> list[Observation]:
        """Return what was seen of each legal file that was given as usual, if its run ended."""
        return [
            Observation(moves, printout.wells)
            for (output_format, feed, text), (moves, printout) in self._printouts.items()
            if moves and (output_format, feed) == (self.output_format, Feed(text))
            if not self.run(feed).symptom
        ]


def as_read(game: Game, moves: Sequence[Move]) -> list[Move]:
    """Return what these moves' lines mean to a right program, or nothing if it would refuse one."""
    try:
        written = [_line_as_read(game, move.piece, move.text) for move in moves]
    except InputError:
        return []
    return written if len(wells_after(game, written)) == len(written) else []


@lru_cache(1_024)
def _line_as_read(game: Game, piece: str, text: str) -> Move:
    _, rotation, column = game.notation.read(split_fields(text))
    return make_move(game, piece, rotation, column, text)
