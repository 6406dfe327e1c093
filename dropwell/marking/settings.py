"""The settings that a marks folder remembers, so that a second run needs no flags."""

from contextlib import suppress
from typing import NamedTuple

from dropwell.marking.folder import DamagedError, Folder
from game.errors import InputError
from game.wording import printable

_FILE = "settings"


class MarkingSettings(NamedTuple):
    """The flags of `mark`, with None for one that was not given.

    A file's whole text is kept, and not its path, so that the folder can be moved.
    """

    game: str | None = None  # This is a built-in game's name, or a game file's text.
    seed: int | None = None
    rubric: str | None = None
    gradebook: str | None = None  # Its bytes are decoded as Latin-1, so that JSON can hold them.
    column: str | None = None
    compiler: str | None = None
    lines: bool | None = None


def with_remembered(given: MarkingSettings, folder: Folder) -> tuple[MarkingSettings, list[str]]:
    """Fill in the settings that were not given from the folder, and return sentences that say so.

    The seed stays empty only if the folder has none of its own.
    """
    try:
        stored = folder.load(_FILE)
    except DamagedError:
        if not given.game:
            raise InputError(
                f"the settings that {printable(str(folder.path))} remembers are damaged. Give "
                "`--game` again, with the seed that index.html names, and any rubric and gradebook."
            ) from None
        return given, ["The folder's settings were damaged, so only the flags given apply."]
    if not (stored or folder.has_been_used):
        return given, []
    kept = {
        name: (stored or {}).get(name) for name, value in given._asdict().items() if value is None
    }
    settings, notes = given._replace(**kept), []
    if not stored:
        notes.append("The folder holds no settings, so only the flags given apply.")
    elif used := [name for name, value in kept.items() if value]:
        notes.append(f"Using what the folder remembers: its {', '.join(used)}.")
    # Formats 1 and 2 used seed 0 unless they were given another.
    return settings._replace(seed=settings.seed or 0), notes


def game_of(folder: Folder) -> str | None:
    with suppress(DamagedError):
        return MarkingSettings(**folder.load(_FILE) or {}).game
    return None


def remember(settings: MarkingSettings, folder: Folder) -> None:
    folder.store(_FILE, settings._asdict())
