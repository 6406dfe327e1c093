"""Flask on an ASGI server, so that a connection that only waits costs no thread.

A request is read whole before a thread sees it, and a long answer is made only as fast as its
client reads it. a2wsgi's middleware holds a thread for both, and misses a client's leaving.
"""

import asyncio
import io
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.exceptions import ClientDisconnected, HTTPException
from werkzeug.test import run_wsgi_app

from dropwell.web.workers import HAS_LEFT, MOST_WAITING
from game import limits

_DRAWING_THREADS = 2  # More threads would only fight over the interpreter.
_PART_BYTES = 256 * 1024
_SILENT_SECONDS, _UPLOAD_SECONDS = 20, 120
_MOST_BYTES_READ = 4 * limits.REQUEST_BYTES  # A browser reads no refusal until it has sent all.


class Bridge:
    def __init__(self, app: Flask) -> None:
        self._app, self._routes = app, app.url_map.bind("")
        self._drawing = ThreadPoolExecutor(_DRAWING_THREADS)
        # The spare threads answer that the server is busy.
        self._waiting = ThreadPoolExecutor(MOST_WAITING + 4)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body, length = await _body_from(receive)
        except ConnectionError:
            return
        except TimeoutError:
            headers = [(b"connection", b"close")]
            await send({"type": "http.response.start", "status": 408, "headers": headers})
            await send({"type": "http.response.body", "body": b"The upload took too long."})
            return
        # After the body, the only message that can come is that the client has left.
        leaving = asyncio.ensure_future(receive())
        stream: Any = io.BytesIO(body)
        environ: Any = build_environ(scope, stream)
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        environ |= {"CONTENT_LENGTH": str(length), "wsgi.errors": sys.stderr}
        environ[HAS_LEFT] = leaving.done

        threads = self._waiting if self._is_for_a_worker(scope) else self._drawing
        in_thread = partial(asyncio.get_running_loop().run_in_executor, threads)
        start, answer, rest, part = await in_thread(self._begin, environ)
        try:
            await send(start)
            while len(part) >= _PART_BYTES and not leaving.done():
                await send({"type": "http.response.body", "body": part, "more_body": True})
                part = await in_thread(_next_part, rest)
            await send({"type": "http.response.body", "body": part})
        finally:
            leaving.cancel()
            getattr(answer, "close", lambda: None)()

    def _is_for_a_worker(self, scope: Any) -> bool:
        with suppress(HTTPException):
            endpoint, _ = self._routes.match(scope["path"], scope["method"])
            return hasattr(self._app.view_functions[endpoint], "queue")
        return False

    def _begin(
        self, environ: Any
    ) -> tuple[dict[str, Any], Iterable[bytes], Iterator[bytes], bytes]:
        app: Any = ClientDisconnected() if environ[HAS_LEFT]() else self._app
        answer, status, headers = run_wsgi_app(app, environ)
        fields = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        start = {"type": "http.response.start", "status": int(status[:3]), "headers": fields}
        rest = iter(answer)
        return start, answer, rest, _next_part(rest)


async def _body_from(receive: Any) -> tuple[bytes, int]:
    """Return a request's body and its length. One that the app will refuse is not kept.

    Raises TimeoutError if the client falls silent, and ConnectionError if it leaves.
    """
    body, length = bytearray(), 0
    message: dict[str, Any] = {"more_body": True}
    deadline = time.monotonic() + _UPLOAD_SECONDS
    while message.get("more_body") and length <= _MOST_BYTES_READ:
        async with asyncio.timeout(min(_SILENT_SECONDS, deadline - time.monotonic())):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        length += len(part := message.get("body", b""))
        body += part
        if length > limits.REQUEST_BYTES:
            body.clear()
    return bytes(body), length


def _next_part(chunks: Iterator[bytes]) -> bytes:
    """Join the next chunks into a part, which is shorter than `_PART_BYTES` only at the end."""
    part = bytearray()
    for chunk in chunks:
        part += chunk
        if len(part) >= _PART_BYTES:
            break
    return bytes(part)
