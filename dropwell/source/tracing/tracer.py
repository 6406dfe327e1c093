"""A program's run on some moves, as steps, with the place where it goes wrong."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from dropwell.programs.compiler import Compiler
from dropwell.programs.program import Program, Settings, open_program
from dropwell.programs.runner import process_for
from dropwell.programs.sandbox.client import Process
from dropwell.programs.sources import Source
from dropwell.source.errors import CannotFollowError, owning_up
from dropwell.source.tracing import wrong_step
from dropwell.source.tracing.drops import drops_in, endless_loop
from dropwell.source.tracing.layout import Layout, find_layout
from dropwell.source.tracing.memory import Stop
from dropwell.source.tracing.recorder import Log, Recorder, bytes_in_common
from dropwell.source.tracing.steps import Loop, Recording, read_recording
from dropwell.source.tracing.wrong_square import WrongStep
from game.assessment.explaining.evidence import BadAccess
from game.assessment.patterns import Pattern
from game.checking.format_search import best_format
from game.checking.printout import lines_of, read_printout
from game.engine.rules import Drop, Game, Move
from game.engine.well import Well, row_pictures, to_bits
from game.errors import InputError
from game.formats.movefile import as_written
from game.observing.observer import OutOfTimeError
from game.observing.samples import sample_of
from game.observing.workarounds import Feed
from game.replay.playback import answer_to, play_moves, wells_after

_SECONDS = 0.5  # A program that takes longer has far more steps than are recorded.
_ENDLESS_ROUNDS_KEPT = 12  # An endless loop is shown for so many rounds more than there are moves.
_MOVES_TO_FIND_THE_WELL = 3


class Trace(NamedTuple):
    game: Game
    source: Source
    drops: Sequence[Drop]  # These are the right drops.
    recording: Recording
    rounds: Sequence[range]  # Each drop has a range of steps.
    output: bytes
    wrong: WrongStep | None
    endless_loop: Loop | None
    wrong_square: WrongStep | None

    @property
    def is_cut_short(self) -> bool:
        """Return whether the run goes on after the last step that is recorded."""
        is_at_a_limit = self.recording.stop in (Stop.STEPS, Stop.BLOCKS, Stop.DEPTH, Stop.KILLED)
        return is_at_a_limit and not self.recording.stray

    @property
    def last_well(self) -> list[str] | None:
        """Return the well's rows from the top, as the program's array last held them."""
        if not (well := self.recording.well):
            return None
        filled, grid = well.filled(self.recording.steps[-1].picture), self.game.grid
        return row_pictures(grid, to_bits(grid, filter(well.is_inside, filled)), "#", ".")


def trace(settings: Settings, source: Source, compiler: Compiler, moves: Sequence[Move]) -> Trace:
    """Record a run and find where it goes wrong, or raise CannotFollowError."""
    with open_program(settings, source, compiler, sandbox_count=1) as program:
        return Tracer(program).trace(moves)


class Tracer:
    """Traces one program on any moves."""

    def __init__(self, program: Program) -> None:
        self._program, self._game, self.source = program, program.game, program.source
        self._evidence: dict[str, Trace | None] = {}
        self._certain_layout: Layout | None = None

    @cached_property
    def _recorder(self) -> Recorder:
        with owning_up("make a copy of this program that records its steps"):
            return Recorder(self._program)

    def trace(self, moves: Sequence[Move]) -> Trace:
        """Record a run and find where it goes wrong, or raise CannotFollowError."""
        with owning_up("follow this program's steps"):
            log = self._recorder.record(self._process(moves))
            recording = self._recording(moves, log).up_to_a_stray()
            traced, access, agreed = self._analysed(moves, log, recording), log.parts_at, log.agreed
            if not access and (access := self._misuse_of_a_string(traced, moves)):
                agreed = bytes_in_common(log.output, answer_to(self._game, moves).encode())
            if not access:
                return traced
            recording = _up_to_the_parting(recording, access.line, agreed)
            wrong = WrongStep(len(recording.steps) - 1, access.sentence)
            return self._analysed(moves, log, recording)._replace(wrong=wrong)

    def _misuse_of_a_string(self, traced: Trace, moves: Sequence[Move]) -> BadAccess | None:
        """Return a sanitizer's report on a run whose only other fault is a wrong output."""
        recording, wrong = traced.recording, traced.wrong
        if not wrong or traced.wrong_square or recording.stray or recording.stop is not Stop.END:
            return None
        if not (access := self._recorder.bad_access(self._process(moves))):
            return None
        is_printed = access.line == recording.steps[wrong.step].line
        return access if is_printed or access.pattern is Pattern.SHORT_BUFFER else None

    def evidence(self, moves: Sequence[Move]) -> Trace | None:
        """Return a trace to reason from, which goes on past a bad index or an unset variable.

        It is not one to show to the student.
        """
        if (text := as_written(moves)) not in self._evidence:
            self._evidence[text] = None
            with suppress(CannotFollowError, OutOfTimeError), owning_up("follow the steps"):
                log = self._recorder.run(self._process(moves), 0, is_endless=True)
                recording = self._recording(moves, log)
                log = log._replace(is_endless=recording.stop in (Stop.STEPS, Stop.BLOCKS))
                self._evidence[text] = self._analysed(moves, log, recording)
        return self._evidence[text]

    def are_strays_harmless(self, moves: Sequence[Move]) -> bool:
        """Return whether the run's bad indexes change nothing, or raise CannotFollowError."""
        return self._recorder.are_strays_harmless(self._process(moves))

    def _process(self, moves: Sequence[Move]) -> Process:
        return process_for(self._game, [], Feed(as_written(moves)), _SECONDS)

    def _recording(self, moves: Sequence[Move], log: Log) -> Recording:
        layout = self._certain_layout or self._layout(moves, log)
        recording = read_recording(self._game.grid, self._recorder.copy, log.text, layout)
        if recording.steps:
            return recording._replace(stop=_stop_of(log, recording))
        if log.has_crashed:
            raise CannotFollowError(
                "Your program crashes before its first line, as it does if an array is too large."
            )
        raise CannotFollowError("No step was recorded. Steps in other files are not shown.")

    def _analysed(self, moves: Sequence[Move], log: Log, recording: Recording) -> Trace:
        """Find the drops in a recording, and the first step that goes wrong."""
        game = self._game
        drops, answer = list(play_moves(game, moves)), answer_to(game, moves).encode()
        is_endless = log.is_endless and recording.stop in (Stop.STEPS, Stop.BLOCKS, Stop.KILLED)
        loop = endless_loop(recording.steps) if is_endless and not recording.stray else None
        ending = loop and wrong_step.endless(recording, loop)
        square = None
        if loop:
            last = loop.tests[: len(moves) + _ENDLESS_ROUNDS_KEPT][-1]
            recording = recording._replace(steps=recording.steps[: last + 1])
        rounds = drops_in(recording, len(moves))
        wrong = ending or wrong_step.wrong_ending(game, recording, rounds, drops)
        if not loop and (wrong or log.output != answer):
            square = wrong_step.wrong_in_well(game, recording, rounds, drops)
            wrong = square or wrong or wrong_step.wrong_in_output(recording, log.output, answer)
        output = log.output[: recording.steps[-1].printed]
        return Trace(game, self.source, drops, recording, rounds, output, wrong, loop, square)

    def _layout(self, moves: Sequence[Move], log: Log) -> Layout | None:
        """Find how the program's array holds the well.

        A few different pieces tell more than one does, so they are tried first.
        """
        game, found = self._game, []
        sample = sample_of(game)[:_MOVES_TO_FIND_THE_WELL]
        sample = sample[: len(wells_after(game, sample))]
        sample_log = self._recorder.run(self._process(sample), is_endless=True)
        if sample_log.ends_with(Stop.STEPS):  # One drop may still be recorded to its end.
            sample = sample[:1]
            sample_log = self._recorder.run(self._process(sample), is_endless=True)
        for its_moves, its_log in ((sample, sample_log), (moves, log)):
            right, printed = wells_after(game, its_moves), _wells_in(game, its_moves, its_log)
            layout = find_layout(game.grid, self._recorder.copy, its_log.text, right, printed)
            if layout and layout.is_certain:
                self._certain_layout = layout
                return layout
            if layout:
                found.append(layout)
        return found[-1] if found else None


