"""What a probe is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from game.assessment.cases import Case
from game.assessment.findings import Finding
from game.assessment.hints import Pattern
from game.assessment.order import Stage
from game.assessment.repertoire import Moves, Repertoire, pairs_of
from game.engine.rules import Game, Move, legal_moves
from game.observing.landings import usable_moves
from game.observing.observer import Observation, Observer


@dataclass(frozen=True)
class Context:
    observer: Observer
    cases: Sequence[Case]
    findings: Sequence[Finding] = ()  # of the probes before this one

    @property
    def game(self) -> Game:
        return self.observer.game

    def has_failed(self, *stages: Stage) -> bool:
        return any(finding.stage in stages for finding in self.findings)

    @cached_property
    def usable(self) -> list[Move]:
        """Moves that land whole and that no finding casts doubt on, as the program lands them."""
        moves = legal_moves(self.game)
        trusted = [move for move in moves if not is_suspect(self.game, move, self.findings)]
        return usable_moves(self.observer, trusted or moves)

    @property
    def repertoire(self) -> Repertoire:
        return Repertoire(self.game, tuple(self.usable))

    @property
    def pairs(self) -> list[Moves]:
        """A usable move on another, for each way in which they can meet."""
        return list(pairs_of(self.game, tuple(self.usable), tuple(self.usable)).values())


class ProbeResult(NamedTuple):
    findings: Sequence[Finding] = ()
    evidence: Sequence[Observation] = ()  # what tried the stage by itself; none if nothing could


def is_suspect(game: Game, move: Move, findings: Sequence[Finding]) -> bool:
    """Whether a finding is about this move's piece or turn, so that it may go wrong later too."""
    is_turned = move.rotation != game.notation.first_rotation
    return any(
        (finding.pattern in (Pattern.SHAPE, Pattern.MIXED_UP) and move.piece in finding.pieces)
        or (finding.pattern in (Pattern.BROKEN_BY_TURN, Pattern.TURN_LINGERS) and is_turned)
        for finding in findings
    )
