"""Records of no known platform as posts, by the names of their fields."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

from topictide.records import Post, Skipped
from topictide.sources.base import InputError, Record, RowError
from topictide.sources.cells import MISSING_WORDS, as_json, as_list, as_text
from topictide.sources.columns import Columns, RequiredFields, first_value, has_field
from topictide.sources.entities import find_hashtags, find_links
from topictide.sources.ids import IdColumn
from topictide.sources.layout import Fields, Layout, find_layout
from topictide.sources.options import InputOptions
from topictide.sources.time_column import TimeColumn, Undecided
from topictide.sources.waiting import WaitingLine

_HEAD_RECORDS = 1000  # text and time must show up within these
_AUTHOR_KEYS = ("screen_name", "username", "handle", "acct", "name", "display_name", "id")
_URL_KEYS = ("expanded_url", "media_url_https", "url", "href")


def to_posts(
    records: Iterator[Record], options: InputOptions, source: str
) -> Iterator[Post | Skipped]:
    """One item per record, in the records' order."""
    layout_of = lru_cache(maxsize=1024)(partial(find_layout, options))
    required = RequiredFields(options)
    head = list(islice(records, _HEAD_RECORDS))
    ids = IdColumn(_inspect(head, required, layout_of), source)
    times = TimeColumn(options, source)
    waiting = WaitingLine(times, ids)
    for row, fields in chain(head, records):
        item: Post | Skipped
        undecided_time = None
        if isinstance(fields, str):
            item = Skipped(source, row, fields)
        else:
            layout = layout_of(tuple(fields))
            if required.unseen:
                required.tick_off(fields, layout.columns)
            try:
                item = _post(fields, layout, ids, source, row)
                if layout.has_extras:
                    _add_extras(item, fields, layout.columns, options)
                item.time = times.read(layout.time(fields), row)
                if not item.id:
                    item.id = ids.make(item)
            except RowError as error:
                item = Skipped(source, row, str(error))
            except Undecided as undecided:
                undecided_time = str(undecided)
        if undecided_time is None and waiting.is_empty:
            yield item
        else:
            waiting.add(item, undecided_time)
            if times.decided:
                yield from waiting.release()
    required.check()
    yield from waiting.release()


def _inspect(
    head: list[Record], required: RequiredFields, layout_of: Callable[[Any], Layout]
) -> list[Any]:
    """Refuse an input whose first records can't be posts, and return their ids."""
    if not head:
        raise InputError("has no records")
    readable = [fields for _, fields in head if not isinstance(fields, str)]
    if not readable:
        raise InputError(f"has no readable record (row {head[0][0]}: {head[0][1]}); see --format")
    first_ids = []
    for fields in readable:
        columns = layout_of(tuple(fields)).columns
        if required.unseen:
            required.tick_off(fields, columns)
        if isinstance(value := first_value(fields, columns.id), str | int):
            first_ids.append(value)
    if len(head) < _HEAD_RECORDS:
        required.check()
    required.check(("text", "time"))
    return first_ids


def _post(fields: Fields, layout: Layout, ids: IdColumn, source: str, row: int) -> Post:
    """The post without its time."""
    text = as_text(layout.text(fields)) if layout.text else ""
    if text.isspace() or (len(text) < 5 and text in MISSING_WORDS):
        text = ""
    post = Post(ids.read(layout.id(fields)) if layout.id else "", 0, text)
    post.source = source
    post.row = row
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
    if "://" in text:
        post.links = find_links(text)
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
    post.fields = {
        name: as_json(first_value(fields, paths))
        for name, paths in columns.kept.items()
        if name in options.keep_field or has_field(fields, paths)
    } or None
