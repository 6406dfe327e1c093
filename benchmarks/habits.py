"""Ways of writing C that change nothing in what it does, applied to the known programs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from benchmarks.figures import Figure
from benchmarks.slips import FURTHER_SLIPS, SLIPS, Slip
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sources import Source
from dropwell.source.grading import grade_program
from dropwell.source.tracing.tracer import trace
from game.engine.rules import Move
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
    "words for marks": Habit("#define AND &&\n", " && ", " AND "),
    "a struct that is returned": Habit(
        "struct two { int n[2]; };\nstruct two both(void) { struct two t = {{0, 1}}; return t; }\n",
        r"^    return 0;",
        "return both().n[0];",
    ),
    "its own fork and raise": Habit("int fork = 1;\nint raise(int n) { return n + fork; }\n"),
    "a long else if": Habit(f"int chain(int n) {{ {_CHAIN} return n; }}\n"),
    "an array with no size": Habit(
        "struct open { int n; char all[]; };\nint first(struct open *p) { return p->all[0]; }\n"
    ),
    "a function inside another": Habit(
        "", r"^    return 0;", "    int zero(int n) { return n - n; } return zero(1);"
    ),
    "a range of cases": Habit(
        "int small(int c) { switch (c) { case 'a' ... 'z': return 1; } return 0; }\n"
    ),
}


def with_habits(slip: Slip, habits: Iterable[Habit]) -> tuple[Source, Settings, int]:
    """Return a slip's source with these habits, its settings, and the number of lines put first."""
    (_, source, game), added = slip.mutant(), 0
    for habit in habits:
        source = source._replace(code=habit.applied(source.text).encode())
        added += habit.opening.count("\n")
    game = game._replace(build=game.build._replace(gcc_flags=("-w", "-std=gnu11", "-fpermissive")))
    return source, Settings(game, finds_lines=True), added


def measure() -> Iterator[Figure]:
    """Measure stepping and searching on each program's first slip in falling, with each habit.

    The search is given all the habits at once.
    """
    slips = {s.program: s for s in reversed([*SLIPS, *FURTHER_SLIPS]) if s.stage == "falling"}
    stepped, searched = list[bool](), list[bool]()
    for slip in slips.values():
        moves, line = _input_and_line(slip, [])
        searched += [_input_and_line(slip, HABITS.values())[1] == line] if line else []
        if step := _wrong_line(slip, [], moves):
            stepped += [_wrong_line(slip, [habit], moves) == step for habit in HABITS.values()]
    for what, hits in (("wrong step with a habit", stepped), ("line with all of them", searched)):
        yield Figure(f"Slips with the same {what}", f"{sum(hits)} of {len(hits)}", "all", all(hits))


def _input_and_line(slip: Slip, habits: Iterable[Habit]) -> tuple[Sequence[Move], int | None]:
    source, settings, added = with_habits(slip, habits)
    grade = grade_program(settings, source, find_compiler())
    fix = grade.fix_of(grade.findings[0])
    return grade.findings[0].moves, fix.lines[0] - added if fix and fix.lines else None


def _wrong_line(slip: Slip, habits: Iterable[Habit], moves: Sequence[Move]) -> int | None:
    source, settings, added = with_habits(slip, habits)
    with suppress(InputError):
        traced = trace(settings, source, find_compiler(), moves)
        return traced.wrong and traced.recording.steps[traced.wrong.step].line - added
    return None
