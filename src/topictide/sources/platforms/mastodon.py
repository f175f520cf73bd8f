"""Mastodon's statuses, bare or in the frames of its WebSocket stream."""

from topictide.records import Post
from topictide.sources.fields.cells import distinct
from topictide.sources.fields.json_text import parse_object
from topictide.sources.fields.markup import read_html
from topictide.sources.platforms.parts import first_of, from_each, not_a_post, objects, part
from topictide.sources.record import Fields, Findings, Found, Keys

_STATUS_KEYS = frozenset(("account", "content", "uri"))


def recognises(keys: Keys) -> bool:
    is_frame = keys - {"stream"} == {"event", "payload"} or keys == {"event", "stream"}
    return keys >= _STATUS_KEYS or is_frame


def read(record: Fields) -> Findings | None:
    if "content" in record:
        return [_status(record)] if part(record, "account") else None
    event, payload = first_of(record, "event"), record.get("payload", "")
    if not (isinstance(payload, str) or part(record, "payload").keys() >= _STATUS_KEYS):
        return None
    if event != "update":
        return [not_a_post(f"{event} event")]
    status = parse_object(payload) if isinstance(payload, str) else payload
    return [status if isinstance(status, str) else _status(status)]


def _status(record: Fields) -> Found:
    original = part(record, "reblog")
    status = original or record
    content, card = read_html(first_of(status, "content")), part(status, "card")
    pictures = [
        first_of(item, "url" if item.get("type") == "image" else "preview_url", "remote_url")
        for item in objects(status.get("media_attachments"))
    ]
    # An id holds on one server only. Some servers give a boost the `uri` of its original.
    uri = "" if record.get("uri") == original.get("uri") else first_of(record, "uri")
    post = Post(
        uri or first_of(record, "id"),
        0,
        content.text,
        author=first_of(record, "account.acct", "account.username") or None,
        hashtags=from_each(status.get("tags"), "name"),
        links=distinct(*content.links, first_of(card, "url")),
        images=distinct(*pictures) or distinct(first_of(card, "image")),
        repost_of=first_of(original, "uri", "id") or None,
        platform="mastodon" if uri else "",
    )
    post.formerly = (Post(first_of(record, "id", "uri"), 0, post.text),)
    return Found(post, record.get("created_at"), record)
