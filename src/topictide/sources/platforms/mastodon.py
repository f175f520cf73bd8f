"""Mastodon's statuses, bare or in the frames of its WebSocket stream."""

from functools import lru_cache
from typing import Any

from topictide.records import Deletion, Post
from topictide.sources.fields.cells import distinct
from topictide.sources.fields.json_text import parse_object
from topictide.sources.fields.markup import read_html
from topictide.sources.platforms.parts import (
    deleting,
    first_of,
    from_each,
    not_a_post,
    objects,
    part,
)
from topictide.sources.record import Fields, Findings, Found

# "private" is for followers only. The last three are of other servers that speak the same API.
_PRIVATE = ("private", "direct", "limited", "list", "local")


def is_private_row(record: Fields) -> bool:
    """A table of statuses is read by its columns, and keeps this one."""
    column = _visibility_column(tuple(record))
    return column is not None and _is_private(record, column)


@lru_cache(maxsize=1024)
def _visibility_column(keys: tuple[Any, ...]) -> str | None:
    names = {key.strip().lower(): key for key in keys if isinstance(key, str)}
    return names.get("visibility") if "uri" in names else None


def _is_private(record: Fields, field: str = "visibility") -> bool:
    return first_of(record, field).strip().lower() in _PRIVATE


def frame(record: Fields) -> Findings | None:
    event, payload = first_of(record, "event"), record.get("payload", "")
    if event == "delete":
        return [deleting("delete event", Deletion("mastodon", first_of(record, "payload")))]
    if not isinstance(payload, str) and not part(record, "payload.account"):
        return None
    if event != "update":
        return [not_a_post(f"{event} event")]
    payload = parse_object(payload) if isinstance(payload, str) else payload
    return [payload] if isinstance(payload, str) else status(payload)


def status(record: Fields) -> Findings | None:
    if not part(record, "account"):
        return None
    original = part(record, "reblog")
    shown = original or record
    content, card = read_html(first_of(shown, "content")), part(shown, "card")
    pictures = [
        first_of(item, "url" if item.get("type") == "image" else "preview_url", "remote_url")
        for item in objects(shown.get("media_attachments"))
    ]
    # An id holds on one server only. Some servers give a boost the `uri` of its original.
    uri = "" if record.get("uri") == original.get("uri") else first_of(record, "uri")
    post = Post(uri or first_of(record, "id"), 0, content.text, platform="mastodon" if uri else "")
    post.author = first_of(record, "account.acct", "account.username") or None
    post.hashtags = from_each(shown.get("tags"), "name")
    post.links = distinct(*content.links, first_of(card, "url"))
    post.images = distinct(*pictures) or distinct(first_of(card, "image"))
    post.repost_of = first_of(original, "uri", "id") or None
    post.alias = first_of(record, "id") if uri else ""
    is_private = _is_private(record) or _is_private(original)
    return [Found(post, record.get("created_at"), record, is_private)]
