"""What all responses share: security headers, compression, and a page for every error."""

import re
import secrets
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import quote

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from dropwell.web.loading import load_run
from game.errors import InputError

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{nonce}; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors {ancestors}"
)
_NONCE = "dropwell.nonce"
_TEXT_TYPES = ("text/", "image/svg", "application/json")
_WORTH_COMPRESSING_BYTES = 300
_GZIP_FORMAT = 16 + zlib.MAX_WBITS
_PLAINER_DESCRIPTIONS = {
    NotFound.description: "There is no page at this address.",
    RequestEntityTooLarge.description: "This is larger than the limit of 1 MB.",
}


def init_app(app: Flask) -> None:
    app.add_template_global(style_nonce)
    app.after_request(_protect)
    app.after_request(_compress)
    app.register_error_handler(InputError, bad_input)
    app.register_error_handler(HTTPException, _http_error)


def wants_fragment() -> bool:
    return "HTTP_HX_REQUEST" in request.environ and "HTTP_HX_BOOSTED" not in request.environ


def style_nonce() -> str:
    """Return the nonce that lets CodeMirror add its `<style>` element to this one page."""
    return str(request.environ.setdefault(_NONCE, secrets.token_urlsafe(12)))


def download(
    content: str | bytes | Iterable[str], name: str, mimetype: str = "text/plain"
) -> Response:
    names = {"filename": re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)}
    if not name.isascii():
        names["filename*"] = f"UTF-8''{quote(name, safe='')}"
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", **names)
    return response


def gzipped(content: bytes) -> bytes:
    effort = 1 if wants_fragment() else 6  # Frames are wanted at once, and shrink well either way.
    return zlib.compress(content, effort, _GZIP_FORMAT)


def _protect(response: Response) -> Response:
    """Add the security headers. Only the embedded view may be shown inside another site."""
    manner = request.args.get("as" if request.args.get("view") == "algorithm" else "view")
    embedded = request.endpoint == "runs.show" and manner == "embed"
    nonce = f" 'nonce-{style_nonce()}'" if _NONCE in request.environ else ""
    policy = _POLICY.format(nonce=nonce, ancestors="*" if embedded else "'none'")
    response.headers.extend(
        {
            "Content-Security-Policy": policy,
            "X-Content-Type-Options": "nosniff",
            # With no-referrer, a form's Origin would be hidden too.
            "Referrer-Policy": "strict-origin",
            "Vary": "HX-Request, HX-Boosted, Accept-Encoding",
        }
    )
    return response


def _compress(response: Response) -> Response:
    """Gzip a response, if it is text, is long enough, and the browser accepts that."""
    size = response.content_length
    if (
        (response.is_streamed if size is None else size >= _WORTH_COMPRESSING_BYTES)
        and response.status_code != 206
        and not response.content_encoding
        and response.content_type.startswith(_TEXT_TYPES)
        and request.accept_encodings["gzip"]
    ):
        response.direct_passthrough = False
        if size is None:
            response.response = _gzipped_as_it_comes(response.iter_encoded())
        else:
            response.set_data(gzipped(response.get_data()))
        response.content_encoding = "gzip"
        del response.headers["ETag"]  # The tag described the plain bytes.
    return response


def _gzipped_as_it_comes(parts: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(1, wbits=_GZIP_FORMAT)
    yield from filter(None, map(compressor.compress, parts))
    yield compressor.flush()


def bad_input(error: InputError) -> tuple[str, int]:
    link = None
    with suppress(InputError, KeyError):
        load_run((request.view_args or {})["link"])
        # The link opens, so it is the rest of the address that is wrong.
        link = (request.view_args or {})["link"]
    return render_template("error.html", message=str(error), link=link), 400


def _http_error(error: HTTPException) -> Response:
    message = _PLAINER_DESCRIPTIONS.get(error.description or "", error.description)
    page = render_template("error.html", message=message)
    return Response(page, error.code, error.get_headers())
