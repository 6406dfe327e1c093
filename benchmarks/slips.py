"""Slips of the kinds that beginners make, each with the stage and piece that it belongs to."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from benchmarks.mutants import RIGHT_PROGRAMS, Mutant, program


class Slip(NamedTuple):
    program: str
    stage: str
    old: str
    new: str
    pieces: str = ""

    def mutant(self, *others: "Slip") -> Mutant:
        path = next(path for path in RIGHT_PROGRAMS if path.parent.name == self.program)
        code = path.read_text()
        for slip in (self, *others):
            assert slip.old in code, slip
            code = code.replace(slip.old, slip.new, 1)
        return program(path, code, f": {self.old} -> {self.new}")


SLIPS = [
    Slip(**each) for each in tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["slip"]
]
