"""Static files. Their address changes with their contents, so browsers may keep them for good."""

import hashlib
import mimetypes

from flask import Flask, Response, render_template

from dropwell.rendering.drawing import HUES
from dropwell.rendering.files import ROOT
from game import limits

CACHE_SECONDS = 365 * 24 * 60 * 60
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def fingerprint() -> str:
    digest = hashlib.sha256(repr((HUES, limits.WELL_WIDTH, limits.WELL_HEIGHT)).encode())
    for path in [*sorted((ROOT / "static").rglob("*.*")), ROOT / "templates" / "numbers.css"]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


def init_app(app: Flask) -> None:
    # Windows' registry can call a script text/plain, and browsers then refuse to run it.
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)

    @app.get(f"{app.static_url_path}/css/numbers.css")
    def numbers_css() -> Response:
        response = Response(render_template("numbers.css"), mimetype="text/css")
        response.cache_control.public = True
        response.cache_control.max_age = CACHE_SECONDS
        return response
