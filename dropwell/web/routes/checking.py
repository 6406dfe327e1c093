"""Checking a student's pasted output, and the search for its first wrong drop."""

import re
from secrets import token_hex
from typing import Any

from flask import Blueprint, Response, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dropwell.rendering.drawing import run_of
from dropwell.web import uploads
from dropwell.web.fields import sent_text, whole_number
from dropwell.web.loading import likely_games, load_run
from dropwell.web.positions import position_in, render_for_run
from dropwell.web.responses import download, wants_fragment
from dropwell.web.workers import Queue, in_worker
from game.assessment.known.budget import Budget
from game.assessment.review import Review, review_output
from game.checking.halving import Halving, tidy_moves
from game.engine import squares
from game.engine.rules import Game, Move
from game.errors import InputError
from game.formats.movefile import as_written
from game.formats.outputs import well_text
from game.replay.links import make_link
from game.replay.playback import answer_to
from game.replay.runs import Run
from game.teaching.lessons import lessons, lessons_for

blueprint = Blueprint("checking", __name__)

DROPS_SEARCHED = 500_000


@blueprint.get("/check")
def start() -> str:
    own = [lesson for game in likely_games(None) for lesson in lessons_for(game)]
    longest = sorted(own or lessons(), key=lambda lesson: len(lesson.run.drops))
    return render_template("paste.html", samples={each.run.game.name: each for each in longest})


@blueprint.get("/runs/<link>/check")
def form(link: str) -> str:
    return _page(link)


@blueprint.post("/runs/<link>/check")
@in_worker(Queue.CHECKS)
def verdict(link: str) -> ResponseReturnValue:
    """Check a pasted output, and answer with the verdict or with the search's next step."""
    run, text = load_run(link), ""
    if elsewhere := uploads.pass_on_if_program(url_for("programs.create", link=link)):
        return elsewhere
    halving = _halving(run)
    if halving and halving.is_done:
        halving = None
    moves = tidy_moves(run, halving.middle) if halving else run.moves[: len(run.legal_drops)]
    right_after = halving.right if halving else 0
    try:
        text, name = sent_text("output", allow_nul=True)
        if not text.strip() and answer_to(run.game, moves):
            raise InputError("There is no output here. Paste what your program prints.")
        review = review_output(run.game, moves, text, Budget(DROPS_SEARCHED), right_after)
    except InputError as error:
        context = uploads.refusal(error, "output", text)
        if wants_fragment():
            return uploads.refused_in_place(context)
        return _page(link, **context), 422

    found, following = review.verdict, None
    if not found.wells:
        elsewhere = uploads.open_if_moves(text, name, run.game) or uploads.open_if_game(text)
        if elsewhere:
            return elsewhere
    if found.has_too_many_wells or (found.crash and found.wells):
        pass  # Which run the wells are from cannot be known.
    elif halving:
        following = halving.after(found)
        if following.is_done:
            return uploads.go_to(position_in(run, link).page("ending", **query_of(following)))
    elif moves and not (run.game.output.every_drop or found.boards_are_right):
        following = Halving.start(run, found)
    is_file = bool(request.files.get("file"))
    return _page(
        link, halving=halving, review=review, following=following, text=text, is_file=is_file
    )


@blueprint.get("/runs/<link>/ending")
@in_worker(Queue.CHECKS)
def ending(link: str) -> str:
    """Render the end of a search for the first wrong drop. Its form checks the whole file again."""
    run = load_run(link)
    halving = _halving(run)
    if not (halving and halving.is_done):
        raise InputError("This search has not ended: `wrong` must be one more than `right`.")
    return _page(link, halving=None, ended=halving, review=_review_of(run, halving))


@blueprint.get("/runs/<link>/shortened.txt")
def shortened(link: str) -> Response:
    run = load_run(link)
    moves = tidy_moves(run, _moves_to_try(_halving(run)))
    return download(as_written(moves), run.game.build.input_file or f"first-{len(moves)}.txt")


@blueprint.app_template_global()
def example_address(game: Game, moves: list[Move], name: str) -> str:
    return url_for("runs.show", link=make_link(run_of(game, moves, name)), step=len(moves))


@blueprint.app_template_global()
def query_of(halving: Halving) -> dict[str, Any]:
    """Return the query fields that hold a search's state.

    `search` is new for each search, so that the browser keeps each one's outputs apart.
    """
    is_under_way = "wrong" in request.args
    search = request.args.get("search") if is_under_way else g.setdefault("search", token_hex(4))
    seen = None if halving.seen is None else f"{halving.seen:x}"
    return {"right": halving.right, "wrong": halving.wrong, "seen": seen, "search": search}


def _page(link: str, **context: Any) -> str:
    run = load_run(link)
    if "halving" not in context:
        halving = _halving(run)
        context["halving"] = None if halving and halving.is_done else halving
    if context["halving"]:
        context["shortened"] = as_written(tidy_moves(run, context["halving"].middle))
    is_answer = wants_fragment() and "following" in context
    template = "partials/verdict.html" if is_answer else "check.html"
    return render_for_run(template, run, link, **context)


def _moves_to_try(halving: Halving | None) -> int | None:
    return halving and (halving.wrong if halving.is_done else halving.middle)


def _review_of(run: Run, ended: Halving) -> Review | None:
    if ended.seen is None or ended.wrong > len(run.legal_drops):
        return None
    output = well_text(run.game, ended.seen)
    moves = tidy_moves(run, ended.wrong)
    return review_output(run.game, moves, output, Budget(DROPS_SEARCHED), ended.right)


def _halving(run: Run) -> Halving | None:
    """Return the search for the first wrong drop that the address holds, if it holds one."""
    if "wrong" not in request.args:
        return None
    grid, seen = run.game.grid, request.args.get("seen", "")
    if not re.fullmatch("[0-9a-f]{0,1100}", seen):
        raise InputError("This address is damaged: `seen` does not hold a well.")
    well = int(seen, 16) & squares.whole_well(grid) if seen else None
    halving = Halving(whole_number("right"), whole_number("wrong"), well)
    most = len(run.legal_drops) + (not run.is_tidy)
    if not halving.right < halving.wrong <= most:
        raise InputError(f"`right` must be less than `wrong`, which can be at most {most}.")
    return halving
