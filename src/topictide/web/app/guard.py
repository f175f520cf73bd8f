"""Let in only the page that has the printed address."""

from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# An image from elsewhere is fetched only when the reader asks for it.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data: http: https:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is in the path, since a cookie would go to every port of this machine."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(
            scope, receive, with_headers
        )

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        # Another site can point a name of its own at this machine.
        if (host := headers.get("host", "").lower()) not in self._hosts:
            return "This app answers only at 127.0.0.1."
        if not compare_digest(
            scope["path"][1:].partition("/")[0].encode(errors="replace"), self._token
        ):
            return "Open the whole address that `topictide app` printed. Each start has a new one."
        is_ours = headers.get("origin", f"http://{host}") == f"http://{host}"
        is_ours &= headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
        if scope["method"] not in ("GET", "HEAD") and not is_ours:
            return "Only the app's own page may change a run."
        return None
