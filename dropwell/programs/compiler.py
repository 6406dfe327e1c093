"""Building a C source with the exercise's own command, or as near to it as will do."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from dropwell.programs.compiler_messages import Message, in_plain_words, machines_fault, messages_in
from dropwell.programs.pasted_code import signs_of_pasting
from dropwell.programs.sandbox.client import Execute, Process, ProcessResult
from dropwell.programs.sandbox.errors import MachineError
from dropwell.programs.sources import Source
from game.assessment.faults import found
from game.assessment.findings import Finding, finding_of
from game.assessment.patterns import Pattern
from game.assessment.steps import Step
from game.engine.rules import Game
from game.wording import counted, printable, quoted

BUILD_SECONDS = 10
SOURCE_NAME = "source.c"  # The student's own name for it could be taken for a flag.
# gcc 14 and clang 16 refuse old habits, such as implicit declarations, in spite of `-w`.
QUIET_FLAGS = ("-w", "-fpermissive", "-Wno-everything", "-fcommon", "-lm")
LENIENT_FLAGS = ("-std=gnu11", "-g1", *QUIET_FLAGS)  # With `-g1`, the linker names lines.
ZEROING_FLAG = "-ftrivial-auto-var-init=zero"
# glibc then fills what `malloc` gives with the complement of 255.
ZEROING_ENVIRONMENT = {"GLIBC_TUNABLES": "glibc.malloc.perturb=255:glibc.malloc.tcache_count=0"}
# Without a sandbox, /tmp is emptied of the user's files after any run, even one beside this build.
_ENVIRONMENT = {"LC_ALL": "C", "TMPDIR": "."}
_OLD_C = ("-ansi", "-std=c89", "-std=c90")
_MESSAGES_TOLD = 3


class Compiler(NamedTuple):
    path: str
    version: str

    @property
    def is_clang(self) -> bool:
        return "clang" in self.version


class Build(NamedTuple):
    program: str  # This path is empty if nothing could be built.
    flags: Sequence[str]
    finding: Finding | None = None  # There is one if the exercise's command refuses the source.
    messages: Sequence[Message] = ()
    has_only_warnings: bool = False

    @property
    def warnings(self) -> list[str]:
        """Return the first few warnings in plain words, if the program was built."""
        return [] if self.finding else list(map(in_plain_words, self.messages[:_MESSAGES_TOLD]))

    @property
    def quiet_flags(self) -> list[str]:
        """Return the flags for building a changed copy: the same dialect of C, with no warnings."""
        return [*(f for f in self.flags if not f.startswith(("-W", "-pedantic"))), *QUIET_FLAGS]


@cache
def find_compiler(name: str = "gcc") -> Compiler:
    path = shutil.which(name)
    if not path:
        raise MachineError(
            f"There is no C compiler {quoted(name)}. Install gcc: `apt install gcc libc6-dev` on "
            "Debian or Ubuntu, `xcode-select --install` on macOS, or MSYS2 on Windows."
        )
    about = subprocess.run([path, "--version"], capture_output=True, text=True, errors="replace")
    return Compiler(os.path.abspath(path), about.stdout.partition("\n")[0] or name)


def command_of(game: Game) -> str:
    return " ".join(["gcc", *game.build.gcc_flags, game.build.source_file or "program.c"])


def is_old_c(game: Game) -> bool:
    """Return whether the game's command asks for the C of 1989, which has no `//` comments."""
    return any(flag in _OLD_C for flag in game.build.gcc_flags)


