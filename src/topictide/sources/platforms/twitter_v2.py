"""Twitter's API v2: whole responses, and tweets that twarc has flattened."""

from topictide.records import Post
from topictide.sources.fields.cells import as_list, distinct
from topictide.sources.fields.entities import find_links
from topictide.sources.platforms.parts import (
    first_of,
    from_each,
    not_a_post,
    objects,
    part,
    unescaped,
)
from topictide.sources.platforms.twitter_v1 import PLATFORM, first_version
from topictide.sources.record import Fields, Findings, Found, Keys

_PAGE_KEYS = frozenset(("data", "includes", "meta", "errors", "matching_rules", "__twarc"))
_ANSWER_KEYS = _PAGE_KEYS | {"title", "detail", "type", "status"}  # or a refusal
# X has renamed tweets to posts, and files have either set of names.
_POST_KEYS = frozenset(("edit_history_post_ids", "referenced_posts", "note_post"))
_OWN_KEYS = _POST_KEYS | {
    "__twarc",
    "edit_history_tweet_ids",
    "referenced_tweets",
    "public_metrics",
}
_REPOSTS = ("retweeted", "reposted")
# Since November 2010 an id holds its time. Before, ids had at most 11 digits.
_TIMED_ID_DIGITS = range(15, 20)
_FIRST_MS = 1288834974657


def recognises(keys: Keys) -> bool:
    is_flat = {"id", "text"} <= keys and not keys.isdisjoint(_OWN_KEYS | {"author_id"})
    is_page = "data" in keys and not keys.isdisjoint(("includes", "meta", "__twarc"))
    return is_flat or is_page or _is_flat_user(keys) or (bool(keys) and keys <= _ANSWER_KEYS)


def read(record: Fields) -> Findings | None:
    if "text" in record:
        return [_tweet(record, {})] if _is_tweet(record) else None
    if _is_flat_user(frozenset(record)):
        return [_other(record)]
    data = record.get("data")
    items = [data] if isinstance(data, dict) else objects(data)
    if not items:
        if record.keys() <= _PAGE_KEYS and not data:
            return [not_a_post("errors" if "errors" in record else "an empty page")]
        return [not_a_post("errors")] if {"title", "detail", "type"} <= record.keys() else None
    if not (_is_twitters(record) or _is_tweet(items[0])):
        return None
    includes = part(record, "includes")
    included = {
        ("tweets" if kind == "posts" else kind, first_of(item, "id", "media_key")): item
        for kind in includes
        for item in objects(includes[kind])
    }
    # An original that is among the results may be left out of `includes`.
    included |= {("tweets", first_of(item, "id")): item for item in items}
    return [_tweet(item, included) if "text" in item else _other(item) for item in items]


def _is_flat_user(keys: Keys) -> bool:
    return {"__twarc", "username"} <= keys


def _is_twitters(page: Fields) -> bool:
    counts = not part(page, "meta").keys().isdisjoint(("result_count", "total_tweet_count"))
    return counts or not page.keys().isdisjoint(("__twarc", "includes", "matching_rules"))


def _is_tweet(item: Fields) -> bool:
    """A forum's export may have an id, a text and an author_id too."""
    id = first_of(item, "id")
    is_marked = len(id) in _TIMED_ID_DIGITS or not _OWN_KEYS.isdisjoint(item)
    # In a table the lists are text, and the row is better read by the names of its columns.
    is_nested = not any(isinstance(item.get(key), str) for key in (*_OWN_KEYS, "entities"))
    is_dated = "created_at" in item or item.keys().isdisjoint(("time", "date", "timestamp"))
    return "text" in item and id.isdecimal() and is_marked and is_nested and is_dated


def _other(item: Fields) -> str:
    return not_a_post(
        "a count of tweets" if item.keys() & {"tweet_count", "post_count"} else "a user or a list"
    )


def _tweet(item: Fields, included: dict[tuple[str, str], Fields]) -> Found:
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
    post = Post(first_of(item, "id"), 0, text, platform=PLATFORM)
    post.author = first_of(author, "username") or first_of(item, "author_id") or None
    post.hashtags = from_each(entities.get("hashtags"), "tag")
    post.links = links if entities else find_links(text)
    post.images = from_each(attachments.get("media", media), "url", "preview_image_url")
    post.repost_of = first_of(retweeted, "id") or None
    if retweeted and (versions := as_list(_versions(original), ())):
        post.repost_of = versions[0]
    is_timed = post.id.isdecimal() and len(post.id) in _TIMED_ID_DIGITS
    time = item.get("created_at") or ((int(post.id) >> 22) + _FIRST_MS if is_timed else None)
    first_version(post, None if retweeted else _versions(item))
    fields = {**item, "author": author} if author else item
    return Found(post, time, fields, was_plain=not _POST_KEYS.isdisjoint(item))


def _versions(item: Fields) -> object:
    return item.get("edit_history_tweet_ids") or item.get("edit_history_post_ids")


def _is_media(url: Fields) -> bool:
    return "media_key" in url or first_of(url, "display_url").startswith("pic.")
