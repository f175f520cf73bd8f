"""The records of known platforms, as posts.

Each module has `recognises(keys)`, a quick look at the names of a record's fields, and
`read(record)`, which gives what the record holds, or None if its values show that it isn't that
platform's after all.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from topictide.sources.faults import RowError
from topictide.sources.fields.columns import Columns
from topictide.sources.options import InputOptions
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
from topictide.sources.platforms.parts import not_a_post, objects
from topictide.sources.record import Fields, Findings, Found, Record

_PLATFORMS = (twitter_v1, twarc_csv, twitter_v2, jetstream, bluesky, mastodon, reddit, signal_media)
# Where an API's answer lists its records: {"status": "ok", "articles": [{...
ENVELOPES = re.compile(
    "(?i)ancestors|articles|data|descendants|documents|entries|feed|items|messages|posts|records"
    "|results|rows|statuses|tweets"
)
_NO_OPTIONS = InputOptions()
_READ = (Found, str)


def opened(records: Iterable[tuple[int, Any]], options: InputOptions) -> Iterator[Record]:
    """What each known platform's record or envelope holds. Any other record is left as it is."""
    for row, record in records:
        platforms, lists = ((), ()) if isinstance(record, _READ) else _look_at(tuple(record))
        if platforms and (findings := _findings(record, platforms)):
            for finding in findings:
                yield row, finding
        elif lists and is_envelope(record, options):
            inner = [(row, item) for name in lists for item in objects(record[name])]
            yield from opened(inner or [(row, not_a_post("an empty page"))], options)
        else:
            yield row, record


def find_posts(record: Any, options: InputOptions = _NO_OPTIONS) -> list[Fields | Found | str]:
    return [each for _, each in opened([(0, record)], options)]


def _findings(record: Any, platforms: Iterable[Any]) -> Findings | None:
    try:
        for platform in platforms:
            if findings := platform.read(record):
                return findings
    except RowError as error:
        return [str(error)]
    return None


def is_envelope(record: Fields, options: InputOptions) -> bool:
    """A post may have such a list of its own, and Twitter's page needs its other parts."""
    platforms, lists = _look_at(tuple(record))
    values = (record[name] for name in lists)
    if not any(type(items) is list and objects(items[:1]) == items[:1] for items in values):
        return False
    paths = Columns(tuple(record), options).paths
    return not (paths["text"] and paths["time"]) and not _findings(record, platforms)


@lru_cache(maxsize=1024)
def _look_at(keys: tuple[Any, ...]) -> tuple[list[Any], list[Any]]:
    """The platforms that may have such a record, and its keys that may list other records."""
    platforms = [platform for platform in _PLATFORMS if platform.recognises(frozenset(keys))]
    return platforms, [key for key in keys if ENVELOPES.fullmatch(str(key))]
