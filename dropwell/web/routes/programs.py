"""The program's page: a C source goes in, and a report comes out. The server keeps neither."""

from typing import Any

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable

from dropwell.programs.compiler import BUILD_SECONDS, find_compiler
from dropwell.programs.program import USUAL_SECONDS, Settings
from dropwell.programs.sandbox.errors import NoSandboxError
from dropwell.programs.submission import Choice
from dropwell.rendering.stepper import stepper_of
from dropwell.source.grading import grade_program
from dropwell.source.tracing.tracer import trace
from dropwell.web import permission
from dropwell.web.fields import sent_game
from dropwell.web.loading import likely_games, load_game, load_run
from dropwell.web.positions import render_for_run
from dropwell.web.responses import wants_fragment
from dropwell.web.sent_program import packed, unpacked, uploaded_program
from dropwell.web.workers import Queue, in_worker
from game.builtin import built_in_game, catalogue
from game.checking.halving import tidy_moves
from game.engine.rules import Game
from game.errors import InputError
from game.formats.movefile import as_written
from game.replay.runs import play_text
from game.teaching.samples import sample_moves

_TIMEOUTS_IN_ALL = 20  # others are waiting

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


@blueprint.post("/programs/no-sandbox")
def agree() -> ResponseReturnValue:
    response = make_response("", 204) if wants_fragment() else redirect(url_for(".form"), 303)
    permission.note_agreement(response)
    return response


@blueprint.post("/programs/steps")
@in_worker(Queue.PROGRAMS)
def steps() -> ResponseReturnValue:
    try:
        game, line = load_game(request.form.get("game", "")), request.form.get("line", 0, int)
        run = play_text(request.form.get("moves", "").replace("\r\n", "\n"), game)
        moves = [drop.move for drop in run.legal_drops]
        traced = trace(_settings(game), unpacked(request.form["program"]), find_compiler(), moves)
    except InputError as error:
        return render_template("partials/no_steps.html", problem=str(error)), 422
    return render_template("partials/stepper.html", is_on_page=True, **stepper_of(traced, line))


def _settings(game: Game) -> Settings:
    return Settings(game, timeouts_in_all=_TIMEOUTS_IN_ALL, confinement=permission.confinement())


def _report(link: str | None) -> ResponseReturnValue:
    run = load_run(link) if link else None
    try:
        chosen, likely = sent_game("game"), likely_games(run.game if run else sent_game("likely"))
        games = [chosen] if chosen else catalogue().led_by(likely).recognised
        again = request.form.get("program")  # "Show me where" sends the report's own
        source, notes = Choice(unpacked(again), []) if again else uploaded_program(games)
        game = chosen or source.game_among(games) or [*likely, built_in_game("pentominoes")][0]
        settings = _settings(game)._replace(finds_lines=bool(request.form.get("lines")))
        if run and run.game == game:
            settings = settings._replace(own_moves=tidy_moves(run))
        elif run:
            notes.append(f"This program is for {game.name}, so it was not tried on these moves.")
        grade = grade_program(settings, source, find_compiler()).noting(notes)
    except InputError as error:
        if isinstance(error, NoSandboxError) and permission.may_agree():
            return _answer(why_no_sandbox=str(error)), 403
        return _answer(problem=str(error)), 422
    sample = as_written(sample_moves(game))
    return _answer(grade=grade, sent=packed(source), sample=sample)


def _answer(**context: Any) -> str:
    template = "partials/program.html" if wants_fragment() else "program.html"
    context |= {"build_seconds": BUILD_SECONDS, "run_seconds": USUAL_SECONDS}
    if link := (request.view_args or {}).get("link"):
        return render_for_run(template, load_run(link), link, **context)
    return render_template(template, **context)
