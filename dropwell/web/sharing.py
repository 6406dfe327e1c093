"""Addresses that leave this browser, and addresses that come from another install."""

import ipaddress
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import segno
from flask import Response, current_app, request, url_for
from markupsafe import Markup

from dropwell.web.loading import load_game, load_run
from game.errors import InputError

_KEPT_FROM_PASTED_QUERY = ("step", "frame", "view", "kept", "added", "at", "rows", "as")


def class_address(path: str) -> str | None:
    """Return where other machines reach `path`, or None if the server is for this machine alone."""
    if not _is_on_this_machine():
        return request.host_url.rstrip("/") + path
    urls = class_urls()
    picked = request.args.get("via") or request.cookies.get("via", "")
    return (picked if picked in urls else next(iter(urls))) + path if urls else None


def class_urls() -> dict[str, str]:
    """Return the addresses to share, likeliest first, each with its adapter's name."""
    return current_app.config.get("CLASS_URLS", {}) if _is_on_this_machine() else {}


def remember_pick(response: Response) -> Response:
    if (picked := request.args.get("via", "")) in class_urls():
        response.set_cookie("via", picked, httponly=True, samesite="Lax")
    return response


def qr_code(address: str) -> Markup | None:
    try:
        code = segno.make(address, micro=False)
    except segno.DataOverflowError:
        return None
    return Markup(code.svg_inline(omitsize=True, light="#fff"))


def pasted_address(text: str) -> str | None:
    """Return this server's address for a link from any Dropwell.

    The link holds the whole run, so nothing is fetched.
    """
    text = text.strip().strip("<>")
    if not re.match(r"https?://|[\w.:-]*/(?:runs|games)/", text):
        return None
    # Mail programs break long links across lines.
    path, _, query = "".join(text.split()).partition("#")[0].partition("?")
    found = re.fullmatch(r".*/(runs|games)/([\w-]+)(?:/[\w.]*)?", path)
    if not found:
        raise InputError("This is not a Dropwell link: it has no `/runs/` or `/games/` in it.")
    if found[1] == "games":
        load_game(found[2])
        return url_for("games.rules", key=found[2])
    load_run(found[2])
    kept = urlencode([pair for pair in parse_qsl(query) if pair[0] in _KEPT_FROM_PASTED_QUERY])
    return f"{url_for('runs.show', link=found[2])}?{kept}".removesuffix("?")


def _is_on_this_machine() -> bool:
    host = urlsplit(request.host_url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