def _up_to_the_parting(recording: Recording, line: int, agreed: int) -> Recording:
    """Cut a recording at the line of a bad access.

    It ends where that line prints the first different byte, or else where it is first run.
    """
    on_line = [number for number, step in enumerate(recording.steps) if step.line == line]
    steps = recording.steps
    parting = next((n for n, step in enumerate(steps) if step.printed > agreed), len(steps) - 1)
    if not on_line or on_line[0] > parting:
        raise CannotFollowError(f"Line {line} goes wrong in a way that cannot be recorded.")
    return recording.up_to(parting if parting in on_line else on_line[0])._replace(stop=Stop.CRASH)


def _stop_of(log: Log, recording: Recording) -> Stop:
    if recording.stop is Stop.DEPTH and log.has_crashed:
        return Stop.RECURSION
    if recording.stop is Stop.KILLED and log.has_crashed:
        return Stop.CRASH
    is_waiting = recording.stop is Stop.KILLED and log.met_the_clock
    return Stop.PAUSE if is_waiting and recording.steps[-1].site.calls else recording.stop


def _wells_in(game: Game, moves: Sequence[Move], log: Log) -> list[Well]:
    with suppress(InputError):
        lines = lines_of(game, moves, log.output.decode(errors="replace"))
        return read_printout(game, moves, lines, best_format(game, [(moves, lines)])).wells
    return []
