"""What can be taken away from a run."""

from collections.abc import Iterable

from flask import Blueprint, Response, render_template

from game.runs import Run
from webapp.loading import load_run

blueprint = Blueprint("exports", __name__, url_prefix="/runs/<link>")

_MOST_SHOWN_CHARACTERS = 200_000


def download(
    content: str | bytes | Iterable[str], name: str, mimetype: str = "text/plain"
) -> Response:
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@blueprint.get("/moves.txt")
def moves_file(link: str) -> Response:
    run = load_run(link)
    return download(run.tidy_text, run.game.program.input_file or "moves.txt")


@blueprint.get("/output.txt")
def output_file(link: str) -> Response:
    return download(load_run(link).output(), "output.txt")


@blueprint.get("/output")
def output(link: str) -> str:
    run = load_run(link)
    return render_template("output.html", run=run, link=link, output=_output_if_short(run))


def _output_if_short(run: Run) -> str | None:
    text = ""
    for board in run.output():
        text += board
        if len(text) > _MOST_SHOWN_CHARACTERS:
            return None
    return text
