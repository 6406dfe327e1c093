"""Building many changes into one program, and running each of them from one waiting process."""

import re
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dropwell.programs.program import Program
from dropwell.programs.runner import process_for
from dropwell.source.fixing.changes import Change
from dropwell.source.fixing.switchable import FIRST_LINE, SwitchableSource
from dropwell.source.linking import build_copy
from game.engine.rules import Game, Move
from game.formats.movefile import as_written
from game.observing.workarounds import Feed
from game.replay.playback import answer_to

_BUILDS = 5  # Each build leaves out the changes that the compiler refused in the one before.
_SECONDS = 20  # This is for a whole batch, whose runs use up their fuel long before.
# Rounds of loops that a run may take: at any rate, for each square and move, and for each turn.
_FUEL, _FUEL_PER_SQUARE, _FUEL_PER_TURN = 20_000, 40, 150
_MOST_TURNS = 200  # A change that turns a piece more often has not reduced the count.
_OUTPUT_LEEWAY = 3


class Trial(NamedTuple):
    moves: Sequence[Move]
    is_required: bool = False  # A change that fails a required trial is tried no further.


class Results(NamedTuple):
    """What each change printed, as a CRC-32. A run that did not end properly is left out."""

    outputs: dict[int, dict[int, int]]  # The keys are a change's number, and then a trial's.
    texts: dict[int, bytes]  # For a single trial, this has the right output and the short ones.


class Batch:
    def __init__(
        self,
        program: Program,
        flags: Sequence[str],
        switchable: SwitchableSource,
        changes: Mapping[int, Change],
    ) -> None:
        self._execute, self.path, self.changes = program.execute, "", dict(changes)
        runtime = Path(__file__).with_suffix(".c")
        for _ in range(_BUILDS):
            text = switchable.text(self.changes)
            self.path, lines = build_copy(program, switchable.root, text, runtime, flags)
            refused = {line - FIRST_LINE for line in lines}
            if self.path:
                break
            flags = [*flags, "-g1"]  # With debugging data, the linker names lines too.
            self.changes = {n: each for n, each in self.changes.items() if n not in refused}

    def run(self, game: Game, numbers: Sequence[int], trials: Sequence[Trial]) -> Results:
        """Run each numbered change on each trial's moves, and return what it printed."""
        results = Results({}, {})
        if not (self.path and numbers):
            return results
        process = process_for(game, [self.path], Feed(""), _SECONDS)
        (name,) = process.files
        job = f"{name}\n{len(numbers)} {len(trials)} {' '.join(map(str, numbers))}\n".encode()
        for moves, is_required in trials:
            text, answer = as_written(moves).encode(), answer_to(game, moves).encode()
            fuel = _FUEL + _FUEL_PER_SQUARE * game.grid.width * game.grid.height * len(moves)
            fuel += _FUEL_PER_TURN * sum(min(move.rotation, _MOST_TURNS) for move in moves)
            longest = _OUTPUT_LEEWAY * len(answer) + 1_000
            required = zlib.crc32(answer) if is_required else 0
            job += f"{fuel} {longest} {required} {len(text)}\n".encode() + text
        process = process._replace(files={"dropwell-job": job}, writes=["dropwell-results"])
        log = self._execute(process).written[0].decode("latin-1")
        for number, trial, checksum in re.findall(r"^run (\d+) (\d+) (\d+)\n", log, re.M):
            results.outputs.setdefault(int(number), {})[int(trial)] = int(checksum)
        results.texts[zlib.crc32(answer)] = answer
        for checksum, digits in re.findall(r"^text (\d+) ((?:[0-9a-f]{2})*)\n", log, re.M):
            results.texts[int(checksum)] = bytes.fromhex(digits)
        return results
