"""The views that step through a run's frames."""

from typing import Any

from flask import render_template, request

from dropwell.web.fields import position
from dropwell.web.places import Place
from dropwell.web.responses import wants_fragment
from game.replay.frames import Frame, frame_at, timing
from game.replay.runs import Run

LISTED_MOVES = 500  # a longer list makes the page heavy, and each step slower to paint


def show(run: Run, link: str, view: str) -> str:
    step, tick = position(run)
    if not wants_fragment():
        return render_page(run, link, view, step, tick)
    context = _context(run, link, view, step, tick)
    start = str(context["listed"].start)
    is_list_stale = not view and request.args.get("listed", start) != start
    return render_template("partials/step.html", **context, is_list_stale=is_list_stale)


def render_page(run: Run, link: str, view: str, step: int, tick: int = 0) -> str:
    return render_template(
        f"views/{view or 'watch'}.html",
        **_context(run, link, view, step, tick),
        timings=" ".join("{},{}".format(*timing(run.game, drop)) for drop in run.drops),
    )


def _context(run: Run, link: str, view: str, step: int, tick: int) -> dict[str, Any]:
    frame, place = frame_at(run, step, tick, by_line=not view), Place.of(link, step, tick)
    return {
        "run": run,
        "link": link,
        "view": view,
        "frame": frame,
        "place": place,
        "address": place.query(view=view),
        "listed": _listed(run, frame),
    }


def _listed(run: Run, frame: Frame) -> range:
    """The indexes of the drops in the move list."""
    start = max(frame.number - 1, 0) // LISTED_MOVES * LISTED_MOVES
    return range(start, min(start + LISTED_MOVES, len(run.drops)))
