"""For those who set the exercise: test cases, the kit, and what a file would catch as a test."""

from flask import Blueprint, Response

from dropwell.rendering.kit import kit
from dropwell.web.fields import whole_number
from dropwell.web.loading import file_stem, load_game, load_run
from dropwell.web.positions import render_for_run
from dropwell.web.responses import download
from dropwell.web.routes.checking import DROPS_SEARCHED
from dropwell.web.workers import Queue, in_worker
from dropwell.zips import zipped
from game.assessment.cases import case_files, cases_of
from game.assessment.known.budget import Budget
from game.assessment.known.matcher import coverage

blueprint = Blueprint("cases", __name__)


@blueprint.get("/runs/<link>/coverage")
@in_worker(Queue.CHECKS)
def coverage_page(link: str) -> str:
    run, budget = load_run(link), Budget(DROPS_SEARCHED)
    mistakes = list(coverage(run.game, run.moves[: len(run.legal_drops)], budget))
    return render_for_run("coverage.html", run, link, mistakes=mistakes, cut_short=budget.is_spent)


@blueprint.get("/games/<key>/cases.zip")
@in_worker(Queue.CASES)
def cases_zip(key: str) -> Response:
    game = load_game(key)
    cases = cases_of(game, whole_number("seed"))
    return download(zipped(case_files(cases)), f"{file_stem(game)}-cases.zip", "application/zip")


@blueprint.get("/games/<key>/kit.zip")
@in_worker(Queue.CASES)
def kit_zip(key: str) -> Response:
    game = load_game(key)
    return download(kit(game), f"{file_stem(game)}-kit.zip", "application/zip")
