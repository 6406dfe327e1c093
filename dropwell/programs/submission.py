"""Which of the files that a student handed in is the program."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dropwell.programs.archives import Contents
from dropwell.programs.sources import Source, UnmarkableError, with_headers
from game.engine.rules import Game
from game.errors import InputError
from game.wording import first_few, listed, quoted

_MAIN = re.compile(r"\bmain\s*\(")
_COPY_NUMBER = re.compile(r"(?:-| ?\()(\d{1,3})\)?(?=\.c$)")
_SCRAP = re.compile(
    r"(^|/)(tempCodeRunnerFile\.|#|~)|(~|\.(bak|orig|old|save|swp|tmp)[.\d]*)$", re.I
)
_NAMES_TOLD = 4


class Choice(NamedTuple):
    source: Source
    flags: list[str]  # These ask a person to look at something.


def choose_source(contents: Contents, games: Sequence[Game]) -> Choice:
    """Choose the program among a submission's files, or raise InputError if there is none.

    A file with the exercise's own name comes first, and then the latest copy.
    """
    sources = {
        path: Source(posixpath.basename(path), code) for path, code in contents.files.items()
    }
    with_main = [path for path, source in sources.items() if _looks_like_a_program(source)]
    in_c = [path for path in sources if path.lower().endswith(".c")]
    candidates = [path for path in in_c if path in with_main] or with_main or in_c
    candidates = [path for path in candidates if not _SCRAP.search(path)] or candidates
    if not candidates:
        refusal = UnmarkableError if contents.closed else InputError
        raise refusal(" ".join(contents.problems) or _nothing_in([*sources, *contents.others]))
    wanted = {game.build.source_file for game in games}

    def rank(path: str) -> tuple[bool, int, int]:
        name = sources[path].name
        copy = _COPY_NUMBER.search(name)
        return _COPY_NUMBER.sub("", name) in wanted, int(copy[1]) if copy else 0, -path.count("/")

    chosen, flags = max(reversed(candidates), key=rank), list(contents.problems)
    name, code, *_ = sources[chosen]
    if rivals := [path for path in candidates if sources[path].code != code]:
        flags.append(
            f"There are several programs. {_named([chosen])} was tried, and not {_named(rivals)}."
        )
    folder = posixpath.dirname(chosen)
    if apart := [p for p in in_c if p not in with_main and posixpath.dirname(p) != folder]:
        flags.append(f"Only the program's own folder is built, so not {_named(apart)}.")
    if chosen not in in_c:
        flags.append(f"There is no `.c` file, so {quoted(name)} was tried as one.")
    return Choice(source_in(contents.files, chosen), flags)


def source_in(files: Mapping[str, bytes], path: str) -> Source:
    """Return one of these files as a source, with its headers and the `.c` files beside it.

    A `.c` file that is a program of its own is left out.
    """
    folder, name = posixpath.split(path)
    beside = {posixpath.basename(p): files[p] for p in files if posixpath.dirname(p) == folder}
    companions = {
        other: code
        for other, code in beside.items()
        if other != name and re.fullmatch(r"\w[\w .-]*\.c", other) and not _SCRAP.search(other)
        if not _looks_like_a_program(Source(other, code))
    }

    def read(header: str) -> bytes | None:
        """Find a header by its path, or else in whichever one folder has it, as `-I` would."""
        elsewhere = {files[each] for each in files if f"/{each}".endswith(f"/{header}")}
        only_other = elsewhere.pop() if len(elsewhere) == 1 else None
        return files.get(posixpath.join(folder, header), only_other)

    return with_headers(name, files[path], read, companions)


def _looks_like_a_program(source: Source) -> bool:
    text = source.text
    return bool(_MAIN.search(text)) and "#" in text and "\0" not in text


def _nothing_in(paths: Sequence[str]) -> str:
    return f"There is no C source, only {_named(paths)}." if paths else "It holds no files."


def _named(paths: Sequence[str]) -> str:
    return listed(first_few([quoted(path.rpartition(".zip/")[2]) for path in paths], _NAMES_TOLD))
