"""Bluesky's Jetstream, over a WebSocket, in protocol v1 or v2."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets import Subprotocol
from websockets.exceptions import (
    ConnectionClosed,
    InvalidProxy,
    InvalidStatus,
    InvalidURI,
    WebSocketException,
)
from websockets.sync.client import connect

from topictide.errors import TopictideError
from topictide.records import Post, Skipped
from topictide.slots import to_instant
from topictide.sources.faults import MAX_RECORD_CHARS, Ambiguous, printable, warn
from topictide.sources.formats import json_lines
from topictide.sources.live import web
from topictide.sources.live.arrivals import Arrival, Context, cursor_key, name_of, pauses
from topictide.sources.live.reader import LiveReader, latest_credible_time
from topictide.sources.platforms.jetstream import POSTS
from topictide.sources.platforms.parts import part

# Servers differ a little in their clocks and their order. The store drops what comes twice.
_OVERLAP = 5_000_000
_EARLIEST_CURSOR = 10**15  # servers take a smaller one for a sequence number
_POLL_SECONDS = 0.1
_PASSING_REFUSALS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_V2_PATH = "/network.bsky.jetstream.subscribeEvents"
_V2_NAMES = {"wantedCollections": "collections", "wantedDids": "dids"}
_V1_NAMES = {new: old for old, new in _V2_NAMES.items()}
_COMPRESSION = ("compress", "zstdDictionary")  # it needs a dictionary that we don't have
# The library would print tracebacks for the faults that we report in a line.
_SILENT = logging.Logger("websockets", logging.CRITICAL + 1)


def follow(url: str, context: Context) -> Iterator[Arrival]:
    name, reader = name_of(url), LiveReader(context.options, name_of(url))
    # Times hold across servers and protocols, so the cursor belongs to the filters.
    key = cursor_key(f"jetstream {urlencode(sorted(_filters(url)))}")
    cursor: int | None = context.cursors.get(key)
    waits, row = pauses(), 0
    while not context.stop.is_set():
        try:
            for message in _messages(_address(url, cursor), context):
                row += 1
                text = message.decode(context.options.encoding or "utf-8", "replace")
                for _, event in json_lines.records_of([text]):
                    fields = event if isinstance(event, dict) else {}
                    if part(fields, "payload").get("name") == "OutdatedCursor":
                        warn(name, "the server no longer has all the posts since the last one read")
                    time = _time_of(fields)
                    if time and not 0 <= (cursor or 0) - time <= _OVERLAP:
                        cursor, waits = time, pauses()
                    items: list[Post | Skipped]
                    try:
                        items = reader.read((row, event))
                    except Ambiguous:  # the protocol's times are ISO, so this one is damaged
                        items = [Skipped(name, row, "unreadable time")]
                    yield Arrival(items, {key: cursor} if cursor else {})
        except (OSError, WebSocketException, ValueError) as error:
            if not row and _is_mistake(error):
                raise TopictideError(f"{name}: {_cause(error)}; check the address") from None
            pause = max(next(waits), _asked_pause(error))
            warn(name, f"{_cause(error)}; trying again in {pause:.1f} s")
            context.stop.wait(pause)


def _messages(address: str, context: Context) -> Iterator[bytes]:
    protocols = [Subprotocol("xrpc.v1.json")] if _is_v2(address) else None
    options: dict[str, Any] = {"max_size": MAX_RECORD_CHARS, "close_timeout": 1, "logger": _SILENT}
    try:
        with connect(address, subprotocols=protocols, **options) as socket:
            while not context.stop.is_set():
                with suppress(TimeoutError):
                    yield socket.recv(_POLL_SECONDS, decode=False)
    except (ImportError, InvalidProxy) as error:
        raise web.unusable_proxy(error, "python-socks") from None


def _is_v2(url: str) -> bool:
    return urlsplit(url).path.rstrip("/").endswith(_V2_PATH)


def _query(url: str) -> list[tuple[str, str]]:
    """With the names of v1."""
    return [(_V1_NAMES.get(name, name), value) for name, value in parse_qsl(urlsplit(url).query)]


def _filters(url: str) -> list[tuple[str, str]]:
    given = [pair for pair in _query(url) if pair[0].startswith("wanted")]
    return given if "wantedCollections" in dict(given) else [*given, ("wantedCollections", POSTS)]


def _address(url: str, cursor: int | None) -> str:
    given = [pair for pair in _query(url) if not pair[0].startswith(("wanted", *_COMPRESSION))]
    # Without this, one event past our limit would end every connection at the same place.
    defaults = {"maxMessageSizeBytes": str(MAX_RECORD_CHARS)}
    query = [*_filters(url), *given, *(p for p in defaults.items() if p[0] not in dict(given))]
    if _is_v2(url):  # Takedowns come as events of accounts.
        query += [pair for pair in (("kinds", "commit"), ("kinds", "account")) if pair not in given]
    if cursor:
        query = [*(p for p in query if p[0] != "cursor"), ("cursor", str(cursor - _OVERLAP))]
    if _is_v2(url):
        query = [(_V2_NAMES.get(name, name), value) for name, value in query]
    return urlsplit(url)._replace(query=urlencode(query)).geturl()


def _time_of(event: dict[str, Any]) -> int | None:
    """Return when the server saw the event, if that is credible."""
    time, payload = event.get("time_us"), part(event, "payload")
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        time = to_instant(datetime.fromisoformat(payload.get("witnessedAt") or payload["time"]))
    is_credible = isinstance(time, int) and _EARLIEST_CURSOR < time <= latest_credible_time()
    return time if is_credible else None


def _is_mistake(error: Exception) -> bool:
    """Whether trying again can't help."""
    if isinstance(error, InvalidStatus):
        status = error.response.status_code
        return status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in _PASSING_REFUSALS
    return isinstance(error, InvalidURI | ValueError) and not isinstance(error, OSError)


def _asked_pause(error: Exception) -> float:
    asked = (
        error.response.headers.get_all("Retry-After") if isinstance(error, InvalidStatus) else []
    )
    return max(map(web.asked_to_wait, asked), default=0)


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionClosed):
        return "the connection was closed"
    return error.msg if isinstance(error, InvalidURI) else printable(str(error)[:200])
