"""A program's wells and the right ones, worked out with none of the grader's code."""

import re
import signal
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.mutants import Mutant

Squares = frozenset[tuple[int, int]]

SANITIZED = ("-fsanitize=address,bounds-strict", "-fno-sanitize-recover=all")
_SECONDS = 1
_SCRIPT = 'ulimit -c 0; ulimit -f 2048; exec "$0" tetris1.txt >out 2>/dev/null </dev/null'


class Run(NamedTuple):
    output: str
    status: int | None  # None if it does not end


class Witness:
    def __init__(self, mutant: Mutant, folder: Path) -> None:
        self.game, self.code, self._folder = mutant.game, mutant.source.code, folder
        self.width, self.height = self.game.grid.width, self.game.grid.height
        (folder / "a.c").write_bytes(self.code)

    def run(self, lines: Sequence[str], flags: Sequence[str] = ()) -> Run:
        program = self._folder / f"a{''.join(flags)}.out"
        if not program.exists():
            subprocess.run(["gcc", "-w", *flags, self._folder / "a.c", "-o", program], check=True)
        (self._folder / "tetris1.txt").write_text("".join(f"{line}\n" for line in lines))
        try:
            status = subprocess.run(
                ["sh", "-c", _SCRIPT, program],
                cwd=self._folder,
                timeout=_SECONDS,
                env={"ASAN_OPTIONS": "detect_leaks=0"},
            ).returncode
        except subprocess.TimeoutExpired:
            return Run("", None)
        output = (self._folder / "out").read_bytes().decode("latin-1")
        return Run(output, None if status == -signal.SIGXFSZ else status)

    def well(self, lines: Sequence[str]) -> Squares | None:
        """Return the last well that the program prints, if it is exactly in the exercise's form."""
        wall, marks = (
            re.escape(self.game.output.wall),
            re.escape(self.game.filled + self.game.empty),
        )
        rows = re.findall(
            f"^{wall}([{marks}]{{{self.width}}}){wall}$", self.run(lines).output, re.M
        )
        if not rows or len(rows) % self.height:
            return None if lines else frozenset()
        return frozenset(
            (x, y)
            for y, row in enumerate(reversed(rows[-self.height :]))
            for x, mark in enumerate(row)
            if mark == self.game.filled
        )

    def piece(self, line: str) -> tuple[str, Squares]:
        """Return a move's letter, and the squares that its piece fills on the floor."""
        name, rotation, column = self.game.notation.read(line.split())
        name = name or next(iter(self.game.pieces))
        shapes = self.game.pieces[name]
        shape = shapes[(rotation - self.game.notation.first_rotation) % len(shapes)]
        return name, moved(shape.squares, column, 0)

    def landing(self, well: Squares, line: str) -> Squares:
        piece = moved(self.piece(line)[1], 0, self.height)
        while min(y for _, y in piece) and not moved(piece, 0, -1) & well:
            piece = moved(piece, 0, -1)
        return piece

    def full_rows(self, well: Squares) -> list[int]:
        return [y for y in range(self.height) if all((x, y) in well for x in range(self.width))]

    def right_well(self, lines: Sequence[str]) -> Squares:
        well: Squares = frozenset()
        for line in lines:
            well |= self.landing(well, line)
            well = without_rows(well, self.full_rows(well) if self.game.clears_rows else [])
        return well


def moved(squares: Iterable[tuple[int, int]], right: int, up: int) -> Squares:
    return frozenset((x + right, y + up) for x, y in squares)


def shape_of(squares: Squares) -> Squares:
    left, bottom = (min(side, default=0) for side in zip(*squares or [(0, 0)], strict=True))
    return moved(squares, -left, -bottom)


def without_rows(well: Squares, rows: Sequence[int]) -> Squares:
    return frozenset((x, y - sum(row < y for row in rows)) for x, y in well if y not in rows)
