"""The tables of twarc-csv, whose columns are dotted paths into a v2 tweet."""

import json
import re
from typing import Any

from topictide.records import Post
from topictide.sources.fields.cells import MISSING_WORDS, as_list, as_text, distinct
from topictide.sources.platforms.parts import first_of, from_each, objects, unescaped
from topictide.sources.platforms.twitter_v1 import PLATFORM, first_version
from topictide.sources.record import Fields, Findings, Found, Keys

_RETWEETED = "referenced_tweets.retweeted.id"
_OWN_COLUMNS = (_RETWEETED, "__twarc.version", "public_metrics.retweet_count")
_MEDIA_LINK = re.compile(r"^pic\.|//(?:twitter|x)\.com/\w+/status/\d+/(?:photo|video)/")


def recognises(keys: Keys) -> bool:
    names = set(map(_name, keys))
    return {"id", "created_at", "text"} <= names and not names.isdisjoint(_OWN_COLUMNS)


def read(record: Fields) -> Findings:
    cells = {_name(key): value for key, value in record.items()}

    def cell(name: str) -> str:
        text = as_text(cells.get(name))
        return "" if text.strip() in MISSING_WORDS else text

    text = cell("text")
    references = objects(_decoded(cell("referenced_tweets")))
    original = next((other for other in references if other.get("type") == "retweeted"), {})
    # The earliest layout, the one without split references, writes the text as a JSON string.
    is_encoded = _RETWEETED not in cells or "\\u" in text or '\\"' in text
    if is_encoded and isinstance(decoded := _decoded(text), str):
        text = as_text(decoded)
    else:
        text = text.replace("\\n", "\n")
    tags = as_list(_decoded(cell("entities.hashtags")), ("tag",))
    links = as_list(_decoded(cell("entities.urls")), ("unwound_url", "expanded_url", "url"))
    post = Post(
        cell("id"),
        0,
        unescaped(first_of(original, "text") or text),
        author=(cell("author.username") or cell("author_id")).strip() or None,
        hashtags=tuple(tag.removeprefix("#") for tag in tags),
        links=distinct(*(link for link in links if not _MEDIA_LINK.search(link))),
        images=from_each(_decoded(cell("attachments.media")), "url", "preview_image_url"),
        repost_of=cell(_RETWEETED).strip().removesuffix(".0") or first_of(original, "id") or None,
        platform=PLATFORM,
    )
    first_version(post, None if post.repost_of else cell("edit_history_tweet_ids"))
    return [Found(post, cells["created_at"], record)]


def _name(key: object) -> str:
    return str(key).strip().lower().replace(" ", "_")


def _decoded(text: str) -> Any:
    """A cell's JSON value, or else its text."""
    try:
        return json.loads(text) if text.lstrip().startswith(("[", '"')) else text
    except (ValueError, RecursionError):
        return text
