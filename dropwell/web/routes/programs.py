"""The workbench: a C source goes in, and its output, a report or its steps come out."""

import re
from contextlib import suppress
from typing import Any

from flask import Blueprint, jsonify, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable

from dropwell.programs.compiler import find_compiler
from dropwell.programs.own_run import run_on_own_moves
from dropwell.programs.program import Settings
from dropwell.programs.sandbox.errors import NoSandboxError
from dropwell.rendering.kit import source_name, starter
from dropwell.rendering.stepper import stepper_of
from dropwell.source.grading import grade_program, search_for_line
from dropwell.source.tracing.tracer import trace
from dropwell.web import permission
from dropwell.web.fields import sent_game, sent_text
from dropwell.web.loading import class_game, game_key, load_game, load_run
from dropwell.web.positions import render_for_run
from dropwell.web.responses import bad_input, wants_fragment
from dropwell.web.sent_program import SentProgram, other_files, sent_program
from dropwell.web.workers import Queue, in_worker, progress_of, tell_progress
from game.assessment.stages.alone import unturned_moves
from game.builtin import built_in_game
from game.engine.rules import Game
from game.errors import InputError
from game.formats.movefile import as_written
from game.observing.samples import three_lines
from game.replay.runs import Run
from game.wording import quoted

_TIMEOUTS_IN_ALL = 20  # others are waiting

blueprint = Blueprint("programs", __name__)


@blueprint.before_request
def refuse_strangers() -> ResponseReturnValue | None:
    is_foreign = request.method == "POST" and permission.is_from_another_site()
    if is_foreign or (request.method == "POST" and not permission.may_run_programs()):
        return _refusal(is_refused=True, is_foreign=is_foreign), 403
    return None


@blueprint.errorhandler(ServiceUnavailable)
def busy(error: ServiceUnavailable) -> ResponseReturnValue:
    return _refusal(problem=error.description, may_send_again=True), 503, error.get_headers()


@blueprint.errorhandler(InputError)
def cannot_run(error: InputError) -> ResponseReturnValue:
    if request.method == "GET":
        return bad_input(error)
    if isinstance(error, NoSandboxError) and permission.may_agree():
        return _refusal(why_no_sandbox=str(error)), 403
    return _refusal(problem=str(error)), 422


@blueprint.get("/programs")
@blueprint.get("/runs/<link>/program")
def form(link: str = "") -> str:
    key = request.args.get("game")
    game = load_game(key) if key and not link else None
    return _workbench(game, is_refused=not permission.may_run_programs())


@blueprint.post("/programs")
@blueprint.post("/runs/<link>/program")
@in_worker(Queue.ASSESSMENTS)
def create(link: str = "") -> ResponseReturnValue:
    """The report. Without a script, it comes in the whole page, with the own moves' output."""
    sent = sent_program(_run_of_the_page())
    grade = grade_program(_settings(sent), sent.source, find_compiler()).noting(sent.notes)
    context = {"grade": grade, "sent": sent, "rows": grade.row_numbers or _sent_rows(sent.game)}
    if wants_fragment():
        return render_template("workbench/report.html", **context)
    own = run_on_own_moves(_settings(sent), sent.source, find_compiler())
    return _workbench(sent.game, own=own, **context)


@blueprint.post("/programs/output")
@in_worker(Queue.OWN_RUNS)
def output() -> ResponseReturnValue:
    sent = sent_program()
    own = run_on_own_moves(_settings(sent), sent.source, find_compiler())
    return render_template("workbench/output.html", own=own, sent=sent, rows=_sent_rows(sent.game))


@blueprint.post("/programs/steps")
@in_worker(Queue.OWN_RUNS)
def steps() -> ResponseReturnValue:
    sent = sent_program()
    traced = trace(_settings(sent), sent.source, find_compiler(), sent.moves)
    context = stepper_of(traced, request.form.get("line", 0, int))
    return render_template("partials/stepper.html", is_on_page=True, **context)


@blueprint.post("/programs/search")
@in_worker(Queue.SEARCHES)
def search() -> ResponseReturnValue:
    sent = sent_program()
    settings = _settings(sent)._replace(on_search=tell_progress)
    fix = search_for_line(settings, sent.source, find_compiler(), request.form.get("claim", ""))
    return render_template("workbench/fix.html", fix=fix)


@blueprint.get("/programs/search")
def search_progress() -> ResponseReturnValue:
    return jsonify(progress_of(Queue.SEARCHES, request.args.get("job", "")))


@blueprint.post("/programs/file")
@in_worker(Queue.OWN_RUNS)
def open_file() -> ResponseReturnValue:
    """A file's text, for the editor of the source or that of the moves."""
    if "is_moves" in request.form:
        return jsonify(moves=sent_text("file")[0])
    game, source, notes, _ = sent_program()
    if source.is_misnamed_for(game) and source.name != "pasted.c":
        notes = [*notes, f"Hand it in as `{source_name(game)}`, not as {quoted(source.name)}."]
    if source.is_utf_16:
        notes = [*notes, "Your file is saved as UTF-16, which a compiler cannot read. Download it."]
    return jsonify(
        source="\n".join(source.lines),
        others=other_files(source),
        game=game_key(game),
        notes=render_template("workbench/notes.html", notes=notes),
    )


@blueprint.post("/programs/no-sandbox")
def agree() -> ResponseReturnValue:
    if wants_fragment():
        response = make_response("", 204)
    elif "source" in request.form:
        response = make_response(redirect(url_for(".create"), 307))
    else:
        response = make_response(redirect(url_for(".form"), 303))
    permission.note_agreement(response)
    return response


def _settings(sent: SentProgram) -> Settings:
    return Settings(
        sent.game,
        timeouts_in_all=_TIMEOUTS_IN_ALL,
        confinement=permission.confinement(),
        own_moves=sent.moves,
        numbers_rows=True,
    )


def _sent_rows(game: Game) -> list[int]:
    """The row numbers that the last report found."""
    rows = [int(row) for row in re.findall(r"-?[0-9]{1,9}", request.form.get("rows", ""))]
    return rows if len(rows) == game.grid.height else []


def _run_of_the_page() -> Run | None:
    link = (request.view_args or {}).get("link")
    return load_run(link) if link else None


def _refusal(**context: Any) -> str:
    if wants_fragment():
        return render_template("workbench/refusal.html", **context)
    with suppress(InputError):
        return _workbench(sent_game("game"), **context)
    return _workbench(None, **context)


def _workbench(game: Game | None, **context: Any) -> str:
    run = _run_of_the_page()
    run = run if run and game in (None, run.game) else None
    game = game or (run.game if run else class_game() or built_in_game("pentominoes"))
    unturned = unturned_moves(game)
    context |= {
        "game": game,
        "source_name": source_name(game),
        "starter": starter(game).decode(),
        "moves": run.text if run else as_written(three_lines(game, unturned) or unturned[:1]),
    }
    if run and request.view_args:
        return render_for_run("workbench/page.html", run, request.view_args["link"], **context)
    return render_template("workbench/page.html", **context)
