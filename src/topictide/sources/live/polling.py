"""RSS and Atom feeds, polled over HTTP."""

import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version

import httpx

from topictide.records import Post, Skipped
from topictide.sources.faults import InputError, printable, warn
from topictide.sources.formats import feeds
from topictide.sources.live.arrivals import Arrival, Context, cursor_key, name_of
from topictide.sources.live.reader import LiveReader
from topictide.sources.record import Found

_PATIENCE_SECONDS = 30
_MOST_INTERVALS = 8  # between the tries of a feed that keeps failing
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


def follow(urls: Sequence[str], interval: float, context: Context) -> Iterator[Arrival]:
    """A round of all feeds is stored as one, so that no feed makes another's posts late."""
    polled = [_Feed(url, context) for url in dict.fromkeys(urls)]
    headers = {"User-Agent": f"topictide/{version('topictide')}"}
    with httpx.Client(headers=headers, timeout=_PATIENCE_SECONDS, follow_redirects=True) as client:
        while not context.stop.is_set():
            items = [item for feed in polled for item in feed.poll(client, interval)]
            yield Arrival(items, {feed.key: feed.validators for feed in polled})
            context.stop.wait(interval)


class _Feed:
    def __init__(self, url: str, context: Context) -> None:
        self._url, self._name, self._context = url, name_of(url), context
        self.key = cursor_key(url)
        self.validators: dict[str, str] = context.cursors.get(self.key, {})
        self._seen: set[tuple[str, str]] = set()  # the posts of the last answer
        self._rounds_to_wait = 0
        self._back_off = 1

    def poll(self, client: httpx.Client, interval: float) -> list[Post | Skipped]:
        self._rounds_to_wait -= 1
        if self._rounds_to_wait > 0 or self._context.stop.is_set():
            return []
        try:
            items = self._fetch(client)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, InputError) as error:
            self._rounds_to_wait = self._back_off
            self._back_off = min(2 * self._back_off, _MOST_INTERVALS)
            cause, pause = printable(str(error)[:200]), self._rounds_to_wait * interval
            warn(self._name, f"{cause}; trying again in {pause:g} s")
            return []
        self._back_off = 1
        return items

    def _fetch(self, client: httpx.Client) -> list[Post | Skipped]:
        with client.stream("GET", self._url, headers=self.validators) as response:
            if response.status_code == httpx.codes.NOT_MODIFIED:
                return []
            if not response.is_success:
                raise InputError(f"the server answered {response.status_code}")
            blocks, options = _in_time(response), self._context.options
            entries = list(feeds.read_entries(blocks, options, self._name, self._url))
        reader = LiveReader(self._context.options, self._name)
        items = [item for row, entry in entries for item in reader.read((row, _dated(entry)))]
        new = [item for item in items if _mark(item) not in self._seen]
        self._seen = set(map(_mark, items))
        self.validators = {
            request: value
            for answer, request in _VALIDATORS.items()
            if (value := response.headers.get(answer, "")) and value.isascii()
        }
        return new


def _in_time(response: httpx.Response) -> Iterator[bytes]:
    """The client's timeout is for each read, so a trickle would hold up the other feeds."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for block in response.iter_bytes():
        if time.monotonic() > deadline:
            raise InputError("the answer takes too long")
        yield block


def _dated(entry: Found | str) -> Found | str:
    """An entry without a date gets the time when it is first seen."""
    if isinstance(entry, Found) and not entry.time:
        entry.time = datetime.now(UTC)
        entry.post.id = entry.post.id or cursor_key(entry.post.full_text)
    return entry


def _mark(item: Post | Skipped) -> tuple[str, str]:
    return (item.id, item.full_text) if isinstance(item, Post) else (str(item.row), item.reason)
