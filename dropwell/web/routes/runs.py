"""The start page, sending in moves, and the page behind a run's link."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dropwell.web import uploads
from dropwell.web.fields import sent_game, sent_text
from dropwell.web.loading import class_game, game_key, likely_games, load_run
from dropwell.web.player import batches
from dropwell.web.player import pages as player
from dropwell.web.player.timelines import RunTimeline
from dropwell.web.responses import wants_fragment
from dropwell.web.routes import hands_on
from dropwell.web.sharing import pasted_address
from game.builtin import BUILT_IN, EXERCISES, built_in_game
from game.engine.rules import Game
from game.errors import InputError
from game.replay.links import make_link
from game.replay.runs import Run, play_text, shared_moves
from game.teaching.lessons import Lesson, lessons, lessons_for
from game.wording import listed, quoted

blueprint = Blueprint("runs", __name__)

VIEWS: dict[str, Callable[[Run, str, str], ResponseReturnValue]] = {
    "": player.show,
    "present": player.show,
    "embed": player.show,
    "algorithm": player.show,
    "predict": hands_on.predict,
    "build": hands_on.build,
}


@blueprint.get("/")
def start() -> str:
    return render_template("start.html")


@blueprint.get("/teach")
def teach() -> str:
    return render_template("teach.html")


@blueprint.get("/runs")
def back_to_start() -> ResponseReturnValue:
    return redirect(url_for(".start"))


@blueprint.post("/runs")
def create() -> ResponseReturnValue:
    """Play the moves that were sent, and lead to their run, or show what is wrong with them."""
    if elsewhere := uploads.pass_on_if_program(url_for("programs.create")):
        return elsewhere
    text, game = "", None
    try:
        game, likely = sent_game("game"), sent_game("likely")
        text, name = sent_text("moves")
        if address := pasted_address(text):
            return uploads.go_to(address)
        run = play_text(text, game, name, likely=likely_games(likely))
        own = class_game()
        if own and not game and run.game not in (own, likely) and run.game.notation == own.notation:
            run = play_text(text, own, name)  # A mistyped letter must not change the game.
        step = _step_to_open(run)
        if request.form.get("then") == "check" and not run.problems:
            return uploads.go_to(url_for("checking.form", link=make_link(run)))
        if wants_fragment() or not run.problems:
            return uploads.go_to_run(run, step)
        return player.render_page(RunTimeline(run, make_link(run)), step or 0), 422
    except InputError as error:
        if elsewhere := uploads.open_if_game(text):
            return elsewhere
        context = uploads.refusal(error, "moves", text)
        if wants_fragment():
            return uploads.refused_in_place(context)
        return render_template("start.html", game=game, **context), 422


@blueprint.get("/runs/<link>/frames")
def frames(link: str) -> ResponseReturnValue:
    return batches.answer(
        lambda: player.timeline_of(load_run(link), link, request.args.get("view", ""))
    )


@blueprint.get("/runs/<link>")
def show(link: str) -> ResponseReturnValue:
    view = request.args.get("view", "")
    if view not in VIEWS:
        choices = listed(filter(None, VIEWS), "or")
        raise InputError(f"There is no view {quoted(view)}; it can be {choices}.")
    return VIEWS[view](load_run(link), link, view)


def _step_to_open(run: Run) -> int | None:
    """Return the step at which to open a run: its first edited move, or else its bad line."""
    at_problem = len(run.drops) if run.problems else None
    if not request.form.get("edits"):
        return at_problem
    before = load_run(request.form["edits"])
    if before.game != run.game or before.name != run.name:
        return at_problem
    shared = shared_moves(before, run)
    if shared < max(len(before.drops), len(run.drops)) or before.problems or run.problems:
        return min(shared + 1, len(run.drops))
    return max(0, min(request.form.get("step", 0, int), len(run.drops)))


@blueprint.app_template_global()
def line_shifts(run: Run) -> list[tuple[int, int]]:
    """Return the number and line of each drop that is not on the line after the last."""
    lines = [0, *(drop.line for drop in run.drops)]
    return [(n, lines[n]) for n in range(1, len(lines)) if lines[n] != lines[n - 1] + 1]


@blueprint.app_template_global()
def class_games() -> list[Game]:
    return likely_games(None) or [built_in_game(slug) for slug in EXERCISES]


@blueprint.app_template_global()
def game_choices(current: Game | None) -> dict[str, str]:
    games = [*(likely_games(None) or map(built_in_game, BUILT_IN)), *([current] if current else [])]
    return {game_key(game): game.name for game in games}


@blueprint.app_template_global()
def examples() -> list[Lesson]:
    game = class_game()
    return lessons_for(game) if game else lessons()


blueprint.add_app_template_global(class_game)
blueprint.add_app_template_global(game_key)
