"""The filters and names that templates use."""

import colorsys
import re

from flask import Flask
from markupsafe import Markup, escape

from game import limits
from game.boards import HUES, shape_board
from game.rules import tidy_line
from game.wording import counted, visible


def with_code(message: object) -> Markup:
    """Escape a message, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(str(message)))))


def hex_colour(colour: int, lightness: float) -> str:
    """A piece's colour for an SVG file: slide programs do not all read hsl()."""
    channels = colorsys.hls_to_rgb(HUES[colour] / 360, lightness, 0.75)
    return "#" + bytes(round(channel * 255) for channel in channels).hex()


def init_app(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.filters.update(
        with_code=with_code, counted=counted, hex_colour=hex_colour, visible=visible
    )
    jinja.globals.update(hues=HUES, limits=limits, shape_board=shape_board, tidy_line=tidy_line)
