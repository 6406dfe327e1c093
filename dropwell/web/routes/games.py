"""A game's rules, and the editor for a game of one's own."""

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dropwell.web import uploads
from dropwell.web.fields import sent_game, sent_text
from dropwell.web.loading import file_stem, game_key, load_game
from dropwell.web.responses import download, wants_fragment
from game.engine.rules import Game, legal_moves
from game.errors import InputError
from game.formats.gamefile import read_game
from game.replay.links import link_to_moves
from game.replay.runs import play_text

blueprint = Blueprint("games", __name__, url_prefix="/games")


@blueprint.get("/<key>")
def rules(key: str) -> str:
    game = load_game(key)
    moves = legal_moves(game)
    sample = play_text(moves[len(moves) // 2].text, game)
    return render_template("rules.html", game=game, key=key, sample=sample)


@blueprint.get("/<key>/edit")
def edit(key: str) -> str:
    game = load_game(key)
    return render_template("game_editor.html", game=game, key=key, text=game.text)


@blueprint.get("/<key>/game.toml")
def game_file(key: str) -> Response:
    game = load_game(key)
    return download(game.text, f"{file_stem(game)}.toml")


@blueprint.get("")
def start_editing() -> ResponseReturnValue:
    return redirect(url_for(".edit", key="pentominoes"))


@blueprint.post("")
def create() -> ResponseReturnValue:
    """Read the game file as it is typed now, and do what the button named in `then` asks."""
    text = name = ""
    try:
        text, name = sent_text("text")
        game = read_game(text)
    except InputError as error:
        if elsewhere := uploads.open_if_moves(text, name, sent_game("likely")):
            return elsewhere
        context = uploads.refusal(error, "text", text)
        if wants_fragment():
            return uploads.refused_in_place(context)
        return render_template("game_editor.html", **context), 422
    then = request.form.get("then", "")
    if then == "build":
        return uploads.go_to(build_address(game))
    page = {"play": ".rules", "download": ".game_file"}.get(then, ".edit")
    return uploads.go_to(url_for(page, key=game_key(game)))


@blueprint.app_template_global()
def build_address(game: Game) -> str:
    return url_for("runs.show", link=link_to_moves(game, []), view="build")
