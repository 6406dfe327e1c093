"""The Flask application. Its routes are in webapp/, one module for each group of pages."""

import sys
from pathlib import Path

from flask import Flask

from game import limits
from game.errors import InputError
from webapp import assets, checking, drawing, exports, games, responses, runs
from webapp.server import serve_forever


def create_app() -> Flask:
    version = assets.fingerprint(Path(__file__).parent)
    app = Flask(__name__, static_url_path=f"/static/{version}")
    app.config.update(
        MAX_CONTENT_LENGTH=limits.REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.REQUEST_BYTES,
        MAX_FORM_PARTS=20,
        SEND_FILE_MAX_AGE_DEFAULT=assets.CACHE_SECONDS,
    )
    drawing.init_app(app)
    assets.init_app(app)
    responses.init_app(app)
    for pages in (runs, exports, games, checking):
        app.register_blueprint(pages.blueprint)
    return app


app = create_app()

if __name__ == "__main__":
    try:
        serve_forever(app, "127.0.0.1", 8000)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
