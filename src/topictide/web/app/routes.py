"""The addresses of the app, all under its token. Arguments travel as one JSON object."""

import logging
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from topictide.errors import TopictideError
from topictide.web import modules
from topictide.web.app.desk import Desk
from topictide.web.app.guard import Guard
from topictide.web.app.uploads import TooLarge

_LARGEST_REQUEST = 2_000_000  # bytes, but for an upload
_Handler = Callable[[Request, dict[str, Any]], Awaitable[Any]]


def application(desk: Desk, token: str, port: int) -> ASGIApp:
    page = modules.TEMPLATES.get_template("app.html").render(title="topictide")
    files = {
        "/": HTMLResponse(page),
        "/app.js": Response(modules.script("app.js"), media_type="text/javascript"),
        "/app.css": Response(modules.style("app"), media_type="text/css"),
    }

    async def ask(request: Request, given: dict[str, Any]) -> Any:
        if own := {"runs": desk.runs, "pulse": desk.pulse}.get(name := request.path_params["name"]):
            return await run_in_threadpool(own, **given)
        return await run_in_threadpool(desk.answer, given.pop("run"), name, given)

    async def act(request: Request, given: dict[str, Any]) -> Any:
        if (name := request.path_params["name"]) in ("look", "start", "stop", "discard"):
            return await run_in_threadpool(getattr(desk, name), **given)
        return await run_in_threadpool(desk.act, given.pop("run"), name, given)

    async def upload(request: Request, given: dict[str, Any]) -> None:
        size = int(request.headers.get("content-length", 0))
        await desk.uploads.receive(given["batch"], given["name"], size, request.stream())

    async def download(_: Request, given: dict[str, Any]) -> Response:
        folder = Path(tempfile.mkdtemp())
        try:
            file = await run_in_threadpool(desk.download, given.pop("run"), folder, given)
        except BaseException:
            shutil.rmtree(folder)
            raise
        return FileResponse(
            file, filename=file.name, background=BackgroundTask(shutil.rmtree, folder)
        )

    def route(path: str, method: str, handler: _Handler) -> Route:
        return Route(path, _endpoint(handler, desk), methods=[method])

    routes = [
        *(Route(path, response, methods=["GET"]) for path, response in files.items()),
        route("/ask/{name}", "GET", ask),
        route("/do/{name}", "POST", act),
        route("/upload", "PUT", upload),
        route("/download", "GET", download),
    ]
    return Guard(Starlette(routes=[Mount(f"/{token}", routes=routes)]), token, port)


def _endpoint(handler: _Handler, desk: Desk) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            found = await handler(request, await _arguments(request))
        except (TopictideError, ClientDisconnect) as error:
            status, message = 413 if isinstance(error, TooLarge) else 400, str(error)
        except OSError as error:
            status, message = 400, f"the folder can't be used: {error.strerror}"
        except (TypeError, ValueError, LookupError, OverflowError) as error:
            status, message = 400, f"this address asks for something odd ({error!r:.200})"
        except Exception as error:
            logging.getLogger("topictide").warning(message := f"a request failed: {error!r:.300}")
            status = 500
        else:
            if isinstance(found, Response):
                return found
            body = found if isinstance(found, bytes) else msgspec.json.encode(found)
            return Response(body, media_type="application/json")
        text = desk.folder.without_path(message).encode(errors="replace").decode()
        return Response(msgspec.json.encode({"error": text}), status, media_type="application/json")

    return endpoint


async def _arguments(request: Request) -> dict[str, Any]:
    body = b"" if request.method == "POST" else request.query_params.get("with", "").encode()
    if request.method == "POST":
        async for piece in request.stream():
            if len(body := body + piece) > _LARGEST_REQUEST:
                raise TopictideError("that is too much for one step; choose fewer posts")
    return msgspec.json.decode(body or b"{}", type=dict[str, Any])
