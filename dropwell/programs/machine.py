"""Checking that this machine can build and run programs, by trying a small one that is right."""

from collections.abc import Iterator
from contextlib import closing

from dropwell.programs.compiler import Compiler, compile_source
from dropwell.programs.compiler_messages import messages_in
from dropwell.programs.program import Settings, open_program
from dropwell.programs.runner import process_for
from dropwell.programs.sandbox.client import Confinement, Execute, open_sandbox
from dropwell.programs.sandbox.errors import MachineError
from dropwell.programs.sanitizers import Sanitized, report_in
from dropwell.programs.sources import Source
from game.engine.rules import Game
from game.observing.workarounds import Feed
from game.wording import printable, quoted

_SECONDS = 10
# It prints its file, and reads past an array if that starts with `!`.
_KNOWN = Source(
    "known.c",
    b"""#include <stdio.h>
int main(int argc, char **argv) {
    char text[8] = "";
    FILE *file = fopen(argv[argc - 1], "r");
    if (!file || !fgets(text, 8, file)) return 1;
    fputs(text, stdout);
    return text[text[0] == '!' ? 8 : 0] == 0;
}
""",
)
_TEXT = "known"


def check_machine(execute: Execute, compiler: Compiler, game: Game) -> None:
    """Raise MachineError, with the cause, unless the known program builds and runs."""
    program, result = compile_source(execute, compiler, _KNOWN, game.build.gcc_flags)
    if program:
        result = execute(process_for(game, [program], Feed(_TEXT, as_argument=True), _SECONDS))
        if result.output == _TEXT.encode():
            return
    said = [message.text for message in messages_in(result.errors, "")]
    said += [*result.errors.splitlines(), f"it ended with status {result.status}"]
    cause = f"it passed the limit of {result.limit_passed}" if result.limit_passed else said[0]
    what = "run" if program else f"built with {quoted(compiler.path)}"
    raise MachineError(f"Even a small, right program cannot be {what} here: {printable(cause)}")


def require_working_machine(confinement: Confinement, compiler: Compiler, game: Game) -> None:
    with closing(open_sandbox(confinement, compiler.path)) as sandbox:
        check_machine(sandbox.run, compiler, game)


def compiler_warnings(confinement: Confinement, compiler: Compiler, game: Game) -> Iterator[str]:
    """Yield the ways in which this compiler may give other marks than gcc would."""
    if compiler.is_clang and "gcc" in compiler.path.rpartition("/")[2]:
        yield f"This `gcc` is {compiler.version}, whose warnings differ. `--cc` picks another."
    with open_program(
        Settings(game, seconds=_SECONDS, confinement=confinement), _KNOWN, compiler
    ) as known:
        sanitized = Sanitized(known, "pattern")
        result = sanitized.run(Feed("!", as_argument=True))
    if not (result and report_in(result, known)):
        yield "This compiler cannot run the memory checks, so no memory fault will be found."
    elif not sanitized.fills_variables:
        yield "This compiler cannot check for variables with no value. gcc 12 and later can."
