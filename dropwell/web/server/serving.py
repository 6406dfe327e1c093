"""Running the app on uvicorn, sized for a lecture hall."""

import errno
import ipaddress
import os
import re
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import ifaddr
import uvicorn
from flask import Flask
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from dropwell.web import workers
from dropwell.web.permission import give_key
from dropwell.web.server.bridge import Bridge
from dropwell.web.server.networks import likeliest_first
from game.errors import InputError
from game.wording import printable

_OPEN_FILES = 20_000  # Each connection is an open file, and a browser keeps up to six.
_OFFER_OF_HTTP_2 = re.compile(rb"\A([A-Z]+ /.*\n(?:.+\r\n)*?)(?i:upgrade): h2c\r\n")
_IDLE_SECONDS = 120
_STALLED_MILLISECONDS = 60_000


class _Http1Only(HttpToolsProtocol):
    def data_received(self, data: bytes) -> None:
        """Ignore an offer of HTTP/2, as curl makes. The parser would drop the request's body."""
        super().data_received(_OFFER_OF_HTTP_2.sub(rb"\1", data, 1) if b"h2c" in data else data)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, app: Flask) -> None:
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Let go of the requests that wait for a worker, before uvicorn waits for them."""
        workers.stop(self._app)
        await super().shutdown(sockets)


def serve_forever(app: Flask, host: str, port: int, opens_browser: bool = False) -> None:
    """Print the server's addresses, and serve the app until Ctrl-C is pressed."""
    listener = _listen(host, port)
    # Without this, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # By itself, uvicorn never gives up on a client that stops reading.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_MILLISECONDS)
    address, port = listener.getsockname()[:2]
    everywhere = ipaddress.ip_address(address).is_unspecified
    networks = likeliest_first(ifaddr.get_adapters()) if everywhere else {}
    app.config["CLASS_URLS"] = class_urls = {_url(ip, port): name for ip, name in networks.items()}

    allow_many_connections()
    config = uvicorn.Config(
        Bridge(app),
        interface="asgi3",
        http=_Http1Only,  # The other parser, h11, refuses a long link.
        ws="none",
        lifespan="off",
        proxy_headers=False,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=1,
        log_config=None,
        access_log=False,
    )
    local = ("::1" if ":" in address else "127.0.0.1") if everywhere else address
    print(f"Dropwell is at {_url(local, port)}/ (Ctrl-C stops it)", flush=True)
    own_url = f"{_url(local, port)}/"
    if app.config["CLASS_KEY"]:  # What is printed may end up in a log.
        print(f"To run C programs there, open {own_url}?key= with the class key added", flush=True)
    else:
        own_url += f"?key={give_key(app)}"
        print(f"To try your own C programs there, open {own_url}", flush=True)
    if opens_browser and _is_at_a_desktop():
        threading.Thread(target=webbrowser.open, args=[own_url], daemon=True).start()
    for url, adapter in class_urls.items():
        print(f"Other machines can use {url}/ ({printable(adapter)})", flush=True)
    with suppress(KeyboardInterrupt):
        _Server(config, app).run([listener])


def _is_at_a_desktop() -> bool:
    has_display = "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    has_screen = has_display or sys.platform in ("win32", "darwin")
    return has_screen and sys.stdout.isatty() and "SSH_CONNECTION" not in os.environ


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise InputError(f"there is no port {port}; it can be 0 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        takes_both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=takes_both)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is already in use, perhaps by another Dropwell. "
                f"Stop that, or try `dropwell serve --port {port % 65_535 + 1}`."
            ) from None
        raise InputError(f"cannot listen on {printable(f'{host}:{port}: {error}')}") from None


def _url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def allow_many_connections() -> None:
    """Raise the limit on open files, which starts at 1,024 on Linux and at 256 on macOS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (_OPEN_FILES // 2, _OPEN_FILES):  # On macOS, the second may be refused.
            with suppress(ValueError, OSError):
                most = wanted if hard < 0 else min(wanted, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
