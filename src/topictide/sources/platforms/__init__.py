"""The records of known platforms, as posts.

Each module has `recognises(keys)`, a quick look at the names of a record's fields, and
`read(record)`, which gives what the record holds, or None if its values show that it isn't that
platform's after all.
"""

from functools import lru_cache
from typing import Any

from topictide.sources.faults import RowError
from topictide.sources.platforms import (
    bluesky,
    jetstream,
    mastodon,
    reddit,
    signal_media,
    twarc_csv,
    twitter_v1,
    twitter_v2,
)
from topictide.sources.record import Fields, Found

_PLATFORMS = (twitter_v1, twarc_csv, twitter_v2, jetstream, bluesky, mastodon, reddit, signal_media)


def find_posts(record: Fields | Found | str) -> list[Fields | Found | str]:
    """What a known platform's record holds. Any other record is left as it is."""
    try:
        for platform in () if isinstance(record, (Found, str)) else _platforms_for(tuple(record)):
            if findings := platform.read(record):
                return findings
    except RowError as error:
        return [str(error)]
    return [record]


@lru_cache(maxsize=1024)
def _platforms_for(keys: tuple[Any, ...]) -> list[Any]:
    return [platform for platform in _PLATFORMS if platform.recognises(frozenset(keys))]
