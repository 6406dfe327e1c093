"""All the evidence on a C program. The C parser is loaded only if a fault is in doubt."""

from functools import cached_property
from typing import TYPE_CHECKING

from dropwell.programs.memory import MemoryEvidence
from game.assessment.evidence import Facts
from game.assessment.findings import Finding

if TYPE_CHECKING:
    from dropwell.source.recordings import Recordings


class RecordedEvidence(MemoryEvidence):
    def facts(self, fault: Finding) -> Facts | None:
        return self._recordings.facts(fault)

    def harmless_access(self, fault: Finding) -> Finding | None:
        return self._recordings.harmless_access(fault)

    @cached_property
    def _recordings(self) -> "Recordings":
        from dropwell.source.recordings import Recordings

        return Recordings(self._program)
