"""The program in a request. The server keeps none, so a report carries it for the next request."""

import io
import json
from collections.abc import Sequence

from flask import request

from dropwell.programs.archives import Contents, Entry, read_contents
from dropwell.programs.sources import Source
from dropwell.programs.submission import Choice, choose_source
from game import limits
from game.engine.rules import Game
from game.errors import InputError
from game.replay.links import short_name


def uploaded_program(games: Sequence[Game]) -> Choice:
    upload = request.files.get("file")
    if not upload:
        raise InputError("Choose a `.c` file, or a zip that holds one.")
    content = upload.read(limits.UPLOAD_BYTES + 1)
    if len(content) > limits.UPLOAD_BYTES:
        raise InputError("This file is larger than the limit of 1 MB.")
    name = short_name((upload.filename or "").replace("\\", "/").rpartition("/")[2]).lstrip(".")
    return choose_source(read_contents([Entry(name, lambda: io.BytesIO(content))]), games)


def packed(source: Source) -> str:
    files = {**source.headers, **source.companions, source.name: source.code}
    return json.dumps({name: code.decode("latin-1") for name, code in files.items()})


def unpacked(text: str) -> Source:
    """It comes from a browser, so it is chosen from its files as an upload is."""
    try:
        files = {name: code.encode("latin-1") for name, code in json.loads(text).items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError("The program did not arrive whole. Choose its file again.") from None
    return choose_source(Contents(files, [], [], []), []).source
