"""A student's program: building it, and running it on a moves file as the exercise says."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dropwell.programs.processes import Outcome, run_limited
from game.engine.rules import Game
from game.errors import InputError
from game.wording import quoted

_BUILD_SECONDS = 60


class Build(NamedTuple):
    command: list[str]  # empty if the build failed
    notes: list[str]


def build(game: Game, source: Path, folder: Path) -> Build:
    """Compile a C source into `folder` with the exercise's own gcc command."""
    gcc = shutil.which("gcc")
    if not gcc:
        raise InputError("gcc is not installed, so give a built program: `grade -- ./program`.")
    wanted, flags = game.build.source_file, game.build.gcc_flags
    notes = []
    if wanted and source.name != wanted:
        notes.append(f"The file name is wrong: it must be `{wanted}`, not {quoted(source.name)}.")

    program = folder / ("program.exe" if sys.platform == "win32" else "program")
    name = os.path.join(".", source.name)  # so that it cannot be taken for a flag
    outcome = run_limited([gcc, name, *flags, "-o", str(program)], source.parent, _BUILD_SECONDS)
    messages = f"{outcome.errors.decode(errors='replace')}{outcome.failure}".strip()
    command = f"`gcc {' '.join(flags)} {wanted or 'program.c'}`"
    if outcome.status or not program.exists():
        return Build([], [*notes, f"It does not build with {command}:\n{messages}"])
    return Build([str(program)], [*notes, f"{command} warns:\n{messages}"] if messages else notes)


def locate(game: Game, command: Sequence[str]) -> list[str]:
    """The command with its files named in full, since it will run in other folders."""
    program = shutil.which(command[0]) or shutil.which(os.path.join(".", command[0]))
    if not program:
        raise InputError(f"there is no program {quoted(command[0])} that can be run.")
    return [os.path.abspath(program)] + [
        os.path.abspath(word) if os.path.exists(word) and word != game.build.input_file else word
        for word in command[1:]
    ]


def run_on(game: Game, command: Sequence[str], moves: str, seconds: float) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="dropwell-", ignore_cleanup_errors=True) as folder:
        name = game.build.input_file or "moves.txt"
        Path(folder, name).write_bytes(moves.encode())
        arguments = [] if game.build.input_file else [name]
        return run_limited([*command, *arguments], Path(folder), seconds)
