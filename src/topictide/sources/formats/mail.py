"""Mail, in an mbox or one message to a file, without the text that it quotes."""

import datetime as dt
import email
import email.policy
import re
from collections.abc import Iterable, Iterator
from email.utils import parsedate_to_datetime
from itertools import chain
from typing import Any

from topictide.encoding import encoding_of
from topictide.sources.faults import InputError, RowError, damage_as
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.markup import read_paragraphs
from topictide.sources.options import InputOptions
from topictide.sources.platforms.parts import written
from topictide.sources.record import Found, Record

MAX_MESSAGE_BYTES = 100_000_000
_MAX_HEADER = 2000  # characters of it that are parsed, which takes more than linear time
# `mailbox` would cut at any line that begins "From ", and list archives don't escape those.
_NEXT = re.compile(rb"^From [^\n]{0,200} \d\d:\d\d[^\n]{0,20} \d{4}[^\n]{0,20}\n", re.MULTILINE)
_HEADERS = re.compile(rb"(?:[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+)++")
_ONLY_IN_MAIL = re.compile(rb"(?im)^(?:message-id|mime-version|received|return-path):")
_PREFIXES = re.compile(r"(?i)(?:\s*(?:\[[^\[\]]*\]|(?:re|aw|sv|antw|fwd?|wg|tr|rv) ?:))*\s*")
_FORWARDED = re.compile(r"(?i)(?:\[[^\[\]]*\] *)?(?:fwd?|wg|tr|rv) ?:")
_LATER = "#divRplyFwdMsg, #divRplyFwdMsg ~ *, #appendonsend ~ *"
_QUOTES = f"blockquote[type=cite], .gmail_quote, .yahoo_quoted, .moz-cite-prefix, {_LATER}"
# The line that introduces a quotation has a date or an address, and may be wrapped.
_QUOTED = re.compile(
    r"(?m)^(?:(?:(?=.*\d).{0,200}\n(?=.{0,60}[<@>].{0,40}:\s*$))?(?=.*[\d@]|.* wrote).{0,200}"
    r"(?<=:) *\n\s*+)?>.*\n?"
)
_FOOT = r"-- $|_{20,}$|-+ next part -+$"
# Outlook repeats the whole earlier message, under its headers in the user's language.
_EARLIER = (
    r"-{2,} ?(?:Original|Ursprüngliche|Message d'origine|Mensaje original).*--"
    r"|\*?(?:From|Von|De|Da|Van|Fra|Från) ?:.*\n+(?:\*?[\w -]{1,12}:.*\n+){2}"
)


def recognises(head: bytes, name: str = "") -> bool:
    """A memo may begin with From and Date lines too."""
    head = head.lstrip(b"\xef\xbb\xbf\r\n")
    start = _NEXT.match(head)
    headers = _HEADERS.match(head, start.end() if start else 0)
    if not headers or not re.search(rb"(?im)^from:", headers[0]):
        return False
    return bool(start or name.lower().endswith(".eml") or _ONLY_IN_MAIL.search(headers[0]))


def records_of(blocks: Iterable[bytes], options: InputOptions) -> Iterator[Record]:
    """Each message with its position."""
    row, held = 0, bytearray()
    for block in chain(blocks, [b"\nFrom - 00:00 0000\n"]):
        more, *others = _NEXT.split(block if row or held else block.lstrip(b"\xef\xbb\xbf\r\n"))
        held += more
        if len(held) > MAX_MESSAGE_BYTES:
            limit = f"the limit of {MAX_MESSAGE_BYTES:,} bytes"
            raise InputError(f"message {row + 1} is longer than {limit}; remove its attachments")
        for other in others:
            if held.strip():
                yield (row := row + 1), _guarded(bytes(held), options)
            held = bytearray(other)


def _guarded(data: bytes, options: InputOptions) -> Found | str:
    try:
        with damage_as("unreadable mail"):
            return _post(email.message_from_bytes(data, policy=email.policy.default), options)
    except (InputError, RowError) as error:
        return str(error)


def _post(message: Any, options: InputOptions) -> Found:
    raw = {name.lower(): " ".join(v[:_MAX_HEADER].split()) for name, v in message.raw_items()}
    # As plain headers, since archives spoil addresses: "ann at example.org (Ann)".
    fields = {
        name: as_text(str(email.policy.default.header_fetch_parse("subject", raw.get(name, ""))))
        for name in ("subject", "from", "to", "list-id", "in-reply-to", "x-gmail-labels")
    }
    is_forwarded, body = _FORWARDED.match(fields["subject"]), message.get_body(("plain", "html"))
    text = "" if body is None else _decoded(body, options)
    if body is not None and body.get_content_subtype() == "html":
        text = read_paragraphs(text, "" if is_forwarded else _QUOTES)
    text = re.split(rf"(?m)^(?:{_FOOT if is_forwarded else f'{_FOOT}|{_EARLIER}'})", text)[0]
    text = (text if is_forwarded else _QUOTED.sub("", text)).strip()
    title, id = _PREFIXES.sub("", fields["subject"], 1), as_text(raw.get("message-id")).strip("<>")
    found = written(id, _time(raw.get("date", "")), text, _name(fields["from"]), fields, title)
    found.post.platform = "mail"
    return found


def _decoded(body: Any, options: InputOptions) -> str:
    data = body.get_payload(decode=True)
    encoding = options.encoding or body.get_content_charset()
    if encoding in (None, "us-ascii", "unknown-8bit"):
        encoding = "ascii" if data.isascii() else encoding_of(data) or "utf-8"
    return data.decode(encoding, "replace").replace("\r\n", "\n")


def _name(sender: str) -> str:
    """Reports show authors, so this is never a whole address."""
    named = re.match(r'"?([^<]*?[^<"\s])"? *<|[^(]*\((.+)\)$', sender)
    return re.split("@| at ", named[1] or named[2] if named else sender.strip("<>"))[0]


def _time(text: str) -> Any:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return text
    return moment.replace(tzinfo=dt.UTC) if text.endswith("-0000") else moment
