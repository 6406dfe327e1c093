"""Running the app on waitress, sized for a lecture hall."""

import ctypes
import errno
import ipaddress
import logging
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import ifaddr
from flask import Flask
from waitress.server import create_server

from dropwell.web import workers
from dropwell.web.permission import give_key
from dropwell.web.server.networks import likeliest_first
from game import limits
from game.errors import InputError
from game.wording import printable

_CONNECTIONS = 2_000  # a browser keeps up to six open
_WINDOWS_CONNECTIONS = 500  # its select() takes 512 sockets
_THREADS = workers.MOST_WAITING + 4  # so that four are always free for stepping
_STACK_BYTES = 1024 * 1024  # most threads only wait for a worker
_M_ARENA_MAX = -8  # from glibc's malloc.h
_LARGEST_ANSWER_BYTES = 128 * 1024 * 1024
_STALLED_MILLISECONDS = 60_000


def serve_forever(app: Flask, host: str, port: int, opens_browser: bool = False) -> None:
    listener = _listen(host, port)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # waitress never gives up on one that stops reading
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_MILLISECONDS)
    address, port = listener.getsockname()[:2]
    everywhere = ipaddress.ip_address(address).is_unspecified
    networks = likeliest_first(ifaddr.get_adapters()) if everywhere else {}
    app.config["CLASS_URLS"] = class_urls = {_url(ip, port): name for ip, name in networks.items()}

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    _keep_threads_small()
    server = create_server(
        app,
        channel_request_lookahead=1,  # so that it notices a browser that has left
        asyncore_use_poll=True,  # select() takes only 1,024 sockets
        sockets=[listener],
        connection_limit=_connection_limit(),
        threads=_THREADS,
        # Past the largest answer, so that no thread waits for a client. The rest waits on disk.
        outbuf_high_watermark=_LARGEST_ANSWER_BYTES,
        # Well past the app's own limit, whose message is the clearer one.
        max_request_body_size=4 * limits.REQUEST_BYTES,
    )
    local = ("::1" if ":" in address else "127.0.0.1") if everywhere else address
    print(f"Dropwell is at {_url(local, port)}/ (Ctrl-C stops it)", flush=True)
    own_url = f"{_url(local, port)}/?key={give_key(app)}"
    print(f"To try your own C programs there, open {own_url}", flush=True)
    if opens_browser and _is_at_a_desktop():
        threading.Thread(target=webbrowser.open, args=[own_url], daemon=True).start()
    for url, adapter in class_urls.items():
        print(f"Other machines can use {url}/ ({printable(adapter)})", flush=True)
    server.run()  # until Ctrl-C
    workers.stop(app)


def _keep_threads_small() -> None:
    """Gives threads short stacks and one heap. With a heap each, freed memory is seldom reused."""
    threading.stack_size(_STACK_BYTES)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_ARENA_MAX, 1)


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


def _connection_limit() -> int:
    """Each connection is an open file, and macOS allows only 256 until asked for more."""
    if sys.platform == "win32":
        return _WINDOWS_CONNECTIONS
    import resource

    wanted = 2 * _CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard)
            )
        return min(_CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] * 3 // 4)
    return _CONNECTIONS
