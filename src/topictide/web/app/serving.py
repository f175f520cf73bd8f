"""Start the server on a loopback port, and end it."""

import secrets
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from os import PathLike
from urllib.parse import urlencode

import uvicorn

from topictide.errors import TopictideError
from topictide.web.app.desk import Desk
from topictide.web.app.folder import Folder
from topictide.web.app.routes import application

_LOOPBACK = "127.0.0.1"


def serve(path: str | PathLike[str], port: int, ready: Callable[[str], None]) -> None:
    """Serve a run's folder, or a folder, until Ctrl-C. Port 0 is any free one."""
    folder, token = Folder(path), secrets.token_urlsafe(24)
    try:
        listening = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise TopictideError(
            f"--port {port} can't be used; give another, or leave it out"
        ) from error
    with listening, closing(Desk(folder)) as desk:
        port = listening.getsockname()[1]
        config = uvicorn.Config(
            application(desk, token, port),
            log_level="critical",
            access_log=False,  # It would hold the token.
            server_header=False,
            proxy_headers=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        query = f"?{urlencode({'run': folder.first})}" if folder.first else ""
        ready(f"http://{_LOOPBACK}:{port}/{token}/{query}")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listening])
