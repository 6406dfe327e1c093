"""Building a rewritten source together with some C of Dropwell's own."""

import re
from collections.abc import Sequence
from pathlib import Path

from tree_sitter import Node

from dropwell.programs.compiler import SOURCE_NAME
from dropwell.programs.program import Program
from dropwell.source.syntax import defined_names, parse


def build_copy(
    program: Program, root: Node, text: str, runtime: Path, flags: Sequence[str]
) -> tuple[str, set[int]]:
    """Build a rewritten copy of a program, and return its path and the lines that were refused.

    The path is empty if it was not built. What the student has defined under a name that the
    runtime calls, such as `fork`, is renamed.
    """
    source, code = program.source, runtime.read_text("utf-8")
    others = map(parse, (*source.headers.values(), *source.companions.values()))
    own = {name for tree in (root, *others) for name in defined_names(tree)}
    clashes = sorted(own & set(re.findall(r"(\w+)\(", code)))
    code = "".join(f"#undef {name}\n" for name in clashes) + code
    companions = {**source.companions, f"dropwell-{runtime.name}": code.encode()}
    path, result = program.compile(
        [*flags, *(f"-D{name}=dropwell_own_{name}" for name in clashes)],
        source._replace(code=text.encode(), companions=companions),
    )
    return path, set(map(int, re.findall(rf"{re.escape(SOURCE_NAME)}:(\d+):", result.errors)))
