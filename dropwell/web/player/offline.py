"""A timeline as one file: the usual player, with every frame inside it."""

import base64
import zlib
from typing import Any

from flask import Response, current_app, render_template

from dropwell.web.player.timelines import Timeline
from dropwell.web.responses import download
from game.engine.rules import Game

_MOST_DROPS = 200
_MOST_SQUARES = 1_000_000  # This counts all frames together, so a large well reaches it sooner.


def most_drops(game: Game) -> int:
    """Return the most drops that a run of this game can have, to be saved as one file."""
    grid = game.grid
    frames_to_a_drop = grid.height + 3
    return min(_MOST_DROPS, _MOST_SQUARES // (frames_to_a_drop * grid.width * grid.height))


def as_one_file(timeline: Timeline, kind: str, name: str) -> Response:
    """Render a whole timeline as one HTML file. `kind` names the page in templates/offline/."""
    outlines = {step: timeline.outline(step) for step in range(timeline.length + 1)}
    positions = [(step, tick) for step, outline in outlines.items() for tick in range(outline.end)]
    opening: dict[str, Any] = timeline.context(*timeline.asked_position()) | {"address": ""}
    partial = current_app.jinja_env.get_template(f"offline/{kind}_frame.html")
    frames = {each: partial.render(timeline.context(*each), address="") for each in positions}
    batch = render_template("partials/batch.html", frames=frames, outlines=outlines)
    packed = base64.b64encode(zlib.compress(batch.encode())).decode()
    page = render_template(f"offline/{kind}.html", timeline=timeline, packed=packed, **opening)
    return download(page, name, "text/html")
