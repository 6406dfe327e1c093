"""Run by `setup.sh`: prints the path of a compiler that can make every check."""

from contextlib import suppress

from dropwell.programs.compiler import find_compiler
from dropwell.programs.machine import compiler_warnings, require_working_machine
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sandbox.errors import MachineError
from game.builtin import built_in_game


def capable_compiler() -> str:
    game = built_in_game("pentominoes")
    for name in ("gcc", "gcc-12"):
        with suppress(MachineError):
            compiler = find_compiler(name)
            require_working_machine(Confinement.NONE, compiler, game)
            if not any(compiler_warnings(Confinement.NONE, compiler, game)):
                return compiler.path
    raise SystemExit(
        "No gcc here can check memory and unset variables. That needs gcc 12 or later."
    )


if __name__ == "__main__":
    print(capable_compiler())
