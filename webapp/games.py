"""A game's rules."""

from flask import Blueprint, render_template

from game.rules import legal_moves
from game.runs import play_text
from webapp.loading import load_game

blueprint = Blueprint("games", __name__, url_prefix="/games")


@blueprint.get("/<key>")
def rules(key: str) -> str:
    game = load_game(key)
    moves = legal_moves(game)
    sample = play_text(moves[len(moves) // 2].text, game)
    return render_template("rules.html", game=game, key=key, sample=sample)
