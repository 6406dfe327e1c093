"""The program's page: a C source goes in, and a report comes out. The server keeps neither."""

import io
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable

from dropwell.programs.archives import Entry, read_contents
from dropwell.programs.compiler import BUILD_SECONDS, find_compiler
from dropwell.programs.grader import USUAL_SECONDS, Grade, Settings, grade_source
from dropwell.programs.submission import Choice, choose_source
from dropwell.web import permission
from dropwell.web.fields import sent_game
from dropwell.web.loading import likely_games, load_run
from dropwell.web.positions import render_for_run
from dropwell.web.responses import wants_fragment
from dropwell.web.workers import Queue, in_worker
from game import limits
from game.builtin import built_in_game, catalogue
from game.checking.halving import tidy_moves
from game.diagnosis.findings import Status
from game.diagnosis.progress import what_changed
from game.engine.rules import Game
from game.errors import InputError
from game.replay.links import short_name
from game.scoring.stages import Stage

_TIMEOUTS_IN_ALL = 6  # others are waiting

blueprint = Blueprint("programs", __name__)


@blueprint.before_request
def refuse_strangers() -> ResponseReturnValue | None:
    is_foreign = request.method == "POST" and permission.is_from_another_site()
    if is_foreign or (request.method == "POST" and not permission.may_run_programs()):
        return _answer(is_refused=True, is_foreign=is_foreign), 403
    return None


@blueprint.errorhandler(ServiceUnavailable)
def busy(error: ServiceUnavailable) -> ResponseReturnValue:
    return _answer(problem=error.description, may_send_again=True), 503, error.get_headers()


@blueprint.get("/programs")
@blueprint.get("/runs/<link>/program")
def form(link: str = "") -> str:
    return _answer(is_refused=not permission.may_run_programs())


@blueprint.post("/programs")
@in_worker(Queue.PROGRAMS)
def create() -> ResponseReturnValue:
    return _report(None)


@blueprint.post("/runs/<link>/program")
@in_worker(Queue.PROGRAMS)
def on_run(link: str) -> ResponseReturnValue:
    return _report(link)


def _report(link: str | None) -> ResponseReturnValue:
    run = load_run(link) if link else None
    try:
        chosen, likely = sent_game("game"), likely_games(run.game if run else sent_game("likely"))
        games = [chosen] if chosen else catalogue().led_by(likely).recognised
        source, notes = _sent_program(games)
        game = chosen or source.game_among(games) or [*likely, built_in_game("pentominoes")][0]
        settings = Settings(
            game, timeouts_in_all=_TIMEOUTS_IN_ALL, confinement=permission.confinement()
        )
        if run and run.game == game:
            settings = settings._replace(own_moves=tidy_moves(run))
        elif run:
            notes.append(f"This program is for {game.name}, so it was not tried on these moves.")
        grade = grade_source(settings, source, find_compiler()).noting(notes)
    except InputError as error:
        return _answer(problem=str(error)), 422
    return _answer(grade=grade, change=_change(grade))


def _sent_program(games: Sequence[Game]) -> Choice:
    upload = request.files.get("file")
    if not upload:
        raise InputError("Choose a `.c` file, or a zip that holds one.")
    content = upload.read(limits.UPLOAD_BYTES + 1)
    if len(content) > limits.UPLOAD_BYTES:
        raise InputError("This file is larger than the limit of 1 MB.")
    name = short_name((upload.filename or "").replace("\\", "/").rpartition("/")[2]).lstrip(".")
    return choose_source(read_contents([Entry(name, lambda: io.BytesIO(content))]), games)


def _change(grade: Grade) -> str:
    """The last report's stages comes back with the next version."""
    with suppress(ValueError, TypeError, AttributeError):
        game, stages = json.loads(request.form.get("before", ""))
        if game == grade.game.name:
            return what_changed({Stage(k): Status(v) for k, v in stages.items()}, grade.stages)
    return ""


def _answer(**context: Any) -> str:
    template = "partials/program.html" if wants_fragment() else "program.html"
    context |= {"build_seconds": BUILD_SECONDS, "run_seconds": USUAL_SECONDS}
    if link := (request.view_args or {}).get("link"):
        return render_for_run(template, load_run(link), link, **context)
    return render_template(template, **context)
