"""Records of no known platform as posts, by the names of their fields."""

from typing import Any

from topictide.records import Post
from topictide.sources.fields.cells import MISSING_WORDS, as_json, as_list, as_text
from topictide.sources.fields.columns import Columns, first_value, has_field
from topictide.sources.fields.entities import find_hashtags, find_links
from topictide.sources.fields.ids import IdColumn
from topictide.sources.fields.layout import Layout
from topictide.sources.options import InputOptions
from topictide.sources.record import Fields

_AUTHOR_KEYS = ("screen_name", "username", "handle", "acct", "name", "display_name", "id")
_URL_KEYS = ("expanded_url", "media_url_https", "url", "href")


def post_of(fields: Fields, layout: Layout, ids: IdColumn, options: InputOptions) -> Post:
    """The post without its time."""
    text = as_text(layout.text(fields)) if layout.text else ""
    if text.isspace() or (len(text) < 5 and text in MISSING_WORDS):
        text = ""
    post = Post(ids.read(layout.id(fields)) if layout.id else "", 0, text)
    if layout.title and (title := as_text(layout.title(fields)).strip()) not in MISSING_WORDS:
        post.title = title
        text = f"{title} {text}"
    if layout.author:
        author = layout.author(fields)
        if isinstance(author, dict):
            author = next(filter(None, map(author.get, _AUTHOR_KEYS)), None)
        post.author = as_text(author).strip() or None
    if "#" in text:
        post.hashtags = find_hashtags(text)
    post.links = find_links(text)
    if layout.has_extras:
        _add_extras(post, fields, layout.columns, options)
    return post


def _add_extras(post: Post, fields: Fields, columns: Columns, options: InputOptions) -> None:
    if columns.hashtags:
        words = as_list(first_value(fields, columns.hashtags), ("text", "tag", "name"))
        tags = (tag for word in words for tag in word.split("#") if tag)
        post.hashtags = tuple(dict.fromkeys((*post.hashtags, *tags)))
    if columns.links:
        links = as_list(first_value(fields, columns.links), _URL_KEYS)
        post.links = tuple(dict.fromkeys((*post.links, *(link for link in links if "." in link))))
    if columns.images:
        post.images = tuple(as_list(first_value(fields, columns.images), _URL_KEYS))
    if columns.repost_of:
        original = as_text(first_value(fields, columns.repost_of)).strip().removesuffix(".0")
        post.repost_of = None if original in MISSING_WORDS else original
    post.fields = kept_fields(fields, columns, options)


def kept_fields(fields: Fields, columns: Columns, options: InputOptions) -> dict[str, Any] | None:
    return {
        name: as_json(first_value(fields, paths))
        for name, paths in columns.kept.items()
        if name in options.keep_field or has_field(fields, paths)
    } or None
