"""A game's handout, and its figures."""

from flask import Blueprint, Response, abort, render_template, request

from dropwell.rendering.kit import handout_of
from dropwell.web.loading import load_game
from dropwell.web.responses import download
from game.replay.boards import shape_board
from game.replay.links import make_link

blueprint = Blueprint("handouts", __name__, url_prefix="/games/<key>")


@blueprint.get("/handout")
def show(key: str) -> str:
    handout = handout_of(load_game(key), from_top=request.args.get("rows") != "bottom")
    link = make_link(handout["sample"])
    return render_template("handout.html", **handout, key=key, sample_link=link)


@blueprint.get("/figures/<piece>-<int:rotation>.svg")
def figure(key: str, piece: str, rotation: int) -> Response:
    game = load_game(key)
    shapes = dict(enumerate(game.pieces.get(piece, ()), game.notation.first_rotation))
    if rotation not in shapes:
        abort(404, "This game has no such piece or rotation.")
    board = shape_board(game, piece, shapes[rotation])
    title = f"{piece}, {game.notation.describe(rotation)}"
    svg = render_template("piece.svg", board=board, title=title)
    return download(svg, f"{piece}-{rotation}.svg", "image/svg+xml")
