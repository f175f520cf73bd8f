"""Bluesky's Jetstream (v1), over a WebSocket."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import TypeGuard
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException
from websockets.sync.client import connect

from topictide.errors import TopictideError
from topictide.sources.faults import MAX_RECORD_CHARS, printable, warn
from topictide.sources.formats import json_lines
from topictide.sources.live.arrivals import Arrival, Context, cursor_key, name_of, pauses
from topictide.sources.live.reader import LiveReader, latest_credible_time
from topictide.sources.platforms.jetstream import POSTS

# Servers differ a little in their clocks and their order. The store drops what comes twice.
_OVERLAP = 5_000_000
_EARLIEST_CURSOR = 10**15  # servers take a smaller one for a sequence number
_POLL_SECONDS = 0.1
_PASSING_REFUSALS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
# The library would print tracebacks for the faults that we report in a line.
_SILENT = logging.Logger("websockets", logging.CRITICAL + 1)


def follow(url: str, context: Context) -> Iterator[Arrival]:
    name, reader = name_of(url), LiveReader(context.options, name_of(url))
    # Times hold across servers, so the cursor belongs to the filters and not to the host.
    key = cursor_key(f"jetstream {urlencode(sorted(_filters(url)))}")
    cursor: int | None = context.cursors.get(key)
    waits, row = pauses(), 0
    while not context.stop.is_set():
        try:
            for message in _messages(_address(url, cursor), context):
                row += 1
                text = message.decode(context.options.encoding or "utf-8", "replace")
                for _, event in json_lines.records_of([text]):
                    time = event.get("time_us") if isinstance(event, dict) else None
                    if _is_credible(time) and not 0 <= (cursor or 0) - time <= _OVERLAP:
                        cursor, waits = time, pauses()
                    yield Arrival(reader.read((row, event)), {key: cursor} if cursor else {})
        except (OSError, WebSocketException) as error:
            if not row and _is_mistake(error):
                raise TopictideError(f"{name}: {_cause(error)}; check the address") from None
            pause = next(waits)
            warn(name, f"{_cause(error)}; trying again in {pause:.1f} s")
            context.stop.wait(pause)


def _messages(address: str, context: Context) -> Iterator[bytes]:
    with connect(address, max_size=MAX_RECORD_CHARS, close_timeout=1, logger=_SILENT) as socket:
        while not context.stop.is_set():
            with suppress(TimeoutError):
                yield socket.recv(_POLL_SECONDS, decode=False)


def _filters(url: str) -> list[tuple[str, str]]:
    given = [pair for pair in parse_qsl(urlsplit(url).query) if pair[0].startswith("wanted")]
    return given if "wantedCollections" in dict(given) else [*given, ("wantedCollections", POSTS)]


def _address(url: str, cursor: int | None) -> str:
    parts = urlsplit(url)
    # Without this, one event past our limit would end every connection at the same place.
    query: dict[str, object] = {"maxMessageSizeBytes": MAX_RECORD_CHARS}
    query |= {
        name: value for name, value in parse_qsl(parts.query) if not name.startswith("wanted")
    }
    query.pop("compress", None)  # it needs a dictionary that we don't have
    if cursor:
        query["cursor"] = cursor - _OVERLAP
    return parts._replace(query=urlencode([*_filters(url), *query.items()])).geturl()


def _is_credible(time: object) -> TypeGuard[int]:
    return isinstance(time, int) and _EARLIEST_CURSOR < time <= latest_credible_time()


def _is_mistake(error: Exception) -> bool:
    """Whether trying again can't help."""
    if isinstance(error, InvalidStatus):
        status = error.response.status_code
        return status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in _PASSING_REFUSALS
    return isinstance(error, InvalidURI)


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionClosed):
        return "the connection was closed"
    return error.msg if isinstance(error, InvalidURI) else printable(str(error)[:200])
