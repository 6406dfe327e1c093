"""What all responses share: security headers, compression, and a page for every error."""

import zlib
from collections.abc import Iterable

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from game.errors import InputError

STAY_AT_ADDRESS = {"HX-Push-Url": "false"}  # for a page that only a POST can bring back

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
)
_TEXT_TYPES = ("text/", "image/svg", "application/javascript")
_WORTH_COMPRESSING_BYTES = 300
_GZIP_FORMAT = 16 + zlib.MAX_WBITS
_PLAINER_DESCRIPTIONS = {
    NotFound.description: "There is no page at this address.",
    RequestEntityTooLarge.description: "This is larger than the limit of 1 MB.",
}


def init_app(app: Flask) -> None:
    app.after_request(_protect)
    app.after_request(_compress)
    app.register_error_handler(InputError, _bad_input)
    app.register_error_handler(HTTPException, _http_error)


def wants_fragment() -> bool:
    """A boosted form goes through htmx too, but it replaces the whole page."""
    return "HTTP_HX_REQUEST" in request.environ and "HTTP_HX_BOOSTED" not in request.environ


def refused(page: str) -> tuple[str, int, dict[str, str]]:
    """A form sent back with its problems."""
    return page, 422, STAY_AT_ADDRESS


def download(
    content: str | bytes | Iterable[str], name: str, mimetype: str = "text/plain"
) -> Response:
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _protect(response: Response) -> Response:
    embedded = request.endpoint == "runs.show" and request.args.get("view") == "embed"
    response.headers.extend(
        {
            "Content-Security-Policy": _POLICY + ("*" if embedded else "'none'"),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Vary": "HX-Request, HX-Boosted, Accept-Encoding",
        }
    )
    return response


def _compress(response: Response) -> Response:
    if (
        (response.content_length or 0) >= _WORTH_COMPRESSING_BYTES
        and response.status_code != 206
        and response.content_type.startswith(_TEXT_TYPES)
        and request.accept_encodings["gzip"]
    ):
        response.direct_passthrough = False
        effort = 1 if wants_fragment() else 6  # a step fits one packet either way
        response.set_data(zlib.compress(response.get_data(), effort, _GZIP_FORMAT))
        response.content_encoding = "gzip"
        del response.headers["ETag"]  # it described the plain bytes
    return response


def _bad_input(error: InputError) -> tuple[str, int]:
    return render_template("error.html", message=str(error)), 400


def _http_error(error: HTTPException) -> Response:
    message = _PLAINER_DESCRIPTIONS.get(error.description or "", error.description)
    page = render_template("error.html", message=message)
    return Response(page, error.code, error.get_headers())
