"""Bluesky's post views: alone, in a feed or in a thread."""

from contextlib import suppress
from datetime import UTC
from typing import Any

from topictide.records import Post
from topictide.sources.faults import RowError
from topictide.sources.fields.cells import as_list, distinct
from topictide.sources.fields.times import Undecided, parse_time
from topictide.sources.platforms.parts import first_of, from_each, not_a_post, objects, part
from topictide.sources.record import Fields, Findings, Found

_DAY = 86_400_000_000  # an earlier time is a placeholder
_IMAGE = "https://cdn.bsky.app/img/feed_fullsize/plain/{}/{}@jpeg"


def views(record: Fields) -> Findings | None:
    entries = [{"post": record}] if _is_view(record) else _thread(part(record, "thread") or record)
    is_blueskys = any(_is_view(part(entry, "post")) for entry in entries)
    return list(map(_entry, entries)) if is_blueskys else None


def post_of(record: Fields, uri: str, did: str) -> Post:
    """The post in a record of the type app.bsky.feed.post. Its text is not escaped."""
    facets, embed = objects(record.get("facets")), part(record, "embed.media", "embed")
    features = [feature for facet in facets for feature in objects(facet.get("features"))]
    blobs = from_each(embed.get("images") or embed.get("items"), "image.ref.$link")
    post = Post(uri, 0, first_of(record, "text"), author=did or None, platform="bluesky")
    post.hashtags = (*from_each(features, "tag"), *as_list(record.get("tags"), ("tag",)))
    post.links = distinct(*from_each(features, "uri"), first_of(embed, "external.uri"))
    post.images = tuple(_IMAGE.format(did, blob) for blob in blobs)
    return post


def time_of(record: Fields, seen: Any) -> Any:
    """The earlier of the client's time and the server's: an import is old, and no post is ahead."""
    created = first_of(record, "createdAt", "created_at")  # the Python SDK has names of its own
    with suppress(RowError, Undecided):
        return created if _DAY < parse_time(created, UTC) < parse_time(seen, UTC) else seen
    return seen or created


def _is_view(fields: Fields) -> bool:
    return first_of(fields, "uri").startswith("at://") and bool(part(fields, "record"))


def _thread(node: Fields) -> list[Fields]:
    """Parents first, then the post, then its replies, depth first."""
    nodes: list[Fields] = []
    parent, waiting = node, [node]
    while parent := part(parent, "parent"):
        nodes.insert(0, parent)
    while waiting:
        nodes.append(waiting.pop())
        waiting.extend(reversed(objects(nodes[-1].get("replies"))))
    return nodes


def _entry(entry: Fields) -> Found | str:
    view, reason = part(entry, "post"), part(entry, "reason")
    if not _is_view(view):
        return not_a_post("a blocked or missing post")
    post = post_of(part(view, "record"), view["uri"], first_of(view, "author.did"))
    post.author = first_of(view, "author.handle") or post.author
    embed = part(view, "embed.media", "embed")
    pictures = from_each(embed.get("images") or embed.get("items"), "fullsize")
    post.images = pictures or from_each([embed], "thumbnail", "external.thumb") or post.images
    time = time_of(part(view, "record"), first_of(view, "indexedAt", "indexed_at"))
    if reposter := part(reason, "by"):
        post.repost_of = post.id
        post.id = first_of(reason, "uri") or f"{post.id}#{first_of(reposter, 'did')}"
        post.author = first_of(reposter, "handle", "did") or None
        time = first_of(reason, "indexedAt", "indexed_at") or time
    return Found(post, time, view)
