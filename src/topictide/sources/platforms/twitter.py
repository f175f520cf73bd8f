"""Twitter/X: API v1.1 and archives, API v2 whole or flattened, and twarc's tables of it."""

import json
import re
from typing import Any

from topictide.records import Deletion, Post
from topictide.sources.fields.cells import MISSING_WORDS, as_list, as_text, distinct
from topictide.sources.fields.entities import find_links
from topictide.sources.fields.markup import unescaped
from topictide.sources.platforms.parts import (
    deleting,
    first_of,
    from_each,
    not_a_post,
    objects,
    part,
)
from topictide.sources.record import Fields, Findings, Found

_V1_TIME = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} [+-]\d{4} \d{4}")
PAGE_KEYS = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}
# X has renamed tweets to posts, and files have either set of names.
_POST_KEYS = {"edit_history_post_ids", "referenced_posts", "note_post"}
V2_KEYS = _POST_KEYS | {"edit_history_tweet_ids", "referenced_tweets", "public_metrics", "__twarc"}
_REPOSTS = ("retweeted", "reposted")
# Since November 2010 an id holds its time. Before, ids had at most 11 digits.
_TIMED_ID_DIGITS = range(15, 20)
_FIRST_MS = 1288834974657
_RETWEETED = "referenced_tweets.retweeted.id"
TWARC_COLUMNS = f"id created_at text {_RETWEETED}|__twarc.version|public_metrics.retweet_count ..."
_MEDIA_LINK = re.compile(r"^pic\.|//(?:twitter|x)\.com/\w+/status/\d+/(?:photo|video)/")


def notice(record: Fields) -> Findings:
    if id := first_of(record, "delete.status.id_str", "delete.status.id"):
        return [deleting("delete notice", Deletion("twitter", id))]
    return [not_a_post(f"{kind} notice") for kind in record if kind != "timestamp_ms"]


def v1(record: Fields) -> Findings | None:
    is_archived = len(record) == 1
    record = part(record, "tweet") if is_archived else record
    if "id_str" not in record and not _V1_TIME.fullmatch(str(record.get("created_at"))):
        return None  # many other exports have a time, a user and a text
    if "event" in record and "text" not in record and "full_text" not in record:
        return [not_a_post(f"{first_of(record, 'event')} event")]  # a like or a follow
    if not (is_archived or part(record, "user", "entities", "retweeted_status")):
        return None
    # A retweet's own text and entities are cut, even where `truncated` is false.
    original = part(record, "retweeted_status")
    status = original or record
    content = part(status, "extended_tweet") or status
    entities = part(content, "entities")
    text = unescaped(first_of(content, "full_text", "text"))
    links = from_each(entities.get("urls"), "unwound.url", "expanded_url", "url")
    media = (part(content, "extended_entities") or entities).get("media")
    post = Post(first_of(record, "id_str", "id"), 0, text, platform="twitter")
    post.author = first_of(part(record, "user"), "screen_name", "id_str") or None
    post.hashtags = from_each(entities.get("hashtags"), "text")
    # Old tweets have links that their entities don't list.
    post.links = links if links or media else find_links(text)
    post.images = from_each(media, "media_url_https", "media_url")
    post.repost_of = first_of(original, "id_str", "id") or None
    _first_version(post, part(record, "edit_history").get("edit_tweet_ids"))
    return [Found(post, record.get("created_at"), record, _is_protected(part(record, "user")))]


def _is_protected(user: Fields) -> bool:
    """Such an account's tweets are for its followers only."""
    return user.get("protected") is True


def v2(record: Fields) -> Findings | None:
    if "text" in record:
        return [_tweet(record, {})] if _is_tweet(record) else None
    if "__twarc" in record and "username" in record:
        return [_tweet(record, {})]
    data = record.get("data")
    items = [data] if isinstance(data, dict) else objects(data)
    if not items:
        if record.keys() <= PAGE_KEYS and not data:
            return [not_a_post("errors" if "errors" in record else "an empty page")]
        return [not_a_post("errors")] if {"title", "detail", "type"} <= record.keys() else None
    counts = part(record, "meta").keys() & {"result_count", "total_tweet_count"}
    is_twitters = counts or record.keys() & {"__twarc", "includes", "matching_rules"}
    if not (is_twitters or _is_tweet(items[0])):
        return None
    includes = part(record, "includes")
    included = {
        ("tweets" if kind == "posts" else kind, first_of(item, "id", "media_key")): item
        for kind in includes
        for item in objects(includes[kind])
    }
    # An original that is among the results may be left out of `includes`.
    included |= {("tweets", first_of(item, "id")): item for item in items}
    return [_tweet(item, included) for item in items]


