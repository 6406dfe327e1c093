"""The start page, sending in moves, and the page behind a run's link."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dropwell.web import hands_on, player
from dropwell.web.fields import sent_text
from dropwell.web.loading import game_key, load_game, load_run
from dropwell.web.responses import refused
from dropwell.web.sharing import pasted_address
from game.builtin import BUILT_IN, EXERCISES, built_in_game
from game.engine.rules import Game
from game.errors import InputError
from game.replay.frames import frame_at
from game.replay.links import make_link
from game.replay.runs import Run, play_text
from game.teaching.lessons import lessons
from game.wording import listed, quoted

blueprint = Blueprint("runs", __name__)

VIEWS: dict[str, Callable[[Run, str, str], ResponseReturnValue]] = {
    "": player.show,
    "present": player.show,
    "embed": player.show,
    "predict": hands_on.predict,
    "build": hands_on.build,
}


@blueprint.get("/")
def start() -> str:
    return render_template("start.html", lessons=lessons())


@blueprint.get("/runs")
def back_to_start() -> ResponseReturnValue:
    return redirect(url_for(".start"))


@blueprint.post("/runs")
def create() -> ResponseReturnValue:
    text, game = request.form.get("moves", ""), None
    try:
        if key := request.form.get("game"):
            game = load_game(key)
        text, name = sent_text("moves")
        if address := pasted_address(text):
            return redirect(address, 303)
        run = play_text(text, game, name)
        link = make_link(run)
        linked_run = load_run(link)
    except InputError as error:
        context = {"problems": [error.problem], "text": text, "game": game}
        return refused(render_template("start.html", lessons=lessons(), **context))
    if run.problems:
        return _with_problems(run, linked_run, link)
    return redirect(url_for(".show", link=link), 303)


@blueprint.get("/runs/<link>")
def show(link: str) -> ResponseReturnValue:
    view = request.args.get("view", "")
    if view not in VIEWS:
        choices = listed(filter(None, VIEWS), "or")
        raise InputError(f"There is no view {quoted(view)}; it can be {choices}.")
    return VIEWS[view](load_run(link), link, view)


def _with_problems(run: Run, linked_run: Run, link: str) -> ResponseReturnValue:
    """The problems and text come from the file as sent, since a long link may hold less."""
    frame = frame_at(linked_run, len(linked_run.drops))
    page = player.render_page(linked_run, link, "", frame, problems=run.problems, text=run.text)
    return page, 422, {"HX-Push-Url": url_for(".show", link=link, step=frame.step)}


@blueprint.app_template_global()
def built_in_games() -> list[Game]:
    return [built_in_game(slug) for slug in BUILT_IN]


@blueprint.app_template_global()
def game_choices(current: Game | None) -> dict[str, str]:
    games = [*built_in_games(), *([current] if current else [])]
    return {game_key(game): game.name for game in games}


@blueprint.app_template_test()
def recognisable(game: Game) -> bool:
    return game.slug in EXERCISES


blueprint.add_app_template_global(game_key)
