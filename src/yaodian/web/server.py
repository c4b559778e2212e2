"""Run the app under Uvicorn."""

import gc
import logging
import os
import socket
import sys

import uvicorn
from fastapi import FastAPI

from yaodian.errors import OptionError
from yaodian.library import Library
from yaodian.pipeline import Pipeline
from yaodian.web.app import create_app
from yaodian.web.guard import is_loopback

log = logging.getLogger("yaodian")

SHORTEST_TOKEN = 8
# Each kernel gives up the GIL. At Python's usual 5 ms to win it back from a long job, a short
# request would take a tenth of a second.
GIL_SWITCH_SECONDS = 0.0002
SHUTDOWN_SECONDS = 5


def _check_access(host: str, token: str | None) -> None:
    if token is None and not is_loopback(host):
        raise OptionError(
            f"--host {host} lets other machines in, so it needs a token; "
            "give --token or set YAODIAN_TOKEN"
        )
    if token is not None and not (
        len(token) >= SHORTEST_TOKEN and all("!" <= letter <= "~" for letter in token)
    ):
        raise OptionError(
            f"a token needs {SHORTEST_TOKEN} or more ASCII characters and no space; make one with "
            '`python -c "import secrets; print(secrets.token_urlsafe())"`'
        )


def serve(
    models: Pipeline | Library, host: str = "127.0.0.1", port: int = 8000, token: str | None = None
) -> None:
    """Serve until interrupted. Nothing is accepted before the kernels are warm."""
    _check_access(host, token)
    with _bound(host, port) as listener:
        log.info("Loading the models.")
        run_app(create_app(models, token), listener)


def run_app(app: FastAPI, listener: socket.socket) -> None:
    gc.freeze()  # Or each full collection walks the compiler's objects, mid-request.
    sys.setswitchinterval(GIL_SWITCH_SECONDS)
    config = uvicorn.Config(
        app,
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    listener.listen(config.backlog)
    host, port = listener.getsockname()[:2]
    name = f"[{host}]" if ":" in host else host
    log.info("Ready at http://%s:%d/ (Ctrl+C stops it)", name, port)
    uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    """Bound first, so that a port in use is refused before the wait for the models."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Only with the protocol named does asyncio turn off Nagle's delay.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    # On Windows this option would let two servers share the port.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise OptionError(
            f"cannot listen on {host}, port {port}: {error.strerror}; change --host or --port"
        ) from None
    return listener