def _is_tweet(item: Fields) -> bool:
    """A forum's export may have an id, a text and an author_id too."""
    id = first_of(item, "id")
    is_marked = len(id) in _TIMED_ID_DIGITS or not V2_KEYS.isdisjoint(item)
    # In a table the lists are text, and the row is better read by the names of its columns.
    is_nested = not any(isinstance(item.get(key), str) for key in (*V2_KEYS, "entities"))
    is_dated = "created_at" in item or item.keys().isdisjoint(("time", "date", "timestamp"))
    return "text" in item and id.isdecimal() and is_marked and is_nested and is_dated


def _tweet(item: Fields, included: dict[tuple[str, str], Fields]) -> Found | str:
    if "text" not in item:
        is_count = "tweet_count" in item or "post_count" in item
        return not_a_post("a count of tweets" if is_count else "a user or a list")
    references = objects(item.get("referenced_tweets") or item.get("referenced_posts"))
    retweeted = next((other for other in references if other.get("type") in _REPOSTS), {})
    original = included.get(("tweets", first_of(retweeted, "id")), retweeted)
    content = original if original.get("text") else item
    text = unescaped(first_of(content, "note_tweet.text", "note_post.text", "text"))
    entities = part(content, "note_tweet.entities", "note_post.entities", "entities")
    urls = [url for url in objects(entities.get("urls")) if not _is_media(url)]
    links = distinct(*from_each(urls, "unwound_url", "expanded_url", "url"))
    attachments = part(content, "attachments")
    media = [included.get(("media", key)) for key in as_list(attachments.get("media_keys"), ())]
    author = part(item, "author") or included.get(("users", first_of(item, "author_id")), {})
    post = Post(first_of(item, "id"), 0, text, platform="twitter")
    post.author = first_of(author, "username") or first_of(item, "author_id") or None
    post.hashtags = from_each(entities.get("hashtags"), "tag")
    post.links = links if entities else find_links(text)
    post.images = from_each(attachments.get("media", media), "url", "preview_image_url")
    post.repost_of = first_of(retweeted, "id") or None
    if retweeted and (versions := as_list(_versions(original), ())):
        post.repost_of = versions[0]
    is_timed = post.id.isdecimal() and len(post.id) in _TIMED_ID_DIGITS
    time = item.get("created_at") or ((int(post.id) >> 22) + _FIRST_MS if is_timed else None)
    _first_version(post, None if retweeted else _versions(item))
    fields = {**item, "author": author} if author else item
    return Found(post, time, fields, is_private=_is_protected(author))


def _versions(item: Fields) -> object:
    return item.get("edit_history_tweet_ids") or item.get("edit_history_post_ids")


def _is_media(url: Fields) -> bool:
    return "media_key" in url or first_of(url, "display_url").startswith("pic.")


def twarc_row(record: Fields) -> Findings:
    """The columns of twarc-csv are dotted paths into a v2 tweet."""
    cells = {column_name(key): value for key, value in record.items()}

    def cell(name: str) -> str:
        text = as_text(cells.get(name))
        return "" if text.strip() in MISSING_WORDS else text

    text = cell("text")
    references = objects(_decoded(cell("referenced_tweets")))
    original = next((other for other in references if other.get("type") == "retweeted"), {})
    # The earliest layout, the one without split references, writes the text as a JSON string.
    is_encoded = _RETWEETED not in cells or "\\u" in text or '\\"' in text
    if is_encoded and isinstance(decoded := _decoded(text), str):
        text = as_text(decoded)
    else:
        text = text.replace("\\n", "\n")
    tags = as_list(_decoded(cell("entities.hashtags")), ("tag",))
    links = as_list(_decoded(cell("entities.urls")), ("unwound_url", "expanded_url", "url"))
    post = Post(cell("id"), 0, unescaped(first_of(original, "text") or text), platform="twitter")
    post.author = (cell("author.username") or cell("author_id")).strip() or None
    post.hashtags = tuple(tag.removeprefix("#") for tag in tags)
    post.links = distinct(*(link for link in links if not _MEDIA_LINK.search(link)))
    post.images = from_each(_decoded(cell("attachments.media")), "url", "preview_image_url")
    post.repost_of = cell(_RETWEETED).strip().removesuffix(".0") or first_of(original, "id") or None
    _first_version(post, None if post.repost_of else cell("edit_history_tweet_ids"))
    return [Found(post, cells["created_at"], record)]


def column_name(key: object) -> str:
    return str(key).strip().lower().replace(" ", "_")


def _decoded(text: str) -> Any:
    """A cell's JSON value, or else its text."""
    try:
        return json.loads(text) if text.lstrip().startswith(("[", '"')) else text
    except (ValueError, RecursionError):
        return text


def _first_version(post: Post, versions: object) -> None:
    """Each edit gets a new id. The first stands for them all."""
    if versions and len(ids := as_list(versions, ())) > 1:
        post.id = ids[0]
