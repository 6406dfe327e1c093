"""The filters and names that templates use."""

import re

from flask import Flask
from markupsafe import Markup, escape

from game import limits
from game.boards import HUES, shape_board
from game.rules import tidy_line
from game.wording import counted


def with_code(message: object) -> Markup:
    """Escape a message, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(str(message)))))


def init_app(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.filters.update(with_code=with_code, counted=counted)
    jinja.globals.update(hues=HUES, limits=limits, shape_board=shape_board, tidy_line=tidy_line)
