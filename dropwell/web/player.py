"""The views that step through a run's frames."""

from typing import Any

from flask import render_template, request, url_for

from dropwell.web.fields import position
from dropwell.web.responses import wants_fragment
from game.replay.frames import Frame, frame_at, timing
from game.replay.runs import Run

LISTED_MOVES = 500  # a longer list makes the page heavy, and each step slower to paint


def show(run: Run, link: str, view: str) -> str:
    frame = frame_at(run, *position(run))
    if wants_fragment():
        listed = _listed(run, frame)
        is_stale = not view and request.args.get("listed", str(listed.start)) != str(listed.start)
        return render_template(
            "partials/step.html", run=run, frame=frame, view=view, listed=is_stale and listed
        )
    return render_page(run, link, view, frame)


def render_page(run: Run, link: str, view: str, frame: Frame, **context: Any) -> str:
    return render_template(
        f"views/{view or 'watch'}.html",
        **{"problems": run.problems, "text": run.text, **context},
        run=run,
        link=link,
        here=url_for("runs.show", link=link),
        view=view,
        frame=frame,
        listed=_listed(run, frame),
        timings=" ".join("{},{}".format(*timing(run.game, drop)) for drop in run.drops),
    )


def _listed(run: Run, frame: Frame) -> range:
    """The indexes of the drops in the move list."""
    start = max(frame.number - 1, 0) // LISTED_MOVES * LISTED_MOVES
    return range(start, min(start + LISTED_MOVES, len(run.drops)))
