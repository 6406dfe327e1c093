"""The workbench: a C source goes in, and its output, a report or its steps come out."""

import re
from contextlib import suppress
from typing import Any

from flask import (
    Blueprint,
    current_app,
    jsonify,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable

from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sandbox.errors import NoSandboxError
from dropwell.rendering.drawing import run_of
from dropwell.rendering.kit import source_name, starter
from dropwell.rendering.stepper import stepper_of
from dropwell.source.grading import search_for_line
from dropwell.source.rounds import round_on_a_step, round_on_own_moves, row_numbers_of
from dropwell.source.tracing.tracer import trace
from dropwell.web import permission
from dropwell.web.fields import sent_game, sent_text
from dropwell.web.loading import class_game, game_key, likely_games, load_game, load_run
from dropwell.web.positions import Position, render_for_run
from dropwell.web.responses import bad_input, wants_fragment
from dropwell.web.sent_program import SentProgram, other_files, sent_program
from dropwell.web.worker_process import tell_progress
from dropwell.web.workers import Queue, in_worker, name_the_browser, progress_of
from game.assessment.findings import Finding
from game.assessment.stage import Stage
from game.assessment.steps import Step, steps_of
from game.builtin import EXERCISES, built_in_game
from game.engine.rules import Game
from game.errors import InputError
from game.formats.movefile import as_written
from game.observing.samples import three_lines, unturned_moves
from game.replay.links import make_link
from game.replay.runs import Run
from game.teaching.algorithm import Action
from game.teaching.tracing import moment_of
from game.wording import quoted

_TIMEOUTS_IN_ALL = 20  # A program gets less time than in a terminal, since others are waiting.
_ACTIONS_OF_A_STAGE = {
    Stage.READING: [Action.READ],
    Stage.SHAPE: [Action.PICK],
    Stage.ROTATION: [Action.TURN, Action.PICK],
    Stage.POSITION: [Action.SHIFT, Action.COPY],
    Stage.FALLING: [Action.ABOVE],
    Stage.CLEARING: [Action.COUNT],
}

blueprint = Blueprint("programs", __name__)
blueprint.after_request(name_the_browser)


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
@in_worker(Queue.ROUNDS)
def create(link: str = "") -> ResponseReturnValue:
    """Run the program, and answer with the result. Without a script, that is the whole page."""
    sent = sent_program(_run_of_the_page())
    clicked = _step_in("step", sent.game)
    is_own = request.form.get("input") == "own" and not clicked
    if is_own:
        result = round_on_own_moves(_settings(sent), sent.source, find_compiler(), sent.moves)
    else:
        chosen = clicked or _step_in("chosen", sent.game)
        result = round_on_a_step(_settings(sent), sent.source, find_compiler(), chosen)
    rows = result.row_numbers or _sent_rows(sent.game)
    context = {"result": result, "sent": sent, "is_own": is_own, "rows": rows}
    if wants_fragment():
        return render_template("workbench/result.html", game=sent.game, **context)
    return _workbench(sent.game, **context)


@blueprint.post("/programs/rows")
@in_worker(Queue.ROUNDS)
def rows() -> ResponseReturnValue:
    sent = sent_program()
    return jsonify(row_numbers_of(_settings(sent), sent.source, find_compiler()))


@blueprint.post("/programs/steps")
@in_worker(Queue.ROUNDS)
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
    step = _step_in("step", sent.game) or Step.PRINT
    fix = search_for_line(settings, sent.source, find_compiler(), step)
    return render_template("workbench/fix.html", fix=fix)


@blueprint.get("/programs/search")
def search_progress() -> ResponseReturnValue:
    return jsonify(progress_of(Queue.SEARCHES, request.args.get("job", "")))


@blueprint.post("/programs/file")
@in_worker(Queue.ROUNDS)
def open_file() -> ResponseReturnValue:
    """Send back an uploaded file's text, for the editor of the source or that of the moves."""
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


@blueprint.app_template_global()
def algorithm_address(game: Game, finding: Finding) -> str:
    """Return the address of the Algorithm view at a finding's part of its input, if it is on."""
    if not (current_app.config["ALGORITHM"] and finding.moves):
        return ""
    run = run_of(game, finding.moves)
    wrong = finding.wells and finding.wells.first_wrong
    drop = wrong.drop if wrong else len(finding.moves)
    actions = _ACTIONS_OF_A_STAGE.get(finding.stage, ())
    moments = (moment_of(run, drop - 1, action) for action in actions)
    moment = next(filter(None, moments), 0)
    place = Position(url_for("runs.show", link=make_link(run)), drop, 0, from_top=True)
    return place.at(drop - 1).view("algorithm", at=moment) if moment else place.view("algorithm")


@blueprint.app_template_global()
def exercise_games(current: Game) -> list[Game]:
    """Return the games that a student may be set: the class's own, or else the two exercises."""
    games = likely_games(None) or map(built_in_game, EXERCISES)
    return list(dict.fromkeys([*games, current]))


def _settings(sent: SentProgram) -> Settings:
    return Settings(
        sent.game,
        timeouts_in_all=_TIMEOUTS_IN_ALL,
        confinement=permission.confinement(),
    )


def _step_in(field: str, game: Game) -> Step | None:
    return next((step for step in steps_of(game) if step == request.form.get(field)), None)


def _sent_rows(game: Game) -> list[int]:
    """Return the row numbers that were found before, or else those of a well with row 0 on top."""
    rows = [int(row) for row in re.findall(r"-?[0-9]{1,9}", request.form.get("rows", ""))]
    return rows if len(rows) == game.grid.height else list(range(game.grid.height))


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
    if not (run and game in (None, run.game)):
        run = None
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
