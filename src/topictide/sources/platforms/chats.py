"""The messages in the JSON exports of Slack, Telegram and Messenger or Instagram."""

import re
from typing import Any

from topictide.sources.fields.cells import as_text, distinct
from topictide.sources.platforms.parts import (
    first_of,
    from_each,
    not_a_post,
    part,
    unescaped,
    written,
)
from topictide.sources.record import Fields, Findings, Found, Keys

_SLACK_POSTS = ("", "bot_message", "thread_broadcast", "me_message", "file_share")
_SLACK_MARKUP = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_META_NOTICE = re.compile(
    r"Liked a message|Reacted \S+ to your message ?|(?:You|[A-ZÀ-Þ]\S*+(?: [A-ZÀ-Þ]\S*+){0,3}) "
    r"(?:sent an? (?:attachment|photo|video|link|sticker|GIF|voice message|live location)"
    r"|unsent a message|(?:left|joined|created) the (?:group|call|video chat)|pinned a message"
    r"|(?:added|removed) .{1,200} (?:to|from) the group|named the group .*|started an? \w* ?c\w+"
    r"|changed the (?:group photo|(?:chat )?theme.*)|set (?:the|your|h\w\w own) nickname .*)\."
    r"|You (?:are now connected on Messenger|can now (?:message and call|call) each other.*)\.?"
)


def recognises(keys: Keys) -> bool:
    marks = {"type", "ts"}, {"type", "date", "text", "id"}, {"sender_name", "timestamp_ms"}
    return any(keys >= mark for mark in (*marks, {"senderName", "timestamp"}))


def read(record: Fields) -> Findings | None:
    kind = first_of(record, "type").strip()
    if "sender_name" in record or "senderName" in record:
        found = _messenger(record)
    elif kind == "message" and re.fullmatch(r"\d{9,10}\.\d{6}", first_of(record, "ts")):
        found = _slack(record)
    elif kind in ("message", "service") and record.keys() & {"from_id", "actor", "text_entities"}:
        found = _telegram(record) if kind == "message" else None
    else:
        return None
    if found is None or not found.post.text.strip():
        return [not_a_post("media without text" if found else "a notice")]
    found.was_plain = True
    return [found]


def _slack(record: Fields) -> Found | None:
    def spelled(markup: re.Match[str]) -> str:
        target, label = markup[1], markup[2]
        if target[0] in "@#!":
            return f"@{(label or first_of(names, target[1:]) or target[1:]).lstrip('@')}"
        return f"{label} {target}" if label and label not in target else target

    names, id = part(record, "names"), first_of(record, "ts")
    shared = from_each(record.get("attachments"), "text", "title", "fallback")
    text = unescaped(_SLACK_MARKUP.sub(spelled, first_of(record, "text") or "\n".join(shared)))
    author = first_of(names, first_of(record, "user")) or first_of(
        record, "user_profile.name", "username", "bot_profile.name", "user", "bot_id"
    )
    is_post = first_of(record, "subtype") in _SLACK_POSTS
    return written(id, id, text, author, record) if is_post else None


def _telegram(record: Fields) -> Found:
    """Formatted text is a list of pieces. `date` is in the zone of whoever exported the chat."""
    pieces: Any = record["text"] if isinstance(record.get("text"), list) else [record.get("text")]
    text = "".join(first_of(p, "text") if isinstance(p, dict) else as_text(p) for p in pieces)
    text = text or first_of(record, "poll.question")
    time, author = first_of(record, "date_unixtime", "date"), first_of(record, "from", "from_id")
    found = written(as_text(record.get("id")), time, text, author, record)
    found.post.links = distinct(*found.post.links, *from_each(pieces, "href"))
    return found


def _messenger(record: Fields) -> Found | None:
    text = first_of(record, "content", "text", "message", "body")
    is_notice = first_of(record, "type") in ("Call", "Subscribe", "Unsubscribe", "placeholder")
    if is_notice or first_of(record, "call_duration", "is_unsent") or _META_NOTICE.fullmatch(text):
        return None
    time = record.get("timestamp_ms") or record.get("timestamp")
    return written("", time, text, first_of(record, "sender_name", "senderName"), record)
