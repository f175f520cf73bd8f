"""The messages in the JSON exports of Slack, Telegram and Messenger or Instagram."""

import re
from typing import Any

from topictide.sources.fields.cells import as_text, distinct
from topictide.sources.fields.markup import unescaped
from topictide.sources.platforms.parts import first_of, from_each, not_a_post, part, written
from topictide.sources.record import Fields, Findings, Found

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


def slack(record: Fields) -> Findings | None:
    def spelled(markup: re.Match[str]) -> str:
        target, label = markup[1], markup[2]
        if target[0] in "@#!":
            return f"@{(label or first_of(names, target[1:]) or target[1:]).lstrip('@')}"
        return f"{label} {target}" if label and label not in target else target

    names, id = part(record, "names"), first_of(record, "ts")
    if first_of(record, "type").strip() != "message" or not re.fullmatch(r"\d{9,10}\.\d{6}", id):
        return None
    shared = from_each(record.get("attachments"), "text", "title", "fallback")
    text = unescaped(_SLACK_MARKUP.sub(spelled, first_of(record, "text") or "\n".join(shared)))
    author = first_of(names, first_of(record, "user")) or first_of(
        record, "user_profile.name", "username", "bot_profile.name", "user", "bot_id"
    )
    is_notice = first_of(record, "subtype") not in _SLACK_POSTS
    found = written(id, id, text, author, record)
    found.is_private = first_of(record, "channel_type") in ("group", "im", "mpim")
    return _message(found, is_notice)


def telegram(record: Fields) -> Findings | None:
    """Formatted text is a list of pieces. `date` is in the zone of whoever exported the chat."""
    if (kind := first_of(record, "type").strip()) not in ("message", "service"):
        return None
    pieces: Any = record["text"] if isinstance(record.get("text"), list) else [record.get("text")]
    text = "".join(first_of(p, "text") if isinstance(p, dict) else as_text(p) for p in pieces)
    text = text or first_of(record, "poll.question")
    time, author = first_of(record, "date_unixtime", "date"), first_of(record, "from", "from_id")
    found = written(as_text(record.get("id")), time, text, author, record)
    found.post.links = distinct(*found.post.links, *from_each(pieces, "href"))
    return _message(found, kind == "service")


def messenger(record: Fields) -> Findings:
    text = first_of(record, "content", "text", "message", "body")
    mark = first_of(record, "call_duration", "is_unsent") or _META_NOTICE.fullmatch(text)
    kinds = ("Call", "Subscribe", "Unsubscribe", "placeholder")
    is_notice = bool(mark) or first_of(record, "type") in kinds
    time = record.get("timestamp_ms") or record.get("timestamp")
    author = first_of(record, "sender_name", "senderName")
    return _message(written("", time, text, author, record), is_notice)


def _message(found: Found, is_notice: bool) -> Findings:
    if is_notice or not found.post.text.strip():
        return [not_a_post("a notice" if is_notice else "media without text")]
    return [found]
