"""Frames in batches, which the player fetches before they are wanted.

A link and a position decide a frame for ever, and the address names the release that drew it,
so browsers and proxies may keep a batch for good.
"""

from collections.abc import Callable
from threading import Lock

from cachetools import LRUCache
from flask import Flask, Response, current_app, render_template, request

from dropwell.rendering.files import release
from dropwell.web.assets import CACHE_SECONDS
from dropwell.web.fields import whole_number
from dropwell.web.player.timelines import Timeline
from dropwell.web.responses import gzipped

SIZE = 16  # A batch has so many frames.
LISTED_MOVES = 200  # A longer list makes the page heavy, and each step slower to paint.
_CACHE_BYTES = 16 * 1024 * 1024
_LOCK = Lock()
_DRAWING = Lock()  # Threads that draw at once are no faster, and starve those that answer.


def init_app(app: Flask) -> None:
    app.extensions["batches"] = LRUCache(_CACHE_BYTES, lambda each: 500 + sum(map(len, each)))
    app.add_template_global(edition)
    app.jinja_env.globals.update(batch_size=SIZE, listed_moves=LISTED_MOVES)


def edition() -> str:
    """Return a text that changes whenever a frame could: with the code, templates or switches."""
    return f"{release()}{current_app.config['ALGORITHM']:d}"


def answer(make_timeline: Callable[[], Timeline]) -> Response:
    """Answer a request for a batch of frames, from the cache if it has been drawn before."""
    if request.args.get("edition") != edition():
        # The page is from another release, and these frames might not fit it.
        return Response(status=409, headers={"HX-Refresh": "true", "Cache-Control": "no-store"})
    headers = {"Cache-Control": f"public, max-age={CACHE_SECONDS}, immutable"}
    if not request.accept_encodings["gzip"]:
        return Response(_render(make_timeline()), headers=headers)

    key, remembered = request.script_root + request.full_path, current_app.extensions["batches"]
    with _LOCK:
        entry = remembered.get(key)
    if not entry:
        with _DRAWING:
            entry = key, gzipped(_render(make_timeline()).encode())
        with _LOCK:
            remembered[key] = entry
    return Response(entry[1], headers={**headers, "Content-Encoding": "gzip"})


def _render(timeline: Timeline) -> str:
    """Render a batch of frames.

    The field `steps` asks for the first frames of some steps, and `step` for frames within one.
    """
    first = timeline.asked_step("steps" if "steps" in request.args else "step")
    if "moves" in request.args:
        return render_template("partials/moves.html", **timeline.context(first, 0))
    if "steps" in request.args:
        steps = range(first, min(first + SIZE, timeline.length + 1))
        positions = [(step, 0) for step in steps]
    else:
        steps = range(0)
        end, stops = timeline.outline(first)
        start = whole_number("ticks")
        ticks = range(start, min(start + SIZE, end)) if "ticks" in request.args else stops
        positions = [(first, tick) for tick in ticks]
    partial = current_app.jinja_env.get_template(timeline.partial)
    return render_template(
        "partials/batch.html",
        frames={position: partial.render(timeline.context(*position)) for position in positions},
        outlines={step: timeline.outline(step) for step in steps},
    )
