"""The Flask application. Its routes are in web/, one module for each group of pages."""

from flask import Flask

from dropwell.web import assets, checking, drawing, exports, games, responses, runs
from game import limits


def create_app() -> Flask:
    app = Flask(
        __name__, root_path=str(assets.ROOT), static_url_path=f"/static/{assets.fingerprint()}"
    )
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
