"""Slips of the kinds that beginners make, each with the stage and piece that it belongs to."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from benchmarks.mutants import Mutant, program

_HERE = Path(__file__).parent


class Slip(NamedTuple):
    program: str
    stage: str  # or several that would be fair
    old: str
    new: str
    pieces: str = ""

    def mutant(self, *others: "Slip") -> Mutant:
        code = self._path.read_text()
        for slip in (self, *others):
            assert slip.old in code, slip
            code = code.replace(slip.old, slip.new, 1)
        return program(self._path, code, f": {self.old} -> {self.new}")

    @property
    def lines(self) -> range:
        """Return the numbers of the mutant's lines that hold the slip."""
        first = self._path.read_text().partition(self.old)[0].count("\n") + 1
        return range(first, first + self.new.count("\n") + 1)

    @property
    def _path(self) -> Path:
        return next(_HERE.glob(f"*/{self.program}/*.c"))


def _read(name: str) -> list[Slip]:
    return [Slip(**each) for each in tomllib.loads((_HERE / name).read_text())["slip"]]


SLIPS, FURTHER_SLIPS = _read("slips.toml"), _read("further/slips.toml")
