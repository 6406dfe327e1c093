"""Running a program on moves, and reading the wells that it prints."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from game.checking.format_search import best_format
from game.checking.output_format import OutputFormat
from game.checking.paste import NumberedLine
from game.checking.printout import Printout, lines_of, read_printout
from game.diagnosis.findings import Finding, Symptom
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.views import View
from game.engine.rules import Game, Move, make_move
from game.engine.well import Well
from game.errors import InputError
from game.formats.movefile import as_written
from game.formats.notations import split_fields
from game.replay.playback import answer_to, right_wells, wells_after
from game.wording import quoted


class Feed(NamedTuple):
    """A moves file, and any way of giving it other than the exercise's."""

    text: str
    on_standard_input: bool = False
    as_argument: bool = False
    file_name: str = ""


class Outcome(NamedTuple):
    output: bytes
    errors: str = ""
    symptom: Symptom | None = None  # of a run that did not end properly
    cause: str = ""  # then what it did: "crashes (Segmentation fault)"
    status: int = 0
    read_file: bool | None = None  # None where the system cannot tell
    read_standard_input: bool = False


class OutOfTimeError(Exception):
    """The program has had all the time that one diagnosis can give it."""


Runner = Callable[[Feed], Outcome]


class Sight(NamedTuple):
    wells: list[Well]
    outcome: Outcome

    @property
    def well(self) -> Well | None:
        """The last one, if the program ended properly and printed any."""
        return self.wells[-1] if self.wells and not self.outcome.symptom else None

    @property
    def words(self) -> str:
        """A sentence with the first thing that it printed, if it printed anything."""
        text = self.outcome.output[:400].decode(errors="replace") + "\n" + self.outcome.errors
        first = next((line for line in text.splitlines() if line.strip()), "")
        return f" It says {quoted(first)}." if first else ""


class Observer:
    """Once an early fault is known, `feed` and `view` work around it, so that later ones show."""

    def __init__(self, game: Game, run: Runner) -> None:
        self.game, self.run = game, run
        self.output_format = OutputFormat.of(game)
        self.feed: Callable[[str], Feed] = Feed
        self.view = View()
        self.counts_boards = True
        self.record: dict[str, tuple[Sequence[Move], list[Well]]] = {}  # with nothing worked around
        self._printouts: dict[tuple[Feed, str], Printout] = {}

    def learn_format(self, inputs: Sequence[Sequence[Move]]) -> None:
        samples = [(moves, self._lines(moves, self.feed(as_written(moves)))) for moves in inputs]
        self.output_format = best_format(self.game, samples)
        self._printouts.clear()
        self.record.clear()

    def see(self, moves: Sequence[Move]) -> Sight:
        feed = self.feed(as_written(moves))
        wells = self.printout(moves, feed).wells
        if self.feed is not Feed:
            wells = wells[: len(moves)]
        if self.view != View():
            right = right_wells(self.game, moves)
            pairs = zip(wells, right[-len(wells) :], strict=False)
            wells = [self.view.undo(self.game.grid, *pair) for pair in pairs]
        return Sight(wells, self.run(feed))

    def see_plainly(self, moves: Sequence[Move]) -> Sight:
        feed = Feed(as_written(moves))
        return Sight(self.printout(moves, feed).wells, self.run(feed))

    def is_right(self, moves: Sequence[Move]) -> bool:
        sight, right = self.see(moves), right_wells(self.game, moves)
        return sight.well == right[-1] and (sight.wells == right or not self.counts_boards)

    def passes(self, moves: Sequence[Move]) -> bool:
        """Byte for byte, with nothing worked around."""
        outcome = self.run(Feed(as_written(moves)))
        return not outcome.symptom and outcome.output == answer_to(self.game, moves).encode()

    def printout(self, moves: Sequence[Move], feed: Feed) -> Printout:
        key = feed, as_written(moves)
        if key not in self._printouts:
            written = as_read(self.game, moves)
            lines = self._lines(moves, feed)
            printout = read_printout(self.game, written or moves, lines, self.output_format)
            self._printouts[key] = printout
            if written and feed == Feed(as_written(moves)) and not self.run(feed).symptom:
                self.record[feed.text] = written, printout.wells
        return self._printouts[key]

    def _lines(self, moves: Sequence[Move], feed: Feed) -> list[NumberedLine]:
        outcome = self.run(feed)
        if outcome.symptom is not Symptom.HANG:
            with suppress(InputError):  # too much to read holds no well
                text = outcome.output.decode(errors="replace").replace("\r\n", "\n")
                return lines_of(self.game, moves, text)
        return []


def as_read(game: Game, moves: Sequence[Move]) -> list[Move]:
    """What these lines mean to a right program. Empty if it would refuse one."""
    try:
        read = [game.notation.read(split_fields(move.text)) for move in moves]
        written = [
            make_move(game, move.piece, rotation, column, move.text)
            for move, (_, rotation, column) in zip(moves, read, strict=True)
        ]
    except InputError:
        return []
    return written if len(wells_after(game, written)) == len(written) else []


def trouble(stage: Stage, when: str, moves: Sequence[Move], outcome: Outcome) -> Finding:
    """A crash or an endless run, as a finding. `when` says what sets it off."""
    assert outcome.symptom
    pattern = Pattern.HANG if outcome.symptom is Symptom.HANG else Pattern.CRASH
    return Finding(pattern, stage, f"{when}, your program {outcome.cause}.", moves, outcome.symptom)
