"""The folder of results. It remembers what Dropwell wrote, so that an edit is never overwritten."""

import hashlib
import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock

from dropwell.marking.records import Record
from dropwell.writing import unfinished, write_whole
from game.errors import InputError


class DamagedError(Exception):
    """One of Dropwell's own files is not as it was written."""


class BadFileError(InputError):
    """A file in the folder that a person has edited cannot be used."""

    def __init__(self, path: Path, error: InputError) -> None:
        super().__init__(*error.problem)
        self.path = path


@contextmanager
def in_file(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise BadFileError(path, error) from None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._own = path, path / ".dropwell"
        self._ledger = self._own / "written"
        self._written: set[bytes] = set()
        # This maps each edited file to where its new version went.
        self.spared: dict[str, str] = {}

    @property
    def has_been_used(self) -> bool:
        return self._ledger.exists() and bool(self._ledger.stat().st_size)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Open the folder for writing, once no other run has it open."""
        self._own.mkdir(parents=True, exist_ok=True)
        with FileLock(self._own / "lock"):
            self._ledger.touch()
            self._written = set(self._ledger.read_bytes().split())
            for draft in self._own.glob("*.unfinished"):
                draft.unlink()
            yield

    def load(self, name: str) -> Any:
        """Return what `store` stored under this name, or None.

        Raise DamagedError if it has been changed since.
        """
        try:
            digest, content = json.loads((self._own / name).read_bytes())
            if digest == _digest_of(content):
                return content
        except FileNotFoundError:
            return None
        except (ValueError, TypeError, RecursionError):
            pass
        raise DamagedError

    def store(self, name: str, content: object) -> None:
        write_whole(self._own / name, json.dumps([_digest_of(content), content]).encode())

    def recall(self, fingerprint: str) -> Record | None:
        with suppress(DamagedError):
            if stored := self.load(f"{fingerprint}.json"):
                return Record.from_json(stored)
        return None

    def remember(self, fingerprint: str, record: Record) -> None:
        self.store(f"{fingerprint}.json", record)

    def is_edited(self, path: Path) -> bool:
        return path.exists() and _digest(path) not in self._written

    def adopt(self, path: Path) -> None:
        """Allow an edited file to be replaced, now that its edits are safe elsewhere."""
        self._note(_digest(path))

    def write(self, name: str, content: bytes) -> None:
        with self.writing(name) as file:
            file.write(content)

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        with unfinished(self._own / Path(name).name) as draft:
            with draft.open("wb") as file:
                yield file
            path, digest = self.path / name, _digest(draft)
            self._note(digest)  # The digest is noted first, in case the writing is interrupted.
            while self.is_edited(path):
                path = path.with_suffix(f".new{path.suffix}")
                self.spared[name] = path.name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() or _digest(path) != digest:
                draft.replace(path)

    def remove_others(self, folder: str, names: Collection[str]) -> None:
        """Remove the files that Dropwell wrote under `folder`, except those in `names`."""
        for path in list((self.path / folder).rglob("*")):
            is_wanted = path.relative_to(self.path).as_posix() in names
            if path.is_file() and not (is_wanted or self.is_edited(path)):
                path.unlink()

    def _note(self, digest: bytes) -> None:
        if digest not in self._written:
            self._written.add(digest)
            with self._ledger.open("ab") as ledger:
                ledger.write(b"\n" + digest)


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()


def _digest_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
