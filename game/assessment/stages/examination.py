"""A program that is being examined, with the faults that its checks have seen so far."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar

from game.assessment.explaining.survey import is_suspect
from game.assessment.findings import Finding
from game.assessment.inputs.contacts import Way
from game.assessment.inputs.repertoire import Moves, Repertoire, pairs_of
from game.assessment.stage import Stage
from game.engine.rules import Move, legal_moves
from game.observing.landings import usable_moves
from game.observing.observer import Observer, as_read

_T = TypeVar("_T")


class Subject:
    def __init__(self, observer: Observer, failed: Sequence[Sequence[Move]] = ()) -> None:
        """`calibrate` gives the observer. `failed` are the cases' inputs that it gets wrong."""
        self.observer, self.game, self.failed = observer, observer.game, failed
        self.faults: list[Finding] = []
        self.answers: dict[object, Any] = {}  # to what several checks ask

    def fault_at(self, *stages: Stage) -> Finding | None:
        return next((fault for fault in self.faults if fault.stage in stages), None)

    def note(self, fault: Finding) -> Finding | None:
        """Keeps the fault, with a legal input that does fail. None if there is no such input."""
        observer, twins = self.observer, {move.bits: move for move in legal_moves(self.game)}
        moves = as_read(self.game, fault.moves)
        if not moves and all(move.bits in twins for move in fault.moves):
            moves = [twins[move.bits] for move in fault.moves]  # these should give the same squares
        if not moves or observer.passes(moves):
            return None
        is_as_seen = moves == list(fault.moves) and (
            observer.plain.see(moves).wells == observer.see(moves).wells
        )
        if self.faults and not is_as_seen and fault.stage is not Stage.PRINTING:
            note = f"To see this, Dropwell had to work around the fault in {self.faults[0].stage}."
            fault = fault._replace(details=(*fault.details, note))
        self.faults.append(fault._replace(moves=moves))
        return self.faults[-1]

    def note_all(self, faults: Sequence[Finding]) -> list[Finding]:
        return list(filter(None, map(self.note, faults)))

    @property
    def usable(self) -> Moves:
        """Moves that land whole and that no fault casts doubt on, as the program lands them."""
        if (key := ("usable", len(self.faults))) not in self.answers:
            moves = legal_moves(self.game)
            trusted = [move for move in moves if not is_suspect(self.game, move, self.faults)]
            self.answers[key] = tuple(usable_moves(self.observer, trusted or moves))
        usable: Moves = self.answers[key]
        return usable

    def can_play(self, moves: Sequence[Move]) -> bool:
        """Whether each of these moves is right by itself."""
        return {*moves} <= {*self.usable}

    @property
    def repertoire(self) -> Repertoire:
        return Repertoire(self.game, self.usable)

    @property
    def pairs(self) -> dict[Way, Moves]:
        """A usable move on another, for each way in which they can meet."""
        return pairs_of(self.game, self.usable)


def once(ask: Callable[[Subject], _T]) -> Callable[[Subject], _T]:
    """Makes a question about a subject be answered only once, however many checks ask it."""

    @wraps(ask)
    def answer(subject: Subject) -> _T:
        if ask not in subject.answers:
            subject.answers[ask] = ask(subject)
        found: _T = subject.answers[ask]
        return found

    return answer
