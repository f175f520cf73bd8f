"""Reddit's submissions and comments, as Pushshift and Arctic Shift dump them."""

import re

from topictide.records import Post
from topictide.sources.fields.cells import MISSING_WORDS, distinct
from topictide.sources.fields.entities import find_links
from topictide.sources.platforms.parts import first_of, from_each, part, unescaped
from topictide.sources.record import Fields, Findings, Found, Keys

_GONE = ("[deleted]", "[removed]")
_OWN_KEYS = ("subreddit", "subreddit_id", "link_id", "selftext")
_MARKDOWN_TARGET = re.compile(r"\]\((?=https?://)")


def recognises(keys: Keys) -> bool:
    has_text = not keys.isdisjoint(("body", "title", "selftext"))
    return {"created_utc", "id"} <= keys and has_text and not keys.isdisjoint(_OWN_KEYS)


def read(record: Fields) -> Findings:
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
    pictures = from_each(
        [part(part(record, "media_metadata"), id) for id in gallery], "s.u", "s.gif"
    )
    post = Post(
        id,
        0,
        text,
        title=title or None,
        author=_present(record, "author") or None,
        links=distinct(
            *find_links(unescaped(first_of(record, "url")) if is_link else ""),
            *find_links(_MARKDOWN_TARGET.sub(" (", text)),
        ),
        images=distinct(*map(unescaped, previews + pictures)),
        platform="reddit",
    )
    return [Found(post, record["created_utc"], record)]


def _present(record: Fields, name: str) -> str:
    text = first_of(record, name)
    return "" if text in MISSING_WORDS or text.strip() in _GONE else unescaped(text)
