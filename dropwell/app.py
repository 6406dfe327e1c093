"""The Flask application. Its routes are in web/routes/, one module for each group of pages."""

import io
from functools import partial
from typing import IO, Any

from flask import Flask, Request
from werkzeug.middleware.proxy_fix import ProxyFix

from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import require_sandbox
from dropwell.rendering import offline
from dropwell.rendering.files import ROOT, release
from dropwell.web import assets, permission, responses, workers
from dropwell.web.player import batches
from dropwell.web.routes import cases, checking, exports, games, handouts, lectures, programs, runs
from game import limits
from game.builtin import game_named


class _Request(Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        """Keep an upload in memory, where its size is bounded, and not in a temporary folder."""
        return io.BytesIO()


def create_app(
    *, run_programs: bool = False, game: str = "", algorithm: bool = True, class_key: str = ""
) -> Flask:
    """Make the app, with the flags of `dropwell serve`. `game` is a built-in name or a game's text.

    Raises InputError for a bad game, or if a class is to run programs and there is no sandbox.
    """
    if run_programs or class_key:
        require_sandbox(find_compiler())
    return _make_app(RUN_PROGRAMS=run_programs, GAME=game, ALGORITHM=algorithm, CLASS_KEY=class_key)


def _make_app(**options: Any) -> Flask:
    app = Flask(__name__, root_path=str(ROOT), static_url_path=f"/static/{release()}")
    app.config.update(
        options,
        CLASS_GAME=game_named(options["GAME"]) if options["GAME"] else None,
        MAX_CONTENT_LENGTH=limits.REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.REQUEST_BYTES,
        MAX_FORM_PARTS=20,
        SEND_FILE_MAX_AGE_DEFAULT=assets.CACHE_SECONDS,
    )
    app.request_class = _Request
    # Anyone can send this header, but it changes only the addresses in their own answer.
    vars(app)["wsgi_app"] = ProxyFix(app.wsgi_app, x_for=0, x_proto=1)
    offline.prepare(app.jinja_env)
    workers.init_app(app, partial(_make_app, **options))
    for part in (assets, batches, permission, responses):
        part.init_app(app)
    for pages in (runs, exports, games, checking, cases, programs, handouts, lectures):
        app.register_blueprint(pages.blueprint)
    return app


app = create_app()
