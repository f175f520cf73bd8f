"""RSS and Atom feeds, polled over HTTP."""

import codecs
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import httpx

from topictide.errors import TopictideError
from topictide.records import Post, Skipped
from topictide.sources.faults import InputError, printable, warn
from topictide.sources.formats import feeds
from topictide.sources.live import web
from topictide.sources.live.arrivals import Arrival, Context, cursor_key, name_of
from topictide.sources.live.reader import LiveReader
from topictide.sources.record import Found

_PATIENCE_SECONDS = 30
_MOST_REDIRECTS = 20
_MOST_INTERVALS = 8  # between the tries of a feed that keeps failing
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_SECOND_LOOK_SECONDS = 12 * 3600  # at skipped entries, which may be dated days ahead
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def follow(urls: Sequence[str], interval: float, context: Context) -> Iterator[Arrival]:
    """A round of all feeds is stored as one, so that no feed makes another's posts late."""
    polled = [_Feed(url, context) for url in dict.fromkeys(urls)]
    with _client() as client:
        while not context.stop.is_set():
            items = [item for feed in polled for item in feed.poll(client, interval)]
            yield Arrival(items, {feed.key: feed.cursor for feed in polled})
            if not (polled := [feed for feed in polled if not feed.is_gone]):
                raise TopictideError("no feed is left to watch; look for a new address")
            context.stop.wait(interval)


def _client() -> httpx.Client:
    headers = {"User-Agent": web.USER_AGENT, "Accept-Encoding": web.ENCODINGS}
    try:
        return httpx.Client(headers=headers, timeout=_PATIENCE_SECONDS)
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise web.unusable_proxy(error, "socksio") from None
    except OSError as error:
        raise TopictideError(f"SSL_CERT_FILE or SSL_CERT_DIR can't be read: {error}") from None


class _Feed:
    def __init__(self, url: str, context: Context) -> None:
        self._url, self._name, self._context = url, name_of(url), context
        self.key = cursor_key(url)
        # The validators, and perhaps two times in seconds: `due`, from which the whole feed is
        # wanted though it has not changed, and `not_before`, until which it asked to be left alone.
        self.cursor: dict[str, Any] = context.cursors.get(self.key, {})
        self.is_gone = False
        self._seen: set[tuple[str, str]] = set()  # the posts of the last answer
        self._rounds_to_wait = 0
        self._back_off = 1
        if (pause := self._asked_pause()) > 0:
            warn(self._name, f"the server asked for a pause; trying again in {pause:g} s")

    def poll(self, client: httpx.Client, interval: float) -> list[Post | Skipped]:
        self._rounds_to_wait -= 1
        if self._rounds_to_wait > 0 or self._asked_pause() > 0 or self._context.stop.is_set():
            return []
        try:
            items = self._fetch(client)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, zlib.error, InputError) as error:
            self._rounds_to_wait = self._back_off
            self._back_off = min(2 * self._back_off, _MOST_INTERVALS)
            pause = max(self._rounds_to_wait * interval, self._asked_pause())
            then = "it is gone for good" if self.is_gone else f"trying again in {pause:g} s"
            warn(self._name, f"{printable(str(error)[:200])}; {then}")
            return []
        self._back_off = 1
        return items

    def _asked_pause(self) -> float:
        return round(self.cursor.get("not_before", 0) - time.time(), 2)

    def _fetch(self, client: httpx.Client) -> list[Post | Skipped]:
        is_due = self.cursor.get("due", float("inf")) <= time.time()
        held = {name: self.cursor[name] for name in _VALIDATORS.values() if name in self.cursor}
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with closing(_get(client, self._url, {} if is_due else held, deadline)) as response:
            if response.status_code == httpx.codes.NOT_MODIFIED:
                return []
            if not response.is_success:
                self.is_gone = response.status_code == httpx.codes.GONE
                if pause := web.asked_to_wait(response.headers.get("retry-after", "")):
                    self.cursor = self.cursor | {"not_before": time.time() + pause}
                raise InputError(f"the server answered {response.status_code}")
            document = _document(response, deadline)
        options = self._context.options
        decoded = replace(options, encoding=options.encoding or _charset(response, document))
        entries = feeds.read_entries([document], decoded, self._name, name_of(str(response.url)))
        reader = LiveReader(options, self._name)
        items = [item for row, entry in entries for item in reader.read((row, _dated(entry)))]
        new = [item for item in items if _mark(item) not in self._seen]
        self._seen = set(map(_mark, items))
        self.cursor = {
            request: value
            for answer, request in _VALIDATORS.items()
            if (value := response.headers.get(answer, "")) and value.isascii()
        }
        if any(isinstance(item, Skipped) for item in items):
            self.cursor["due"] = min(reader.next_due, time.time() + _SECOND_LOOK_SECONDS)
        return new


def _get(
    client: httpx.Client, url: str, headers: dict[str, str], deadline: float
) -> httpx.Response:
    """Follow redirects by hand, since httpx would read and unpack the body of each."""
    request = client.build_request("GET", url, headers=headers)
    for _ in range(_MOST_REDIRECTS + 1):
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response
        response.close()
        request = response.next_request
        _check_time(deadline)
    raise InputError(f"over {_MOST_REDIRECTS} redirects")


def _document(response: httpx.Response, deadline: float) -> bytes:
    body = web.Body(response.headers, feeds.MAX_FEED_BYTES)
    for chunk in response.iter_raw():
        _check_time(deadline)
        body.add(chunk)
        if body.is_cut:
            break
    document = body.unpacked()
    if body.is_cut:
        raise InputError(feeds.TOO_LONG)
    return document


def _check_time(deadline: float) -> None:
    """The client's timeout is for each read, so a trickle would hold up the other feeds."""
    if time.monotonic() > deadline:
        raise InputError("the answer takes too long")


def _charset(response: httpx.Response, document: bytes) -> str | None:
    """The header's, unless the bytes show it to be a server's thoughtless default."""
    with suppress(UnicodeDecodeError):
        if document.startswith(_BYTE_ORDER_MARKS) or not document.decode().isascii():
            return None
    return response.charset_encoding


def _dated(entry: Found | str) -> Found | str:
    """An entry without a date gets the time when it is first seen."""
    if isinstance(entry, Found) and not entry.time:
        entry.time = datetime.now(UTC)
        entry.post.id = entry.post.id or cursor_key(entry.post.full_text)
    return entry


def _mark(item: Post | Skipped) -> tuple[str, str]:
    return (item.id, item.full_text) if isinstance(item, Post) else (str(item.row), item.reason)
