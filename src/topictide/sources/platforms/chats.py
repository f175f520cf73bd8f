"""The messages in the JSON exports of Slack, Telegram and Messenger or Instagram."""

import re
from contextlib import suppress
from typing import Any

from topictide.sources.faults import MAX_NESTING, TOO_DEEP, RowError
from topictide.sources.fields.cells import as_text, distinct
from topictide.sources.fields.markup import unescaped
from topictide.sources.platforms.parts import (
    first_of,
    from_each,
    not_a_post,
    objects,
    part,
    written,
)
from topictide.sources.record import Fields, Findings, Found

_SLACK_POSTS = (
    "",
    "bot_message",
    "thread_broadcast",
    "reply_broadcast",
    "me_message",
    "file_share",
)
_SLACK_MARKUP = re.compile(r"<([^<>|\s]+|!date[^<>|]+)(?:\|([^<>]*))?>")
_SLACK_EMOJI = re.compile(r" ?(?<![\w:/])(?::(?:[+-]1|100|[\d_]*+[a-z][a-z\d_+'-]*+):)++(?!\w)")
_FILE_NAME = re.compile(r".*\.\w{2,5}|Image from \w+")
# Where a block holds text, or further blocks.
_PARTS = "pretext title question text value caption fields elements blocks items rows cells answers"
# The parts of a Telegram account that are no chats.
TELEGRAM_SIDES = re.compile(r"profile_\w+|\w*contacts|\w*sessions|personal_information|other_data")
# Anyone's name may stand before these, but only the sender's before those that prose has too.
_META_NOTICE = re.compile(
    r"(?:\S++(?: [^\sa-z]\S*+){0,3} )?(?:[Ll]iked a message|[Rr]eacted \S+ +to your message"
    r"|sent an? (?:attachment|sticker|GIF|voice message|live location)\.|unsent a message\."
    r"|(?:left|joined|created) the (?:group|call|video chat)\.|pinned a message\.)"
    r"|You (?:are now connected on Messenger|can now (?:message and call|call) each other.*)\.?"
)
_META_ACTION = re.compile(
    r"(.{1,60}?) (?:sent a (?:photo|video|link)|(?:added|removed) .{1,200} (?:to|from) the group"
    r"|named the group .*|started an? (?:audio |video |group )?(?:call|chat)|set the emoji to .*"
    r"|changed the (?:group photo|(?:chat )?theme.*)|set (?:the|your|\w+ own) nickname .*)\."
)


def _text_in(value: Any, depth: int = 0) -> str:
    """The text of Slack's or Telegram's blocks. A list under `text` has the pieces of one line."""
    if depth > MAX_NESTING:
        raise RowError(TOO_DEEP)
    if isinstance(value, list):
        return "\n".join(filter(None, (_text_in(item, depth + 1) for item in value)))
    if not isinstance(value, dict) or value.get("type") in ("actions", "button"):
        return as_text(value) if isinstance(value, str) else ""
    lines = []
    for name in filter(value.__contains__, _PARTS.split()):
        is_inline = name in ("text", "question") or value.get("type") == "rich_text_section"
        pieces = value[name] if is_inline and isinstance(value[name], list) else [value[name]]
        lines.append("".join(_text_in(piece, depth + 1) for piece in pieces))
    return "\n".join(filter(None, lines))


def slack(record: Fields) -> Findings | None:
    def spelled(markup: re.Match[str]) -> str:
        target, label = markup[1], markup[2]
        if label and target.startswith(("!date", "mailto:", "tel:")):
            return label
        if target[0] in "@#!":
            return f"@{(label or first_of(names, target[1:]) or target[1:]).lstrip('@')}"
        return f"{label} {target}" if label and label not in target else target

    names, id = part(record, "names"), first_of(record, "ts")
    if first_of(record, "type").strip() != "message" or not re.fullmatch(r"\d{9,10}\.\d{6}", id):
        return None
    # `text` repeats what a person typed, but for an app's blocks it is only a notification.
    blocks, text = objects(record.get("blocks")), first_of(record, "text")
    is_typed = text and all(block.get("type") == "rich_text" for block in blocks)
    own = text if is_typed else _text_in(blocks) or text
    shared = (_text_in(a) or first_of(a, "fallback") for a in objects(record.get("attachments")))
    files = (
        name for name in from_each(record.get("files"), "title") if not _FILE_NAME.fullmatch(name)
    )
    text = _SLACK_MARKUP.sub(spelled, "\n".join(distinct(own, *shared, *files)))
    author = first_of(names, first_of(record, "user")) or first_of(
        record, "user_profile.name", "username", "bot_profile.name", "user", "bot_id"
    )
    found = written(id, id, unescaped(_SLACK_EMOJI.sub("", text)).strip(), author, record)
    found.is_private = first_of(record, "channel_type") in ("group", "im", "mpim")
    return _message(found, first_of(record, "subtype") not in _SLACK_POSTS)


def telegram(record: Fields) -> Findings | None:
    """`date` is in the zone of whoever exported the chat."""
    if (kind := first_of(record, "type").strip()) not in ("message", "service", "unsupported"):
        return None
    parts = (record.get(name) for name in ("rich_message", "poll", "todo_list"))
    text = _text_in([{"text": record.get("text")}, *parts])
    time, author = first_of(record, "date_unixtime", "date"), first_of(record, "from", "from_id")
    found = written(as_text(record.get("id")), time, text, author, record)
    found.post.links = distinct(*found.post.links, *from_each(record.get("text"), "href"))
    return _message(found, kind != "message")


def messenger(record: Fields) -> Findings:
    text = _from_bytes(first_of(record, "content", "text", "message", "body"))
    author = _from_bytes(first_of(record, "sender_name", "senderName"))
    action = _META_ACTION.fullmatch(text)
    is_notice = (
        first_of(record, "call_duration", "is_unsent")
        or first_of(record, "type") in ("Call", "Subscribe", "Unsubscribe", "placeholder")
        or _META_NOTICE.fullmatch(text.rstrip())
        or (action and f"You {author} ".count(f"{action[1]} "))
    )
    time = record.get("timestamp_ms") or record.get("timestamp")
    return _message(written("", time, text, author, record), bool(is_notice))


def _from_bytes(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _message(found: Found, is_notice: bool) -> Findings:
    if is_notice or not found.post.text.strip():
        return [not_a_post("a notice" if is_notice else "media without text")]
    return [found]
