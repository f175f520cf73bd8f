"""The Signal Media One-Million News Articles."""

import re

from topictide.records import Post
from topictide.sources.fields.entities import find_links
from topictide.sources.fields.markup import read_html
from topictide.sources.platforms.parts import first_of
from topictide.sources.record import Fields, Findings, Found, Keys

# Most articles are plain text, in which "<" may be a sign or enclose an address.
_HTML = re.compile(r"</\w+>|<(?:br|hr|img|p|div|script)\b[^<>]*>|&#?\w{2,8};", re.IGNORECASE)


def recognises(keys: Keys) -> bool:
    return {"media-type", "published", "content"} <= keys


def read(record: Fields) -> Findings:
    text = _plain(first_of(record, "content"))
    post = Post(
        first_of(record, "id"),
        0,
        text,
        title=_plain(first_of(record, "title")).strip() or None,
        author=first_of(record, "source") or None,
        links=find_links(text),
        platform="signal",
    )
    return [Found(post, record["published"], record)]


def _plain(text: str) -> str:
    return read_html(text).text if _HTML.search(text) else text
