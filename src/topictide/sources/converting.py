"""Records to posts: choose each record's reader, apply the user's options, and date the post."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from topictide.records import Post, Skipped
from topictide.sources.faults import InputError, RowError
from topictide.sources.fields import named_fields
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.columns import RequiredFields, first_value, has_field
from topictide.sources.fields.held_posts import HeldPosts
from topictide.sources.fields.ids import IdColumn
from topictide.sources.fields.layout import Layout, find_layout
from topictide.sources.fields.time_column import TimeColumn, Undecided
from topictide.sources.options import InputOptions
from topictide.sources.platforms import readers_for
from topictide.sources.record import Fields, Findings, Found, Record

_HEAD_RECORDS = 1000  # text and time must show up within these
_ID_SAMPLE = 100

# A post or a skipped record; beside it, the post's time as text while that can't yet be read.
_Outcome = tuple[Post | Skipped, str | None]


def to_posts(
    records: Iterator[Record], options: InputOptions, source: str
) -> Iterator[Post | Skipped]:
    """One item for each record, or for each thing that a page holds, in the records' order."""
    required = RequiredFields(options)
    layout_of = _layouts(options)
    head, first_ids = _look_ahead(records, required, layout_of)
    converter = Converter(options, source, required, first_ids)
    held = HeldPosts(converter.times, converter.ids)
    for row, fields in chain(head, records):
        for item, undecided_time in converter.convert(row, fields):
            if undecided_time is None and held.is_empty:
                yield item
            else:
                held.add(item, undecided_time)
                if converter.times.decided:
                    yield from held.release()
    required.check()
    yield from held.release()


def _layouts(options: InputOptions) -> Callable[[tuple[Any, ...]], Layout]:
    return lru_cache(maxsize=1024)(lambda keys: find_layout(options, keys, readers_for(keys)))


def _look_ahead(
    records: Iterator[Record], required: RequiredFields, layout_of: Callable[[Any], Layout]
) -> tuple[list[Record], list[Any]]:
    """Refuse an input whose first records can't be posts. Return them, and their ids."""
    head, first_ids, size, any_readable = [], [], 0, False
    for row, fields in records:
        head.append((row, fields))
        size += 1
        if not isinstance(fields, str):
            any_readable = True
            inner = _posts_fields(fields, required, layout_of)
            size += max(len(inner) - 1, 0)  # a page counts as its posts
            for each in inner:
                columns = layout_of(tuple(each)).columns
                required.tick_off(each, columns)
                if isinstance(value := first_value(each, columns.id), str | int):
                    first_ids.append(value)
        if size >= (_HEAD_RECORDS if required.unseen else _ID_SAMPLE):
            break
    if not head:
        raise InputError("has no records")
    if not any_readable:
        raise InputError(f"has no readable record (row {head[0][0]}: {head[0][1]}); see --format")
    if size < _HEAD_RECORDS:
        required.check()
    required.check(("text", "time"))
    return head, first_ids


def _posts_fields(
    record: Fields | Found, required: RequiredFields, layout_of: Callable[[Any], Layout]
) -> list[Fields]:
    """The fields of each post in a record."""
    if isinstance(record, Found):
        findings: Findings | None = [record]
    elif not (findings := layout_of(tuple(record)).on_platform(record)):
        return [record]
    required.tick_off_unnamed()
    return [found.fields for found in findings or () if isinstance(found, Found)]


class Converter:
    """Turns the records of one input into posts, one record at a time."""

    def __init__(
        self, options: InputOptions, source: str, required: RequiredFields, first_ids: list[Any]
    ) -> None:
        self.ids = IdColumn(first_ids, source)
        self.times = TimeColumn(options, source)
        self.layout_of = _layouts(options)
        self._options = options
        self._source = source
        self._required = required
        self._names_fields = any(
            given and (given.text_field or given.time_field or given.id_field or given.keep_field)
            for given in (options, options.earlier)
        )

    def convert(self, row: int, fields: Fields | Found | str) -> list[_Outcome]:
        if isinstance(fields, (str, Found)):
            return [self._from_platform(row, fields)]
        layout = self.layout_of(tuple(fields))
        if layout.platforms and (findings := layout.on_platform(fields)):
            return [self._from_platform(row, found) for found in findings]
        if self._required.unseen:
            self._required.tick_off(fields, layout.columns)
        try:
            post = named_fields.post_of(fields, layout, self.ids, self._options)
            return [self._dated(post, row, self.times.read, layout.time(fields))]
        except RowError as error:
            return [(Skipped(self._source, row, str(error)), None)]

    def _from_platform(self, row: int, found: Found | str) -> _Outcome:
        if isinstance(found, str):
            return Skipped(self._source, row, found), None
        try:
            post = found.post
            post.id = self.ids.read(post.id)
            read_time = self._apply_options(found) if self._names_fields else self.times.read_native
            if not post.id:
                post.platform = ""
            return self._dated(post, row, read_time, found.time)
        except RowError as error:
            return Skipped(self._source, row, str(error)), None

    def _apply_options(self, found: Found) -> Callable[[Any, int], int]:
        """Let the fields that the user names win over the platform's. Return the time's reader."""
        post, fields, options = found.post, found.fields, self._options
        columns = self.layout_of(tuple(fields)).columns
        if self._required.unseen:
            self._required.tick_off(fields, columns)
        post.fields = named_fields.kept_fields(fields, columns, options)

        def is_named(role: str) -> bool:
            """An earlier call's option counts only where it names an unusual field."""
            paths = getattr(columns, role)
            if getattr(options, f"{role}_field"):
                return True
            usual = getattr(_usual_layout(tuple(fields)).columns, role)
            return any(has_field(fields, [path]) for path in paths if path not in usual)

        if is_named("text"):
            post.text = as_text(first_value(fields, columns.text))
            post.title = None if post.title == post.text else post.title
        if is_named("id") and (id := self.ids.read(first_value(fields, columns.id))) != post.id:
            post.id, post.platform = id, ""
        if is_named("time"):
            found.time = first_value(fields, columns.time)
            return self.times.read
        return self.times.read_native

    def _dated(self, post: Post, row: int, read: Callable[[Any, int], int], time: Any) -> _Outcome:
        post.source = self._source
        post.row = row
        if not self._options.undated:
            try:
                post.time = read(time, row)
            except Undecided as undecided:
                return post, str(undecided)
        if not post.id:
            post.id = self.ids.make(post)
        return post, None


_usual_layout = _layouts(InputOptions())
