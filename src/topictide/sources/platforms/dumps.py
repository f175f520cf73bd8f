"""Dumps made for research: Reddit's by Pushshift and Arctic Shift, and Signal Media's news."""

import re

from topictide.records import Post
from topictide.sources.fields.cells import MISSING_WORDS, distinct
from topictide.sources.fields.entities import find_links
from topictide.sources.fields.markup import read_html, unescaped
from topictide.sources.platforms.parts import first_of, from_each, part
from topictide.sources.record import Fields, Findings, Found

_GONE = ("[deleted]", "[removed]")
_MARKDOWN_TARGET = re.compile(r"\]\((?=https?://)")
# Most articles are plain text, in which "<" may be a sign or enclose an address.
_HTML = re.compile(r"</\w+>|<(?:br|hr|img|p|div|script)\b[^<>]*>|&#?\w{2,8};", re.IGNORECASE)


def reddit(record: Fields) -> Findings:
    title = _present(record, "title")
    text = _present(record, "body") or _present(record, "selftext")
    # A table of both kinds has all the columns.
    is_submission = "body" not in record or first_of(record, "title") not in MISSING_WORDS
    id = first_of(record, "id")
    if id and not id.startswith(("t1_", "t3_")):
        id = f"t3_{id}" if is_submission else f"t1_{id}"
    is_link = is_submission and str(record.get("is_self")).lower() != "true"
    previews = from_each(part(record, "preview").get("images"), "source.url")
    gallery = from_each(part(record, "gallery_data").get("items"), "media_id")
    media = [part(part(record, "media_metadata"), id) for id in gallery]
    post = Post(id, 0, text, title or None, _present(record, "author") or None, platform="reddit")
    linked = find_links(unescaped(first_of(record, "url"))) if is_link else ()
    post.links = distinct(*linked, *find_links(_MARKDOWN_TARGET.sub(" (", text)))
    post.images = distinct(*map(unescaped, previews + from_each(media, "s.u", "s.gif")))
    return [Found(post, record["created_utc"], record)]


def _present(record: Fields, name: str) -> str:
    text = first_of(record, name)
    return "" if text in MISSING_WORDS or text.strip() in _GONE else unescaped(text)


def signal_media(record: Fields) -> Findings:
    texts = first_of(record, "title"), first_of(record, "content")
    title, text = (read_html(text).text if _HTML.search(text) else text for text in texts)
    post = Post(first_of(record, "id"), 0, text, title.strip() or None, platform="signal")
    post.author, post.links = first_of(record, "source") or None, find_links(text)
    return [Found(post, record["published"], record)]
