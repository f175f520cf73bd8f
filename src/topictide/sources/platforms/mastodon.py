"""Mastodon's statuses, bare or in the frames of its WebSocket stream."""

from topictide.records import Post
from topictide.sources.fields.cells import distinct
from topictide.sources.fields.json_text import parse_object
from topictide.sources.fields.markup import read_html
from topictide.sources.platforms.parts import first_of, from_each, not_a_post, objects, part
from topictide.sources.record import Fields, Findings, Found


def frame(record: Fields) -> Findings | None:
    event, payload = first_of(record, "event"), record.get("payload", "")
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
    post.formerly = (Post(first_of(record, "id", "uri"), 0, post.text),)
    return [Found(post, record.get("created_at"), record)]
