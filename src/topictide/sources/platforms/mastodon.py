"""Mastodon's statuses, bare or in the frames of its WebSocket stream."""

from topictide.records import Post
from topictide.sources.json_lines import parse_object
from topictide.sources.markup import read_html
from topictide.sources.platforms.parts import (
    Fields,
    Findings,
    Found,
    Keys,
    distinct,
    first_of,
    from_each,
    not_a_post,
    objects,
    part,
)

_STATUS_KEYS = frozenset(("account", "content", "uri"))


def recognises(keys: Keys) -> bool:
    return keys >= _STATUS_KEYS or keys - {"stream"} == {"event", "payload"}


def read(record: Fields) -> Findings | None:
    if "content" in record:
        return [_status(record)] if part(record, "account") else None
    event, payload = first_of(record, "event"), record["payload"]
    if not isinstance(payload, str):
        return None
    status = parse_object(payload) if event == "update" else not_a_post(f"{event} event")
    return [status if isinstance(status, str) else _status(status)]


def _status(record: Fields) -> Found:
    original = part(record, "reblog")
    status = original or record
    content, card = read_html(first_of(status, "content")), part(status, "card")
    pictures = [
        first_of(item, "url" if item.get("type") == "image" else "preview_url", "remote_url")
        for item in objects(status.get("media_attachments"))
    ]
    # No `platform`: an id holds on one server only, so the time is part of the identity.
    post = Post(
        first_of(record, "id", "uri"),
        0,
        content.text,
        author=first_of(part(record, "account"), "acct", "username") or None,
        hashtags=from_each(status.get("tags"), "name"),
        links=distinct(*content.links, first_of(card, "url")),
        images=distinct(*pictures) or distinct(first_of(card, "image")),
        repost_of=first_of(original, "id", "uri") or None,
    )
    return Found(post, record.get("created_at"), record)
