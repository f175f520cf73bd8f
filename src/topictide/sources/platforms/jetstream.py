"""The events of Bluesky's Jetstream, in both its protocols."""

from typing import Any

from topictide.sources.platforms.bluesky import post_of, time_of
from topictide.sources.platforms.parts import first_of, not_a_post, part
from topictide.sources.record import Fields, Findings, Found

POSTS = "app.bsky.feed.post"


def v1(record: Fields) -> Findings | None:
    did, kind = first_of(record, "did"), first_of(record, "kind")
    return [_event(record, part(record, "commit"), did, record["time_us"], kind)] if did else None


def v2(record: Fields) -> Findings | None:
    if record["$type"] == "error":
        return [not_a_post(f"error {first_of(record, 'error')}")]
    payload = part(record, "payload")
    namespace, _, kind = first_of(payload, "$type").rpartition("#")
    if "jetstream" not in namespace and "did" not in payload:
        return None
    return [_event(record, payload, first_of(payload, "did"), payload.get("time"), kind)]


def _event(event: Fields, commit: Fields, did: str, time: Any, kind: str) -> Found | str:
    collection, record = first_of(commit, "collection"), part(commit, "record")
    if not collection:
        return not_a_post(f"{kind} event")
    if collection != POSTS or not record:
        return not_a_post(f"{collection} {first_of(commit, 'operation')}")
    post = post_of(record, f"at://{did}/{POSTS}/{first_of(commit, 'rkey')}", did)
    return Found(post, time_of(record, time), event)
