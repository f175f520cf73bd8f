"""Records of no known platform as posts, by the names of their fields."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

from topictide.records import Post, Skipped
from topictide.sources.base import InputError, Record, RowError
from topictide.sources.cells import as_json, as_list, as_text, plain
from topictide.sources.columns import (
    Columns,
    FieldPath,
    RequiredFields,
    find_columns,
    first_value,
    has_field,
)
from topictide.sources.entities import find_hashtags, find_links
from topictide.sources.ids import IdColumn
from topictide.sources.options import InputOptions
from topictide.sources.time_column import TimeColumn, Undecided
from topictide.sources.times import CLOCK
from topictide.sources.waiting import WaitingLine

Fields = Mapping[Any, Any]
Getter = Callable[[Fields], Any]

_HEAD_RECORDS = 1000  # text and time must show up within these
_AUTHOR_KEYS = ("screen_name", "username", "handle", "acct", "name", "display_name", "id")
_URL_KEYS = ("expanded_url", "media_url_https", "url", "href")
_MIDNIGHT = re.compile(r"[T ]00:00(?::00(?:\.0+)?)?$")


class _Layout(NamedTuple):
    """How to read the records that have one set of keys."""

    columns: Columns
    id: Getter | None
    time: Getter
    text: Getter | None
    title: Getter | None
    author: Getter | None
    has_extras: bool


def to_posts(
    records: Iterator[Record], options: InputOptions, source: str
) -> Iterator[Post | Skipped]:
    """One item per record, in the records' order."""
    layout_of = lru_cache(maxsize=1024)(lambda keys: _layout(find_columns(keys, options)))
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
    head: list[Record], required: RequiredFields, layout_of: Callable[[Any], _Layout]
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


def _layout(columns: Columns) -> _Layout:
    extras = (columns.hashtags, columns.links, columns.images, columns.repost_of, columns.kept)
    return _Layout(
        columns,
        _getter(columns.id),
        _time_getter(columns),
        _getter(columns.text),
        _getter(columns.title),
        _getter(columns.author),
        any(extras),
    )


def _getter(paths: list[FieldPath]) -> Getter | None:
    if len(paths) == 1 and len(paths[0]) == 1:
        return itemgetter(paths[0][0])
    return (lambda fields: first_value(fields, paths)) if paths else None


def _time_getter(columns: Columns) -> Getter:
    """Joins a time that is spread over several columns."""
    whole = _getter(columns.time) or (lambda fields: None)

    def from_parts(fields: Fields) -> str:
        parts = (columns.year, columns.month, columns.day, columns.clock)
        year, month, day, clock = (as_text(first_value(fields, paths)) for paths in parts)
        return f"{'-'.join(filter(None, (year, month, day)))} {clock}" if year else ""

    def with_clock(fields: Fields) -> Any:
        date, clock = first_value(fields, columns.date), first_value(fields, columns.clock)
        clock_text = as_text(clock).strip()
        if date is None or not CLOCK.fullmatch(clock_text):
            # Beside a date, a column named "time" may hold the whole time.
            is_whole = len(columns.time) > 1 and len(clock_text) >= 10
            return clock if is_whole and columns.time[:1] == columns.date[:1] else whole(fields)
        date_text = _MIDNIGHT.sub("", as_text(date).strip())
        return date if CLOCK.search(date_text) else f"{date_text} {clock_text}"

    if columns.time and columns.time == columns.year and columns.month:
        return from_parts
    if columns.date and columns.clock and columns.time[:1] in (columns.date[:1], columns.clock[:1]):
        return with_clock
    return whole


def _post(fields: Fields, layout: _Layout, ids: IdColumn, source: str, row: int) -> Post:
    """The post without its time."""
    _, get_id, _, get_text, get_title, get_author, _ = layout
    text = as_text(get_text(fields)) if get_text else ""
    post = Post(
        ids.read(get_id(fields)) if get_id else "",
        0,
        "" if text.isspace() else text,
        source=source,
        row=row,
    )
    if get_title and (title := as_text(get_title(fields)).strip()):
        post.title = title
        text = f"{title} {text}"
    if get_author:
        author = get_author(fields)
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
        post.repost_of = as_text(plain(first_value(fields, columns.repost_of))).strip() or None
    post.fields = {
        name: as_json(first_value(fields, paths))
        for name, paths in columns.kept.items()
        if name in options.keep_field or has_field(fields, paths)
    } or None
