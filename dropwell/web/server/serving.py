"""Running the app on uvicorn, sized for a lecture hall."""

import errno
import ipaddress
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import ifaddr
import uvicorn
from flask import Flask

from dropwell.web import workers
from dropwell.web.permission import give_key
from dropwell.web.server.bridge import Bridge
from dropwell.web.server.networks import likeliest_first
from game.errors import InputError
from game.wording import printable

_OPEN_FILES = 20_000  # each connection is one, and a browser keeps up to six
_IDLE_SECONDS = 120
_STALLED_MILLISECONDS = 60_000


def serve_forever(app: Flask, host: str, port: int, opens_browser: bool = False) -> None:
    listener = _listen(host, port)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # uvicorn never gives up on one that stops reading
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_MILLISECONDS)
    address, port = listener.getsockname()[:2]
    everywhere = ipaddress.ip_address(address).is_unspecified
    networks = likeliest_first(ifaddr.get_adapters()) if everywhere else {}
    app.config["CLASS_URLS"] = class_urls = {_url(ip, port): name for ip, name in networks.items()}

    allow_many_connections()
    config = uvicorn.Config(
        Bridge(app),
        interface="asgi3",
        http="httptools",  # the other parser refuses a long link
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
    own_url = f"{_url(local, port)}/?key={give_key(app)}"
    print(f"To try your own C programs there, open {own_url}", flush=True)
    if opens_browser and _is_at_a_desktop():
        threading.Thread(target=webbrowser.open, args=[own_url], daemon=True).start()
    for url, adapter in class_urls.items():
        print(f"Other machines can use {url}/ ({printable(adapter)})", flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    workers.stop(app)


def _is_at_a_desktop() -> bool:
    has_screen = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY"} & {
        *os.environ
    }
    return bool(has_screen) and sys.stdout.isatty() and "SSH_CONNECTION" not in os.environ


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise InputError(f"there is no port {port}; it can be 0 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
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
    """Linux allows 1,024 open files until it is asked for more, and macOS 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (_OPEN_FILES // 2, _OPEN_FILES):  # macOS may refuse the second
            with suppress(ValueError, OSError):
                most = wanted if hard < 0 else min(wanted, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
