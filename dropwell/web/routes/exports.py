"""What can be taken away from a run."""

from typing import Any

from flask import Blueprint, Response, render_template, request

from dropwell.web.fields import position, whole_number
from dropwell.web.loading import load_run
from dropwell.web.player import offline
from dropwell.web.player.timelines import RunTimeline
from dropwell.web.positions import Position, render_for_run
from dropwell.web.responses import download
from dropwell.web.sharing import class_address, class_urls, qr_code, remember_pick
from dropwell.web.workers import Queue, in_worker
from game.errors import InputError
from game.replay.frames import check_position, frame_at, frame_text
from game.replay.runs import Run
from game.teaching.worksheets import worksheet
from game.wording import counted

blueprint = Blueprint("exports", __name__, url_prefix="/runs/<link>")
blueprint.after_request(remember_pick)

_MOST_SHOWN_CHARACTERS = 200_000


@blueprint.get("/moves.txt")
def moves_file(link: str) -> Response:
    run = load_run(link)
    return download(run.tidy_text, run.game.build.input_file or "moves.txt")


@blueprint.get("/output.txt")
def output_file(link: str) -> Response:
    return download(load_run(link).output(), "output.txt")


@blueprint.get("/output")
def output(link: str) -> str:
    return render_for_run("output.html", load_run(link), link)


@blueprint.app_template_global()
def output_if_short(run: Run) -> str | None:
    text = ""
    for board in run.output():
        text += board
        if len(text) > _MOST_SHOWN_CHARACTERS:
            return None
    return text


@blueprint.get("/offline.html")
@in_worker(Queue.CHECKS)
def as_one_file(link: str) -> Response:
    run = load_run(link)
    if len(run.drops) > (most := offline.most_drops(run.game)):
        raise InputError(
            f"One file holds {counted(most, 'move')} of this game. Share its link instead."
        )
    name = f"{run.name.rpartition('.')[0] or run.name or 'run'}.html"
    return offline.as_one_file(RunTimeline(run, link, "present"), "run", name)


@blueprint.get("/share")
def share(link: str) -> str:
    run = load_run(link)
    frame = frame_at(run, *position(run), by_line=False)
    return render_for_run(
        "share.html",
        run,
        link,
        frame=frame,
        most_drops=offline.most_drops(run.game),
        text=frame_text(run, frame),
        **_for_class(link),
    )


@blueprint.get("/qr")
def qr(link: str) -> str:
    return render_template("partials/qr.html", in_dialog=True, **_for_class(link))


@blueprint.get("/board.txt")
def board_text(link: str) -> Response:
    run = load_run(link)
    frame = frame_at(run, *position(run), by_line=False)
    return download(frame_text(run, frame), f"board-{frame.number}.txt")


@blueprint.get("/board.svg")
def board_svg(link: str) -> Response:
    run = load_run(link)
    frame = frame_at(run, *position(run), by_line=False)
    svg = render_template("board.svg", frame=frame)
    return download(svg, f"board-{frame.number}.svg", "image/svg+xml")


@blueprint.get("/worksheet")
def worksheet_page(link: str) -> str:
    run, start = load_run(link), whole_number("start")
    check_position(run, start)
    answers = request.args.get("answers")
    # Each part of the sheet has either questions or answers.
    parts = [False, True] if answers == "too" else [answers is not None]
    return render_for_run("worksheet.html", run, link, sheet=worksheet(run, start), parts=parts)


def _for_class(link: str) -> dict[str, Any]:
    place = Position.of(link, *position(load_run(link)))
    path = place.view()
    address = class_address(path)
    return {
        "address": address or request.host_url.rstrip("/") + path,
        "reachable": bool(address),
        "class_urls": class_urls(),
        "shared": place,
        "qr_code": address and qr_code(address),
    }
