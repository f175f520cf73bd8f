"""What all live sources share."""

import dataclasses
import hashlib
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from threading import Event
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from topictide.records import Deletion, Post, Skipped
from topictide.sources import InputOptions

FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 60.0


class Stopped(Exception):
    """Unlike the end of the input, this doesn't make a half-written line a record."""


class Arrival(NamedTuple):
    """Records that are stored together, with the cursors that hold once they are."""

    items: list[Post | Skipped]
    cursors: Mapping[str, Any]
    deletions: Sequence[Deletion] = ()  # of notices that are no longer among the items


@dataclasses.dataclass(frozen=True)
class Context:
    options: InputOptions
    cursors: Mapping[str, Any]  # as stored, by `cursor_key`
    stop: Event


Source = Callable[[Context], Iterator[Arrival]]


def pauses() -> Iterator[float]:
    """Ever longer, and uneven, so that all clients of a failed server don't return at once."""
    pause = FIRST_PAUSE_SECONDS
    while True:
        yield pause * random.uniform(0.5, 1)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def name_of(url: str) -> str:
    """A run gets passed around, so it holds no password and no query, which may be a token."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def cursor_key(source: str) -> str:
    return hashlib.blake2b(source.encode(errors="replace"), digest_size=8).hexdigest()
