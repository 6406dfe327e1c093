"""What a check is given: a program at one step, with the faults that were found before."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from game.assessment.criteria import is_right_for
from game.assessment.explaining.survey import is_suspect
from game.assessment.faults import Fault
from game.assessment.inputs.contacts import Way
from game.assessment.inputs.repertoire import Repertoire, pairs_of
from game.assessment.inputs.saved import Files
from game.assessment.stage import Stage
from game.assessment.steps import Step
from game.engine.rules import Game, Move, legal_moves
from game.observing.landings import usable_moves
from game.observing.observer import Observer, as_read
from game.observing.samples import unturned_moves
from game.replay.playback import answer_to


@dataclass(frozen=True, eq=False)
class Examination:
    """A program at one step, with the faults that have been found so far.

    A check cannot change it. The check returns what it finds, and the next one gets a new
    examination.
    """

    observer: Observer
    step: Step = Step.PRINT
    files: Files = ()  # These are the inputs of this step's cases.
    failed: Files = ()  # On these the program ends, but with a wrong output.
    faults: tuple[Fault, ...] = ()

    @property
    def game(self) -> Game:
        return self.observer.game

    def knowing(self, faults: Iterable[Fault | None]) -> "Examination":
        """Return the examination with these faults added, each kind only once."""
        exam = self
        for fault in faults:
            if fault and not exam.fault_like(fault):
                exam = replace(exam, faults=(*exam.faults, fault))
        return exam

    def fault_at(self, *stages: Stage) -> Fault | None:
        return next((fault for fault in self.faults if fault.stage in stages), None)

    def fault_like(self, fault: Fault) -> Fault | None:
        """Return the known fault of the same kind, about some of the same pieces."""
        kind = fault.pattern, fault.stage, fault.can_wait
        for known in self.faults:
            is_apart = known.pieces and fault.pieces and not set(known.pieces) & set(fault.pieces)
            if (known.pattern, known.stage, known.can_wait) == kind and not is_apart:
                return known
        return None

    def fails_on(self, moves: Sequence[Move]) -> bool:
        """Return whether the output on these moves falls short of this step."""
        answer, outcome = answer_to(self.game, moves), self.observer.plain.outcome(moves)
        return not is_right_for(self.step, self.game, answer, outcome)

    def confirmed(self, fault: Fault) -> Fault | None:
        """Return the fault as it is to be kept, or None if no legal input fails this step by it."""
        if known := self.fault_like(fault):
            return known
        observer, moves = self.observer, as_read(self.game, fault.moves)
        if fault.moves and not moves:
            # The moves were written to suit the program, so others must give the same squares.
            twins = {move.bits: move for move in legal_moves(self.game)}
            if not all(move.bits in twins for move in fault.moves):
                return None
            moves = [twins[move.bits] for move in fault.moves]
        if not self.fails_on(moves):
            return None
        details, seen = fault.details, observer.plain.see(moves)
        is_as_seen = moves == list(fault.moves) and seen.wells == observer.see(moves).wells
        if self.faults and not is_as_seen and fault.stage is not Stage.PRINTING:
            first = self.faults[0].stage
            details += (f"To see this, Dropwell had to work around the fault in {first}.",)
        return replace(fault, moves=moves, step=self.step, details=details)

    def all_confirmed(self, faults: Iterable[Fault]) -> list[Fault]:
        return list(filter(None, map(self.confirmed, faults)))

    @property
    def idle_turning(self) -> Fault | None:
        """Return the fault that says that pieces do not turn at all, if it has been found."""
        faults = (fault for fault in self.faults if fault.stage is Stage.ROTATION)
        return next((fault for fault in faults if fault.is_idle and not fault.hit), None)

    @cached_property
    def moves(self) -> Sequence[Move]:
        """Return the moves to try. Turned ones wait for their step, and for pieces to turn."""
        if self.step.order < Step.TURN.order or self.idle_turning:
            return unturned_moves(self.game)
        return legal_moves(self.game)

    @cached_property
    def usable(self) -> tuple[Move, ...]:
        """Return the moves that land whole and have no fault, as the program lands them."""
        trusted = [move for move in self.moves if not is_suspect(self.game, move, self.faults)]
        return tuple(usable_moves(self.observer, trusted or self.moves))

    def can_play(self, moves: Sequence[Move]) -> bool:
        """Return whether each of these moves is right by itself."""
        return set(moves) <= set(self.usable)

    @property
    def repertoire(self) -> Repertoire:
        return Repertoire(self.game, self.usable)

    @property
    def pairs(self) -> dict[Way, tuple[Move, ...]]:
        """Return a usable move on another, for each way in which they can meet."""
        return pairs_of(self.game, self.usable)
