"""Checking a student's output, and the test cases for lecturers."""

from typing import Any

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from dropwell.web import uploads
from dropwell.web.fields import sent_text, whole_number
from dropwell.web.loading import load_game, load_run
from dropwell.web.places import render_for_run
from dropwell.web.responses import download, file_stem, wants_fragment
from game.checking.halving import Halving, shortened_text
from game.checking.pictures import boards_of
from game.diagnosis.budget import Budget
from game.diagnosis.cases import cases_of, zip_cases
from game.diagnosis.explaining import coverage
from game.diagnosis.review import check
from game.engine.rules import Game, Move
from game.errors import InputError
from game.formats.movefile import as_written
from game.replay.links import make_link
from game.replay.runs import Run, play_text

blueprint = Blueprint("checking", __name__)
blueprint.add_app_template_global(boards_of)

_DROPS_SEARCHED = 500_000


@blueprint.get("/runs/<link>/check")
def form(link: str) -> str:
    return _page(link)


@blueprint.post("/runs/<link>/check")
def verdict(link: str) -> ResponseReturnValue:
    run = load_run(link)
    halving, count = _halving(run)
    text = ""
    try:
        text, name = sent_text("output", allow_nul=True)
        review = check(run.game, run.moves[:count], text, Budget(_DROPS_SEARCHED))
    except InputError as error:
        context = uploads.refusal(error, "output", text)
        if wants_fragment():
            return uploads.refused_in_place(context)
        return _page(link, **context), 422

    found, next_halving = review.verdict, None
    if not found.wells and (
        elsewhere := uploads.open_if_moves(text, name, run.game) or uploads.open_if_game(text)
    ):
        return elsewhere
    if count and found.wells and not run.game.output.every_drop and (halving or found.difference):
        next_halving = (halving or Halving(0, count)).after(count, found.boards_are_right)
    return _page(
        link,
        text=text,
        is_file=bool(request.files.get("file")),
        verdict=found,
        review=review,
        next_halving=next_halving,
    )


@blueprint.get("/runs/<link>/shortened.txt")
def shortened(link: str) -> Response:
    run = load_run(link)
    halving, count = _halving(run)
    return download(shortened_text(run, count) if halving else run.text, f"first-{count}.txt")


@blueprint.get("/runs/<link>/coverage")
def coverage_page(link: str) -> str:
    run, budget = load_run(link), Budget(_DROPS_SEARCHED)
    mistakes = list(coverage(run.game, run.moves[: len(run.legal_drops)], budget))
    return render_for_run("coverage.html", run, link, mistakes=mistakes, cut_short=budget.is_spent)


@blueprint.get("/games/<key>/cases.zip")
def cases_zip(key: str) -> Response:
    game = load_game(key)
    cases = cases_of(game, whole_number("seed"))
    return download(zip_cases(cases), f"{file_stem(game)}-cases.zip", "application/zip")


@blueprint.app_template_global()
def example_address(game: Game, moves: list[Move], name: str) -> str:
    run = play_text(as_written(moves), game, name)
    return url_for("runs.show", link=make_link(run), step=len(moves))


def _page(link: str, **context: Any) -> str:
    run = load_run(link)
    halving, count = _halving(run)
    shortened = halving and shortened_text(run, count)
    is_answer = wants_fragment() and "verdict" in context
    return render_for_run(
        "partials/verdict.html" if is_answer else "check.html",
        run,
        link,
        halving=halving,
        shortened=shortened,
        **context,
    )


def _halving(run: Run) -> tuple[Halving | None, int]:
    """The search for the first wrong drop, if one is under way, and how many moves to check."""
    total = len(run.legal_drops)
    if "wrong" not in request.args:
        return None, total
    halving = Halving(whole_number("right"), whole_number("wrong"))
    if not halving.right < halving.wrong <= total:
        raise InputError(f"`right` must be less than `wrong`, which can be at most {total}.")
    return halving, halving.middle
