"""Right programs in several styles, and every small mechanical change to them."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from dropwell.programs.sources import Source
from game.builtin import catalogue
from game.engine.rules import Game

RIGHT_PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*/*.c"))
_TOKEN = re.compile(r""""(?:\\.|[^"])*"|'(?:\\.|[^'])'|\w+|\+\+|--|[<>=!+-]=|&&|\|\||->|\S""")
_OPERATORS = {
    "<": ["<=", ">"], "<=": ["<"], ">": [">=", "<"], ">=": [">"], "==": ["!="], "!=": ["=="],
    "+": ["-"], "-": ["+"], "++": ["--"], "--": ["++"], "&&": ["||"], "||": ["&&"], "%": ["/"],
    "-=": ["+="], "!": [""],
}  # fmt: skip
_STATEMENT = re.compile(r"\s+(?!int |char |FILE |struct |static )[\w\[\].]+ ?[^{}]*;$")


class Mutant(NamedTuple):
    label: str
    source: Source
    game: Game


def program(path: Path, code: str | None = None, label: str = "") -> Mutant:
    source = Source(path.name, (path.read_text() if code is None else code).encode())
    game = source.game_among(catalogue().recognised)
    assert game
    return Mutant(f"{path.parent.name}{label}", source, game)


def every_mutant() -> Iterator[Mutant]:
    for path in RIGHT_PROGRAMS:
        lines = path.read_text().split("\n")
        for index, line in enumerate(lines):
            for changed in () if line.startswith(("#include", "/*")) else _changes(line):
                code = "\n".join([*lines[:index], changed, *lines[index + 1 :]])
                yield program(path, code, f":{index + 1}: {changed.strip()}")


def sample(count: int, seed: int) -> list[Mutant]:
    return Random(seed).sample(list(every_mutant()), count)


def _changes(line: str) -> Iterator[str]:
    """Yield the line with a constant off by one, an operator swapped, or the statement deleted."""
    for token in _TOKEN.finditer(line):
        text = token[0]
        others = [str(int(text) + 1), str(abs(int(text) - 1))] if text.isdigit() else []
        for other in dict.fromkeys(_OPERATORS.get(text, others)):
            yield line[: token.start()] + other + line[token.end() :]
    if _STATEMENT.match(line):
        yield "{}"
