"""The bundle to upload to Gradescope, with Dropwell's grader inside it."""

import json
from collections.abc import Iterator
from pathlib import Path

from dropwell.rendering.files import PACKAGES
from dropwell.zips import zipped
from game.engine.rules import Game

_SCRIPTS = ("setup.sh", "run_autograder")
_REQUIREMENTS = b"beautifulsoup4>=4.13,<5\ntree-sitter>=0.25,<1\ntree-sitter-c>=0.24,<0.25\n"
_NOT_NEEDED = {"web", "cli", "static", "templates"}


def bundle(game: Game, rubric_text: str, seed: int, finds_lines: bool = False) -> bytes:
    settings = json.dumps(
        {"game": game.text, "rubric": rubric_text, "seed": seed, "lines": finds_lines}, indent=2
    )
    files = {name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS}
    files |= {"settings.json": settings.encode(), "requirements.txt": _REQUIREMENTS}
    return zipped([*files.items(), *(file for each in PACKAGES for file in _files_of(each))])


def _files_of(package: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(package.rglob("*.*")):
        name = path.relative_to(package.parent)
        if path.suffix in (".py", ".toml", ".json", ".c", ".h") and not _NOT_NEEDED & set(
            name.parts
        ):
            yield name.as_posix(), path.read_bytes()
