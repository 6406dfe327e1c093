"""All the evidence on a C program. The C parser is loaded only if a fault is in doubt."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from dropwell.programs.memory import MemoryEvidence
from game.assessment.explaining.evidence import Facts
from game.assessment.faults import Fault
from game.engine.rules import Move

if TYPE_CHECKING:
    from dropwell.source.recordings import Recordings


class RecordedEvidence(MemoryEvidence):
    def facts(self, fault: Fault) -> Facts | None:
        return self._recordings.facts(fault)

    def are_strays_harmless(self, moves: Sequence[Move]) -> bool:
        return self._recordings.are_strays_harmless(moves)

    def row_numbers(self) -> Sequence[int]:
        return self._recordings.row_numbers()

    @cached_property
    def _recordings(self) -> "Recordings":
        from dropwell.source.recordings import Recordings

        return Recordings(self._program)
