"""A timeline as one file: the usual player, with every frame inside it."""

import base64
import zlib
from typing import Any

from flask import Response, current_app, render_template

from dropwell.web.player.timelines import Timeline
from dropwell.web.responses import download
from game.errors import InputError

MOST_DROPS = 200
_MOST_SQUARES = 600_000  # in all frames together, which a large well reaches sooner


def as_one_file(timeline: Timeline, kind: str, name: str) -> Response:
    """`kind` names the page in templates/offline/. Raises InputError past a limit."""
    outlines = {
        step: timeline.outline(step) for step in range(min(timeline.length, MOST_DROPS) + 1)
    }
    positions = [(step, tick) for step, outline in outlines.items() for tick in range(outline.end)]
    opening: dict[str, Any] = timeline.context(*timeline.asked_position()) | {"address": ""}
    grid = opening["run"].game.grid
    if timeline.length > MOST_DROPS or len(positions) * grid.width * grid.height > _MOST_SQUARES:
        raise InputError(
            f"This is too long for one file, which holds {MOST_DROPS} moves, or fewer in a very "
            "large well. Share its link instead."
        )
    partial = current_app.jinja_env.get_template(f"offline/{kind}_frame.html")
    frames = {each: partial.render(timeline.context(*each), address="") for each in positions}
    batch = render_template("partials/batch.html", frames=frames, outlines=outlines)
    packed = base64.b64encode(zlib.compress(batch.encode())).decode()
    page = render_template(f"offline/{kind}.html", timeline=timeline, packed=packed, **opening)
    return download(page, name, "text/html")
