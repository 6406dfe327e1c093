"""Ways of writing C that change nothing in what it does, applied to the known programs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from benchmarks.figures import Figure
from benchmarks.slips import SLIPS, UNSEEN_SLIPS, Slip
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sandbox.client import Confinement
from dropwell.source.grading import grade_program
from dropwell.source.tracing.tracer import trace
from game.errors import InputError


class Habit(NamedTuple):
    """Some lines to put first, and a replacement that keeps the other lines where they are."""

    opening: str
    old: str = "^$"
    new: str = ""

    def applied(self, code: str) -> str:
        return self.opening + re.sub(self.old, self.new, code, flags=re.M)


_CHAIN = " else ".join(f"if (n == {n}) n = 0;" for n in range(150))
HABITS = {
    "main with no type": Habit("", r"^int (?=main)"),
    "a comment in a #define": Habit(
        "#define ONE (2 /* two */ - 1 /* one */)\n", r"\+\+\)", " += ONE)"
    ),
    "#if 0": Habit("#if 0\nfor (i = 0; i < 8; i++) { don't\n#endif\n"),
    "else under #ifdef": Habit(
        "int odd(int n) {\nif (n) n = 1;\n#ifdef DEBUG\nelse if (n) {\n#else\nelse {\n#endif\n}\n"
        "return n; }\n"
    ),
    "a FOR macro": Habit(
        "#define FOR(i, n) for (i = 0; i < n; i++)\n",
        r"for \((\w+) = 0; \1 < (\w+); \1\+\+\)",
        r"FOR(\1, \2)",
    ),
    "words for marks": Habit("#define AND &&\n#define WHEN(test) if (test)\n", r"&&", "AND"),
    "a struct that is returned": Habit(
        "struct two { int n[2]; };\nstruct two both(void) { struct two t = {{0, 1}}; return t; }\n",
        r"return 0;",
        "return both().n[0];",
    ),
    "its own fork and raise": Habit("int fork = 1;\nint raise(int n) { return n + fork; }\n"),
    "a long else if": Habit(f"int chain(int n) {{ {_CHAIN} return n; }}\n"),
    "an array with no size": Habit(
        "struct open { int n; char all[]; };\nint first(struct open *p) { return p->all[0]; }\n"
    ),
    "a range of cases": Habit(
        "int small(int c) { switch (c) { case 'a' ... 'z': return 1; } return 0; }\n"
    ),
}


def lines_named(slip: Slip, habit: Habit, confinement: Confinement) -> tuple[int | None, list[int]]:
    """The line of the wrong step, and those of a fix, as if there were no habit's opening."""
    _, source, game = slip.mutant()
    source = source._replace(code=habit.applied(source.text).encode())
    game = game._replace(build=game.build._replace(gcc_flags=("-w", "-std=gnu11", "-fpermissive")))
    settings, added = Settings(game, confinement=confinement), habit.opening.count("\n")
    findings = grade_program(settings._replace(finds_lines=True), source, find_compiler()).findings
    step, fix = None, findings[0].fix
    with suppress(InputError):
        traced = trace(settings, source, find_compiler(), findings[0].moves)
        step = traced.wrong and traced.recording.steps[traced.wrong.step].line - added
    return step, [line - added for line in fix.lines] if fix else []


def measure() -> Iterator[Figure]:
    """On each program's first slip in falling."""
    slips = {s.program: s for s in reversed([*SLIPS, *UNSEEN_SLIPS]) if s.stage == "falling"}
    stepped, searched = list[bool](), list[bool]()
    for slip in slips.values():
        step, lines = lines_named(slip, Habit(""), Confinement.REQUIRED)
        for habit in HABITS.values():
            its_step, its_lines = lines_named(slip, habit, Confinement.REQUIRED)
            stepped += [its_step == step] if step else []
            searched += [its_lines[:1] == lines[:1]] if lines else []
    for what, hits in (("wrong step", stepped), ("line", searched)):
        name = f"Programs with a habit that get the same {what} as without it"
        yield Figure(name, f"{sum(hits)} of {len(hits)}", "all", all(hits))
