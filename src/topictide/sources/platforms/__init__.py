"""The records of known platforms as posts, and envelopes as the records in them."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from typing import Any

from topictide.sources.faults import RowError
from topictide.sources.fields.choosing import is_like_a_post, leaves
from topictide.sources.fields.columns import Columns
from topictide.sources.options import InputOptions
from topictide.sources.platforms import (
    bluesky,
    chats,
    discourse,
    dumps,
    jetstream,
    mastodon,
    papers,
    twitter,
)
from topictide.sources.platforms.parts import not_a_post, objects
from topictide.sources.record import Fields, Findings, Found, Record

# What a record holds, or None if its values show that it isn't that platform's after all.
_Reader = Callable[[Fields], Findings | None]
_NOTICE = (
    "delete|scrub_geo|limit|disconnect|warning|status_withheld|user_withheld|friends|friends_str"
    "|control|direct_message"
)
# The names of the fields that mark a kind of record. "a|b" is either, and "..." allows others.
_READERS: dict[str, _Reader] = {
    "created_at text|full_text user|entities|retweeted_status ...": twitter.v1,
    "tweet": twitter.v1,
    "event source target created_at": twitter.v1,
    "event source target created_at target_object": twitter.v1,
    f"{_NOTICE} {_NOTICE}|timestamp_ms": twitter.notice,
    f"id text author_id|{'|'.join(twitter.V2_KEYS)} ...": twitter.v2,
    "data includes|meta|__twarc ...": twitter.v2,
    "__twarc username ...": twitter.v2,
    f"title|detail|type|status|{'|'.join(twitter.PAGE_KEYS)}": twitter.v2,  # or a refusal
    "time_us kind ...": jetstream.v1,
    "$type payload|error ...": jetstream.v2,
    "uri record ...": bluesky.views,
    "thread|post ...": bluesky.views,
    "account content uri ...": mastodon.status,
    "event payload|stream": mastodon.frame,
    "id created_utc body|title|selftext subreddit|subreddit_id|link_id|selftext ...": dumps.reddit,
    "media-type published content ...": dumps.signal_media,
    "sender_name timestamp_ms ...": chats.messenger,
    "senderName timestamp ...": chats.messenger,
    "type ts ...": chats.slack,
    "id type date from_id|actor|text_entities ...": chats.telegram,
    "id type": chats.telegram,
    "post_stream ...": discourse.topic,
    "cooked topic_id created_at ...": discourse.post,
    "abstract_inverted_index ...": papers.openalex,
    "key|itemKey data|itemType ...": papers.zotero,
    "issued title ...": papers.csl,
}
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
        readers, may_hold = ((), False) if isinstance(record, _READ) else _look_at(tuple(record))
        if readers and (findings := _findings(record, readers)):
            for finding in findings:
                yield row, finding
        elif may_hold and (lists := _named_lists(record, options) or _other_lists(record, options)):
            inner = [(row, item) for items in lists for item in objects(items)]
            yield from opened(inner or [(row, not_a_post("an empty page"))], options)
        else:
            yield row, record


def find_posts(record: Any, options: InputOptions = _NO_OPTIONS) -> list[Fields | Found | str]:
    return [each for _, each in opened([(0, record)], options)]


def _findings(record: Any, readers: list[_Reader]) -> Findings | None:
    try:
        for read in readers:
            if findings := read(record):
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


def is_side_part(keys: Container[Any], key: Any) -> bool:
    """A Telegram account's pictures and sessions have dates and words too."""
    return "about" in keys and chats.TELEGRAM_SIDES.fullmatch(str(key)) is not None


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
    own = {key: value for key, value in record.items() if not is_side_part(record, key)}
    lists = [value for _, value in leaves(own) if type(value) is list and objects(value[:1])]
    if not lists or Columns(tuple(record), options).are_enough:
        return []
    if is_like_a_post(record, without=r"\btitle\b"):  # a feed has a title and a date too
        return []
    return [each for each in lists if any(holds_posts(item, options, depth) for item in each[:50])]


@lru_cache(maxsize=1024)
def _look_at(keys: tuple[Any, ...]) -> tuple[list[_Reader], bool]:
    """The readers that may know such a record, and whether it may hold other records."""
    names, paths = set(keys), Columns(keys, _NO_OPTIONS).paths
    readers = list(dict.fromkeys(read for mark, read in _READERS.items() if _fits(names, mark)))
    if _fits(set(map(twitter.column_name, keys)), twitter.TWARC_COLUMNS):
        readers = [twitter.twarc_row]
    return readers, not (paths["text"] and paths["time"])


def _fits(names: set[Any], mark: str) -> bool:
    if any(map(names.isdisjoint, groups := _groups_in(mark))):
        return False
    return mark.endswith("...") or not names.difference(*groups)


@lru_cache
def _groups_in(mark: str) -> list[list[str]]:
    return [group.split("|") for group in mark.removesuffix("...").split()]
