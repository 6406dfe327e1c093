"""The Flask application. Its routes are in web/, one module for each group of pages."""

from flask import Flask

from dropwell.rendering import ROOT, drawing
from dropwell.web import (
    assets,
    cases,
    checking,
    exports,
    games,
    permission,
    programs,
    responses,
    runs,
    workers,
)
from game import limits


def create_app(*, run_programs: bool = False) -> Flask:
    """`run_programs` lets every visitor try C programs. It raises InputError without a sandbox."""
    if run_programs:
        permission.require_sandbox()
    return _make_app(RUN_PROGRAMS=run_programs)


def work() -> None:
    """What a worker process runs."""
    workers.work(_make_app)


def _make_app(**options: object) -> Flask:
    app = Flask(__name__, root_path=str(ROOT), static_url_path=f"/static/{assets.fingerprint()}")
    app.config.update(
        options,
        MAX_CONTENT_LENGTH=limits.REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.REQUEST_BYTES,
        MAX_FORM_PARTS=20,
        SEND_FILE_MAX_AGE_DEFAULT=assets.CACHE_SECONDS,
    )
    drawing.prepare(app.jinja_env)
    workers.init_app(app, options)
    for part in (assets, permission, responses):
        part.init_app(app)
    for pages in (runs, exports, games, checking, cases, programs):
        app.register_blueprint(pages.blueprint)
    return app


app = create_app()
