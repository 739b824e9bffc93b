"""Starts the server: the library's side of `ponder serve`."""

import contextlib
import os
import socket
import threading
import webbrowser
from collections.abc import Sequence
from os import PathLike
from typing import Any

import uvicorn

from ponder.core.errors import InputError
from ponder.core.settings import Settings
from ponder.web.app import app_for
from ponder.web.offers import Offers

LOOPBACK, USUAL_PORT = "127.0.0.1", 8765


def serve(
    *worlds: Any,
    agents: Sequence[Any] = (),
    map: str | PathLike[str] | None = None,
    settings: Settings | None = None,
    port: int | None = None,
    opens_browser: bool = True,
) -> None:
    """Serve the viewer until Ctrl-C.

    `worlds` and `agents`, given as for `ponder.run`, are offered beside the built-in ones. The first world
    opens at once, with `map` and `settings`.
    """
    offers = Offers(worlds, agents, None if map is None else str(map), settings or {})
    with _listening(port) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"Ponder is at {address}\nPress Ctrl-C to stop it.", flush=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        options: dict[str, Any] = {"ws": "none", "lifespan": "off", "proxy_headers": False}
        config = uvicorn.Config(app_for(offers), log_level="critical", timeout_graceful_shutdown=1, **options)
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OverflowError:
        raise InputError(f"A port is a number from 0 to 65535, not {port}.") from None
    except OSError as error:
        if port is None:
            return _listening(0)
        raise InputError(
            f"Port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each reply would wait 40 ms
    return listener
