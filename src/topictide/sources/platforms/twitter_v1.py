"""Twitter's API v1.1: tweets, also in an archive, and the notices in a stream."""

import re

from topictide.records import Post
from topictide.sources.fields.cells import as_list
from topictide.sources.fields.entities import find_links
from topictide.sources.platforms.parts import first_of, from_each, not_a_post, part, unescaped
from topictide.sources.record import Fields, Findings, Found, Keys

PLATFORM = "twitter"
_NOTICES = frozenset((
    "delete", "scrub_geo", "limit", "disconnect", "warning", "status_withheld", "user_withheld",
    "friends", "friends_str", "control", "direct_message",
))  # fmt: skip
_EVENT_KEYS = frozenset(("event", "source", "target", "created_at"))  # a like or a follow
_OBJECTS = ("user", "entities", "retweeted_status")
_TIME = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} [+-]\d{4} \d{4}")


def recognises(keys: Keys) -> bool:
    if not keys.isdisjoint(("text", "full_text")):
        return "created_at" in keys and not keys.isdisjoint(_OBJECTS)
    is_notice = len(keys - {"timestamp_ms"}) == 1 and not keys.isdisjoint(_NOTICES)
    is_event = keys - {"target_object"} == _EVENT_KEYS
    return is_notice or is_event or keys == {"tweet"}


def read(record: Fields) -> Findings | None:
    if is_tweet(record):
        if "event" in record and record.keys() - {"target_object"} == _EVENT_KEYS:
            return [not_a_post(f"{first_of(record, 'event')} event")]
        return [tweet(record)] if part(record, *_OBJECTS) else None
    if len(record) == 1 and is_tweet(archived := part(record, "tweet")):
        return [tweet(archived)]
    return [not_a_post(f"{kind} notice") for kind in _NOTICES.intersection(record)] or None


def is_tweet(record: Fields) -> bool:
    """Many other exports have a time, a user and a text."""
    return "id_str" in record or _TIME.fullmatch(str(record.get("created_at"))) is not None


def tweet(record: Fields) -> Found:
    # A retweet's own text and entities are cut, even where `truncated` is false.
    original = part(record, "retweeted_status")
    status = original or record
    content = part(status, "extended_tweet") or status
    entities = part(content, "entities")
    text = unescaped(first_of(content, "full_text", "text"))
    links = from_each(entities.get("urls"), "unwound.url", "expanded_url", "url")
    media = (part(content, "extended_entities") or entities).get("media")
    post = Post(
        first_of(record, "id_str", "id"),
        0,
        text,
        author=first_of(part(record, "user"), "screen_name", "id_str") or None,
        hashtags=from_each(entities.get("hashtags"), "text"),
        # Old tweets have links that their entities don't list.
        links=links if links or media else find_links(text),
        images=from_each(media, "media_url_https", "media_url"),
        repost_of=first_of(original, "id_str", "id") or None,
        platform=PLATFORM,
    )
    first_version(post, part(record, "edit_history").get("edit_tweet_ids"))
    return Found(post, record.get("created_at"), record)


def first_version(post: Post, versions: object) -> None:
    """Each edit gets a new id. The first stands for them all."""
    if versions and len(ids := as_list(versions, ())) > 1:
        post.formerly = tuple(Post(id, 0, post.text, platform=PLATFORM) for id in (post.id, *ids))
        post.id = ids[0]
