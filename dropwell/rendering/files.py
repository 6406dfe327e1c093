"""Dropwell's own files."""

import hashlib
from functools import cache
from pathlib import Path

import dropwell
import game

PACKAGES = [Path(package.__path__[0]) for package in (dropwell, game)]
# A wheel has templates/ and static/ inside the package, and a clone has them beside it.
ROOT = next(folder for folder in Path(__file__).parents if (folder / "templates").is_dir())


@cache
def release() -> str:
    """Return a digest of the code, the templates and the static files."""
    digest = hashlib.sha256()
    for folder in (*PACKAGES, ROOT / "templates", ROOT / "static"):
        for path in sorted(folder.rglob("*.*")):
            if path.suffix in (".py", ".toml", ".json", ".html", ".js", ".css", ".svg", ".c", ".h"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