def compile_source(
    execute: Execute, compiler: Compiler, source: Source, flags: Sequence[str]
) -> tuple[str, ProcessResult]:
    """Compile a source, and return the program's path and what the compiler said.

    The path is empty if the source was refused. Raise MachineError if the compiler itself failed.
    """
    code = source.text.encode() if source.is_utf_16 else source.code
    others = {f"linked-{name}": text for name, text in source.companions.items()}
    command = [compiler.path, SOURCE_NAME, *others, *flags, "-o", "program.exe"]
    files = {**source.headers, **others, SOURCE_NAME: code}
    process = Process(command, files, BUILD_SECONDS, environment=_ENVIRONMENT, makes="program.exe")
    result = execute(process)
    if result.met_the_clock:
        raise MachineError(
            "The compiler waited, and did not finish. This machine may be too busy, or its limit "
            "on processes (`ulimit -u`) too low."
        )
    if not (result.status or result.limit_passed):
        return result.program, result
    # A huge table makes a file that passes the limit.
    if re.search("File size limit|File too large", result.errors):
        return "", result._replace(limit_passed="file size")
    if not result.limit_passed and (cause := machines_fault(result.errors, result.status)):
        raise MachineError(f"The compiler could not do its work: {printable(cause)}")
    return "", result


def with_needed_companions(execute: Execute, compiler: Compiler, source: Source) -> Source:
    """Return the source alone, unless it calls code that may be in the `.c` files beside it."""
    alone = source._replace(companions={})
    if not source.companions:
        return source
    errors = compile_source(execute, compiler, alone, LENIENT_FLAGS)[1].errors
    lacks_code = any(
        "undefined reference" in each.text for each in messages_in(errors, SOURCE_NAME)
    )
    return source if lacks_code else alone


def build(execute: Execute, compiler: Compiler, game: Game, source: Source) -> Build:
    """Build a source with the exercise's own command.

    If that refuses it, say why in a finding, and try ever milder flags, so that the program can
    still be run.
    """
    flags, command = game.build.gcc_flags, f"`{command_of(game)}`"
    program, result = compile_source(execute, compiler, source, flags)
    messages = messages_in(result.errors, SOURCE_NAME)
    if program and not source.is_utf_16:
        return Build(program, flags, None, messages)

    has_only_warnings, anyway = False, "It was built anyway, to try the steps."
    if source.is_utf_16:
        summary = "The source is saved as UTF-16, which a C compiler cannot read. Save it as UTF-8."
        if program:
            messages = []
    elif result.limit_passed:
        summary = f"The compiler passed its limit of {result.limit_passed} on this source."
    else:
        summary = f"It does not build with {command}."
    strict = [flag for flag in flags if re.fullmatch("-Werror.*|-pedantic-errors", flag)]
    if not program and strict and not result.limit_passed:
        flags = tuple(flag for flag in flags if flag not in strict)
        program, result = compile_source(execute, compiler, source, flags)
        if not program and b"//" in source.code and set(flags) & set(_OLD_C):
            # The same C, but with `//` comments as warnings.
            flags = tuple("-std=gnu89" if flag in _OLD_C else flag for flag in flags)
            program, result = compile_source(execute, compiler, source, flags)
        has_only_warnings = bool(program) and not source.is_utf_16
        if has_only_warnings:
            summary = f"Only warnings stop it from building, since {command} makes them errors."
    if not program and not result.limit_passed:
        flags = LENIENT_FLAGS
        program, lenient = compile_source(execute, compiler, source, flags)
        if not program:  # The errors that no flag excuses are the ones to fix first.
            messages = messages_in(lenient.errors, SOURCE_NAME) or messages
    # Once something pasted has confused the compiler, its other messages only mislead.
    messages = signs_of_pasting(source) or messages

    details = [in_plain_words(message) for message in messages[:_MESSAGES_TOLD]]
    if others := messages[_MESSAGES_TOLD:]:
        details.append(f"The compiler has {counted(len(others), 'more message')}.")
    fault = replace(
        found(Pattern.DOES_NOT_BUILD, summary, []),
        step=Step.FINISH if program else Step.PRINT,
        details=(*details, anyway) if program else tuple(details),
        line=next((message.line for message in messages if message.line), None),
    )
    return Build(program, flags, finding_of(game, fault), messages, has_only_warnings)
