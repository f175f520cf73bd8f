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
from topictide.sources.fields.choosing import is_like_a_post, leaves
from topictide.sources.fields.columns import Columns
from topictide.sources.options import InputOptions
from topictide.sources.platforms import (
    bluesky,
    chats,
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

_PLATFORMS = (
    twitter_v1, twarc_csv, twitter_v2, jetstream, bluesky, mastodon, reddit, signal_media, chats,
)  # fmt: skip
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
        platforms, may_hold = ((), False) if isinstance(record, _READ) else _look_at(tuple(record))
        if platforms and (findings := _findings(record, platforms)):
            for finding in findings:
                yield row, finding
        elif may_hold and (lists := _named_lists(record, options) or _other_lists(record, options)):
            inner = [(row, item) for items in lists for item in objects(items)]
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
    """Twitter's page needs its other parts."""
    return bool(_named_lists(record, options)) and not _findings(record, _look_at(tuple(record))[0])


def holds_posts(record: Any, options: InputOptions, depth: int = 3) -> bool:
    if not isinstance(record, dict) or not depth:
        return False
    return is_like_a_post(record) or bool(_other_lists(record, options, depth - 1))


def _named_lists(record: Fields, options: InputOptions) -> list[Any]:
    """A post may have such a list of its own."""
    lists = [v for key, v in record.items() if type(v) is list and ENVELOPES.fullmatch(str(key))]
    if not any(objects(items[:1]) == items[:1] for items in lists):
        return []
    paths = Columns(tuple(record), options).paths
    return [] if paths["text"] and paths["time"] else lists


def _other_lists(record: Fields, options: InputOptions, depth: int = 3) -> list[Any]:
    """The lists of posts, at any depth and by any name, in a record that is no post itself."""
    if not any(type(value) in (dict, list) for value in record.values()):
        return []
    lists = [value for _, value in leaves(record) if type(value) is list and objects(value[:1])]
    if not lists or Columns(tuple(record), options).are_enough:
        return []
    if is_like_a_post(record, without=r"\btitle\b"):  # a feed has a title and a date too
        return []
    return [each for each in lists if any(holds_posts(item, options, depth) for item in each[:50])]


@lru_cache(maxsize=1024)
def _look_at(keys: tuple[Any, ...]) -> tuple[list[Any], bool]:
    """The platforms that may have such a record, and whether it may hold other records."""
    platforms = [platform for platform in _PLATFORMS if platform.recognises(frozenset(keys))]
    paths = Columns(keys, _NO_OPTIONS).paths
    return platforms, not (paths["text"] and paths["time"])
