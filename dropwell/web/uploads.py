"""Answering a form. htmx gets a fragment or a new address, and a plain form a whole page."""

from contextlib import suppress
from typing import Any

from flask import Response, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dropwell.web.loading import counts_from_top, game_key, likely_games, load_run
from dropwell.web.positions import Position
from dropwell.web.responses import wants_fragment
from game.engine.rules import Game
from game.errors import InputError
from game.formats.gamefile import read_game
from game.replay.links import make_link, short_name
from game.replay.runs import Run, play_text


def go_to(address: str, keep: dict[str, str] | None = None) -> ResponseReturnValue:
    """Send the browser to an address by a real navigation, so that Back and Forward work.

    `keep` is text for the browser to store on the way.
    """
    if not wants_fragment():
        return redirect(address, 303)
    response: Response = jsonify(keep or {})
    response.headers["HX-Redirect"] = address
    return response


def go_to_run(run: Run, step: int | None = None) -> ResponseReturnValue:
    link = make_link(run)
    place = Position.of(link, step or 0)
    keep = {f"text:{link}": run.text} if load_run(link).is_abridged else {}
    return go_to(place.path if step is None and not counts_from_top() else place.view(), keep)


def refusal(error: InputError, field: str, file_text: str = "") -> dict[str, Any]:
    """Return the values that a refused form shows. A file's text never replaces what was typed."""
    typed = request.form.get(field, "").replace("\r\n", "\n")
    upload = request.files.get("file")
    if upload and typed.strip():
        return {"problems": [error.problem], "text": typed, "of": short_name(upload.filename or "")}
    return {"problems": [error.problem], "text": file_text or typed, "is_file": bool(upload)}


def refused_in_place(context: dict[str, Any]) -> ResponseReturnValue:
    headers = {"HX-Retarget": "find .refusal", "HX-Reswap": "innerHTML"}
    return render_template("partials/refusal.html", **context), 422, headers


def open_if_moves(text: str, name: str, likely: Game | None) -> ResponseReturnValue | None:
    """Open a moves file that was dropped on a page for something else, or return None."""
    with suppress(InputError):
        if request.files.get("file"):
            run = play_text(text, None, name, likely=likely_games(likely))
            return go_to_run(run) if run.drops else None
    return None


def open_if_game(text: str) -> ResponseReturnValue | None:
    with suppress(InputError):
        if request.files.get("file"):
            return go_to(url_for("games.edit", key=game_key(read_game(text))))
    return None


def pass_on_if_program(address: str) -> ResponseReturnValue | None:
    """Redirect an uploaded program to this address, or return None for any other file.

    Without scripts, a program comes by whichever form the page has.
    """
    upload = request.files.get("file")
    is_program = upload and (upload.filename or "").lower().endswith((".c", ".zip"))
    return redirect(address, 307) if is_program else None
