"""The bundle to upload to Gradescope, with Dropwell's grader inside it."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

from dropwell.rendering.files import PACKAGES
from dropwell.writing import zipped
from game.engine.rules import Game

_SCRIPTS = Path(__file__).with_name("bundle")
_NOT_NEEDED = {"web", "cli", "static", "templates", "bundle"}


def bundle(game: Game, rubric_text: str, seed: int) -> bytes:
    settings = json.dumps({"game": game.text, "rubric": rubric_text, "seed": seed}, indent=2)
    scripts = [
        (name, (_SCRIPTS / name).read_bytes())
        for name in ("setup.sh", "run_autograder", "start.py")
    ]
    # Python 3.10 has no tomllib, so this Python's own goes along.
    spare = ((f"spare/{name}", code) for name, code in _files_of(Path(tomllib.__path__[0])))
    packages = (file for package in PACKAGES for file in _files_of(package))
    return zipped([*scripts, ("settings.json", settings.encode()), *packages, *spare])


def _files_of(package: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(package.rglob("*.*")):
        name = path.relative_to(package.parent)
        if path.suffix in (".py", ".toml", ".json") and not _NOT_NEEDED & {*name.parts}:
            yield name.as_posix(), path.read_bytes()
