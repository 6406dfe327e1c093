"""The folder of results. It remembers what Dropwell wrote, so that an edit is never overwritten."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dropwell.marking.records import Record
from dropwell.writing import unfinished, write_whole


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._own = path, path / ".dropwell"
        self._own.mkdir(parents=True, exist_ok=True)
        self._ledger = self._own / "written"
        self._ledger.touch()
        self._written = set(self._ledger.read_text().split())
        self.spared: dict[str, str] = {}  # edited files, and where their new versions went
        for draft in self._own.glob("*.unfinished"):
            draft.unlink()

    def recall(self, fingerprint: str) -> Record | None:
        with suppress(OSError, ValueError, TypeError):
            return Record.from_json((self._own / f"{fingerprint}.json").read_bytes())
        return None

    def remember(self, fingerprint: str, record: Record) -> None:
        write_whole(self._own / f"{fingerprint}.json", record.to_json())

    def write(self, name: str, content: bytes) -> None:
        with self.writing(name) as file:
            file.write(content)

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        with unfinished(self._own / Path(name).name) as draft:
            with draft.open("wb") as file:
                yield file
            path, digest = self.path / name, _digest(draft)
            if digest not in self._written:  # noted first, in case this is interrupted
                self._written.add(digest)
                with self._ledger.open("a") as ledger:
                    ledger.write(f"\n{digest}")
            while path.exists() and _digest(path) not in self._written:
                path = path.with_suffix(f".new{path.suffix}")
                self.spared[name] = path.name
            path.parent.mkdir(exist_ok=True)
            if not path.exists() or _digest(path) != digest:
                draft.replace(path)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
