"""The Flask application. Its routes are in web/routes/, one module for each group of pages."""

from functools import partial
from typing import Any

from flask import Flask

from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import require_sandbox
from dropwell.rendering import offline
from dropwell.rendering.files import ROOT
from dropwell.web import assets, permission, responses, workers
from dropwell.web.player import batches
from dropwell.web.routes import cases, checking, exports, games, handouts, lectures, programs, runs
from game import limits
from game.builtin import game_named


def create_app(*, run_programs: bool = False, game: str = "", algorithm: bool = True) -> Flask:
    """As the flags of `dropwell serve`. `game` is a built-in name or a game file's text.

    Raises InputError for a bad game, or for `run_programs` without a sandbox.
    """
    if run_programs:
        require_sandbox(find_compiler())
    return _make_app(RUN_PROGRAMS=run_programs, GAME=game, ALGORITHM=algorithm)


def _make_app(**options: Any) -> Flask:
    app = Flask(__name__, root_path=str(ROOT), static_url_path=f"/static/{assets.fingerprint()}")
    app.config.update(
        options,
        CLASS_GAME=game_named(options["GAME"]) if options["GAME"] else None,
        MAX_CONTENT_LENGTH=limits.REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.REQUEST_BYTES,
        MAX_FORM_PARTS=20,
        SEND_FILE_MAX_AGE_DEFAULT=assets.CACHE_SECONDS,
    )
    offline.prepare(app.jinja_env)
    workers.init_app(app, partial(_make_app, **options))
    for part in (assets, batches, permission, responses):
        part.init_app(app)
    for pages in (runs, exports, games, checking, cases, programs, handouts, lectures):
        app.register_blueprint(pages.blueprint)
    return app


app = create_app()
