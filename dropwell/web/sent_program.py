"""The program in a request, with its game and its author's own moves. The server keeps none."""

import io
import json
from collections.abc import Sequence
from typing import NamedTuple

from flask import request

from dropwell.programs.archives import Entry, read_contents
from dropwell.programs.sources import Source
from dropwell.programs.submission import Choice, choose_source, source_in
from dropwell.rendering.kit import source_name
from dropwell.web.fields import sent_game
from dropwell.web.loading import likely_games
from game import limits
from game.builtin import built_in_game, catalogue
from game.checking.halving import tidy_moves
from game.engine.rules import Game, Move
from game.errors import InputError
from game.formats.decoding import decode
from game.replay.links import short_name
from game.replay.runs import Run, play_text

_TOO_LARGE = "This program is larger than the limit of 1 MB."


class SentProgram(NamedTuple):
    game: Game
    source: Source
    notes: Sequence[str]
    run: Run  # It plays the author's own moves.

    @property
    def moves(self) -> list[Move]:
        """Return the moves as typed if the handout allows that spelling, or else tidied."""
        return [
            typed if typed.text.lower().split() == tidy.text.lower().split() else tidy
            for typed, tidy in zip(self.run.moves, tidy_moves(self.run), strict=False)
        ]


def sent_program(run: Run | None = None) -> SentProgram:
    """Read the program in the request's `file` or `source` field.

    A `run` gives the likeliest game, and the moves if none are sent.
    """
    chosen = sent_game("game")
    likely = likely_games(run.game if run else sent_game("likely"))
    games = [chosen] if chosen else catalogue().led_by(likely).recognised
    is_typed = "source" in request.form and not request.files.get("file")
    source, notes = _typed() if is_typed else _uploaded(games)
    game = chosen or source.game_among(games) or [*likely, built_in_game("pentominoes")][0]
    if is_typed:
        source = source._replace(name=source_name(game))
    if "moves" in request.form or not run or run.game != game:
        run = play_text(decode(_text_of("moves").encode()), game)
    return SentProgram(game, source, notes, run)


def other_files(source: Source) -> str:
    """Return a source's headers and companions as JSON, which the page sends back in `others`."""
    files = {**source.headers, **source.companions}
    return (
        json.dumps({name: code.decode("latin-1") for name, code in files.items()}) if files else ""
    )


def _text_of(field: str) -> str:
    return request.form.get(field, "").replace("\r\n", "\n")


def _uploaded(games: Sequence[Game]) -> Choice:
    upload = request.files.get("file")
    if not upload:
        raise InputError("Choose a `.c` file, or a zip that holds one.")
    content = upload.read(limits.UPLOAD_BYTES + 1)
    if len(content) > limits.UPLOAD_BYTES:
        raise InputError(_TOO_LARGE)
    name = short_name((upload.filename or "").replace("\\", "/").rpartition("/")[2]).lstrip(".")
    return choose_source(read_contents([Entry(name, lambda: io.BytesIO(content))]), games)


def _typed() -> Choice:
    code = _text_of("source").encode()
    if not code.strip():
        raise InputError("There is no program to run: the source is empty.")
    if len(code) > limits.UPLOAD_BYTES:
        raise InputError(_TOO_LARGE)
    try:
        sent = json.loads(request.form.get("others") or "{}")
        others = {name: text.encode("latin-1") for name, text in sent.items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError("The program did not arrive whole. Open its file again.") from None
    return Choice(source_in({**others, "": code}, ""), [])
