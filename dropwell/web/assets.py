"""Static files. Their address names the release, so browsers may keep them for good."""

import mimetypes

from flask import Flask, Response, render_template

CACHE_SECONDS = 365 * 24 * 60 * 60
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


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
