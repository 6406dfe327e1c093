"""Who may have a program run: the server's owner, those with the class's key, or everyone."""

import hashlib
import secrets
from datetime import timedelta
from urllib.parse import quote, urlencode

from flask import Flask, current_app, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from dropwell.programs.sandbox.client import Confinement

_HOLDS_THE_KEY = "dropwell.holds_the_key"
_CLASS_KEY_LASTS = timedelta(days=365)


def init_app(app: Flask) -> None:
    app.before_request(_take_key)
    app.before_request(_look_at_the_cookie)
    app.add_template_global(may_run_programs)


def give_key(app: Flask) -> str:
    """Make the owner's key, which lasts until the server stops."""
    key = app.config["KEY"] = secrets.token_urlsafe(18)
    return key


def confinement() -> Confinement:
    """Return how this visitor's programs are confined.

    Only the key's holder can agree to go without a sandbox, and only while that key lasts.
    """
    has_agreed = request.cookies.get(_agreement_cookie_name()) == _agreement()
    return Confinement.NONE if has_agreed and may_agree() else Confinement.REQUIRED


def may_agree() -> bool:
    """Return whether going without a sandbox can be agreed to. On a class's server it cannot."""
    return not (current_app.config["RUN_PROGRAMS"] or current_app.config["CLASS_KEY"])


def note_agreement(response: Response) -> None:
    response.set_cookie(_agreement_cookie_name(), _agreement(), httponly=True, samesite="Lax")


def may_run_programs() -> bool:
    """Return whether this visitor may run programs.

    The peer's address is never asked, since behind nginx every visitor comes from loopback.
    """
    return bool(current_app.config["RUN_PROGRAMS"] or request.environ.get(_HOLDS_THE_KEY))


def is_from_another_site() -> bool:
    """Return whether another site's page has sent this request.

    Browsers send one of these two headers with every POST, and no page can forge them.
    """
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.host


def _look_at_the_cookie() -> None:
    """Note in the request whether it has the key, so that a worker can draw its page rightly."""
    if _is_digest_of_the_key(request.cookies.get(_cookie_name(), "")):
        request.environ[_HOLDS_THE_KEY] = "yes"


def _take_key() -> ResponseReturnValue | None:
    """Move a key from the address into a cookie, so that no page ever has it in its address."""
    if b"key=" not in request.query_string or "key" not in request.args or request.method != "GET":
        return None
    rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "key"])
    response = redirect(f"{quote(request.root_path + request.path)}?{rest}".removesuffix("?"), 303)
    if _is_digest_of_the_key(digest := _digest(request.args["key"])):
        lasts = _CLASS_KEY_LASTS if current_app.config["CLASS_KEY"] else None
        response.set_cookie(
            _cookie_name(), digest, lasts, httponly=True, samesite="Lax", secure=request.is_secure
        )
    return response


def _is_digest_of_the_key(text: str) -> bool:
    key: str = current_app.config["CLASS_KEY"] or current_app.config.get("KEY", "")
    return bool(key) and secrets.compare_digest(text.encode(), _digest(key).encode())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _cookie_name() -> str:
    """Return a cookie name for this host and port.

    Cookies ignore ports, and one machine may run several Dropwells.
    """
    return f"dropwell-{_digest(request.host)[:8]}"


def _agreement_cookie_name() -> str:
    return f"{_cookie_name()}-no-sandbox"


def _agreement() -> str:
    return _digest(request.cookies.get(_cookie_name(), ""))
