"""What a worker does: it calls a view of its own copy of the app, for a request that it is sent."""

import io
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from flask import Flask, request

from dropwell.programs.sandbox.client import stop_every_sandbox

Answer = tuple[bytes, int, list[Any]]
"""A response's body, status and headers."""

_STOP_AGAIN_SECONDS = 0.02

_app: Flask | None = None
_server: Connection | None = None
_last_job_done = 0


def start(make_app: Callable[[], Flask], niceness: int, server: Connection) -> None:
    global _app, _server
    if hasattr(os, "nice"):
        os.nice(niceness)
    _app, _server = make_app(), server
    threading.Thread(target=_stop_unwanted_jobs, args=[server], daemon=True).start()


def is_this_one() -> bool:
    """Return whether this process is a worker."""
    return _app is not None


def tell_progress(share: float) -> None:
    """Tell the server how much of the current job is done."""
    assert _server
    _server.send(share)


def answer(number: int, environ: dict[str, Any], body: bytes) -> Answer:
    """Answer one request, and return the response's body, status and headers.

    Only the view is called here. The server runs the hooks that come before and after it.
    """
    global _last_job_done
    assert _app
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    with _app.request_context({**environ, "wsgi.errors": sys.stderr}):
        view: Any = _app.view_functions[request.endpoint or ""]
        try:
            response = _app.make_response(view(**request.view_args or {}))
        except Exception as error:
            response = _app.make_response(_app.handle_user_exception(error))
        finally:
            _last_job_done = number
        return response.get_data(), response.status_code, list(response.headers)


def _stop_unwanted_jobs(server: Connection) -> None:
    """Stop the sandboxes of each job whose number the server sends, so that the job soon fails."""
    with suppress(EOFError, OSError):
        while number := server.recv():
            while _last_job_done < number:
                stop_every_sandbox()
                time.sleep(_STOP_AGAIN_SECONDS)
