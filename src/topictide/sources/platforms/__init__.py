"""The records of known platforms, as posts.

Each module has `recognises(keys)`, a quick look at the names of a record's fields, and
`read(record)`, which gives what the record holds, or None if its values show that it isn't that
platform's after all.
"""

from collections.abc import Iterable
from typing import Any

from topictide.sources.platforms import (
    bluesky,
    jetstream,
    mastodon,
    reddit,
    signal_media,
    twarc_csv,
    twitter_archive,
    twitter_v1,
    twitter_v2,
)
from topictide.sources.record import Reader

_PLATFORMS = (
    twitter_v1,
    twitter_archive,
    twarc_csv,
    twitter_v2,
    jetstream,
    bluesky,
    mastodon,
    reddit,
    signal_media,
)


def readers_for(keys: Iterable[Any]) -> tuple[Reader, ...]:
    names = frozenset(keys)
    return tuple(platform.read for platform in _PLATFORMS if platform.recognises(names))
