"""The events of Bluesky's Jetstream, in both its protocols."""

from contextlib import suppress
from datetime import UTC
from typing import Any

from topictide.records import Deletion
from topictide.sources.faults import RowError
from topictide.sources.fields.times import Undecided, parse_time
from topictide.sources.platforms.bluesky import post_of, time_of
from topictide.sources.platforms.parts import deleting, first_of, not_a_post, part
from topictide.sources.record import Fields, Findings, Found

POSTS = "app.bsky.feed.post"
_STILL_THERE = ("desynchronized", "throttled")  # inactive for a relay's own reasons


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
    account = part(event, "account", "payload.account", "payload")
    if account.get("active") is False and first_of(account, "status") not in _STILL_THERE:
        return deleting(f"{kind} event", Deletion("bluesky", account=did, time=_instant(time)))
    if not collection:
        return not_a_post(f"{kind} event")
    uri, operation = f"at://{did}/{POSTS}/{first_of(commit, 'rkey')}", first_of(commit, "operation")
    if collection == POSTS and operation == "delete":
        return deleting(f"{collection} {operation}", Deletion("bluesky", uri))
    if collection != POSTS or not record:
        return not_a_post(f"{collection} {operation}")
    return Found(post_of(record, uri, did), time_of(record, time), event)


def _instant(time: Any) -> int | None:
    with suppress(RowError, Undecided):
        return parse_time(time, UTC)
    return None
