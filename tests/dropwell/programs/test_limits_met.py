"""A limit that a program meets is named as that limit."""

import pytest

from dropwell.programs.sources import Source
from dropwell.source.errors import CannotFollowError
from tests.programs.grading import graded, slipped, traced
from tests.support import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]


def test_a_huge_global_array_meets_the_limit_of_memory():
    source = slipped("table", "int main(", "int huge[20000][20000];\nint main(")
    first = graded(source).findings[0]
    assert ("limit of 512 MB of memory" in first.claim, "huge array" in first.hint) == (True, True)


def test_a_few_dozen_processes_meet_the_limit_of_processes():
    forks = "int n; for (n = 0; n < 40; n++) if (!fork()) { poll(0, 0, 50); _exit(0); }"
    findings = graded(Source("tetris.c", f"int main(void) {{ {forks} }}".encode())).findings
    assert ["limit of 16 processes" in each.claim for each in findings] == [True]


def test_macros_that_make_a_huge_table_meet_the_limit_on_the_expanded_source():
    macros = [f"#define T{n + 1} " + ", ".join([f"T{n}"] * 10) for n in range(5)]
    code = "\n".join(["#define T0 1", *macros, "char t[] = {T5, T5};", "int main(void) { }"])
    with pytest.raises(CannotFollowError, match="limit of 250,000 characters"):
        traced(code)
