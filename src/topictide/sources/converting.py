"""Records to posts: choose each record's reader, apply the user's options, and date the post."""

import pickle
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, starmap
from tempfile import SpooledTemporaryFile

from topictide.records import Post, Skipped
from topictide.sources.faults import InputError, RowError
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.columns import RequiredFields, first_value
from topictide.sources.fields.ids import IdColumn
from topictide.sources.fields.named_fields import NamedFields
from topictide.sources.fields.time_column import TimeColumn
from topictide.sources.fields.times import Undecided
from topictide.sources.options import InputOptions
from topictide.sources.platforms import opened
from topictide.sources.record import NOT_A_POST, Fields, Found, Record

_HEAD_RECORDS = 1000  # text and time must show up within these
_ID_SAMPLE = 100
_HELD_BYTES = 1 << 22  # in memory; the rest on disk, since a pipe can't be read twice

# A post or a skipped record; beside it, the post's time as text while that can't yet be read.
_Outcome = tuple[Post | Skipped, str | None]


def to_posts(
    records: Iterator[Record], options: InputOptions, source: str
) -> Iterator[Post | Skipped]:
    """One item for each record, or for each thing that a page holds, in the records' order."""
    converter, records = Converter(options, source), opened(records, options)
    outcomes = starmap(converter.convert, chain(converter.look_ahead(records), records))
    for item, undecided_time in outcomes:
        if undecided_time is None:
            yield item
            continue
        # Hold the posts back until their column shows whether the day or the month comes first.
        with SpooledTemporaryFile(_HELD_BYTES) as held:
            for outcome in chain([(item, undecided_time)], outcomes):
                pickle.dump(outcome, held)
                if converter.times.order:
                    break
            end = held.tell()
            held.seek(0)
            while held.tell() < end:
                yield converter.settled(*pickle.load(held))
    converter.required.check()


class Converter:
    """Turns the records of one input into posts, one record at a time."""

    def __init__(self, options: InputOptions, source: str) -> None:
        self.times = TimeColumn(options, source)
        self.required = RequiredFields(options)
        self.reader_for = lru_cache(maxsize=1024)(lambda keys: NamedFields(keys, options))
        self._ids = IdColumn(source)
        self._options = options
        self._source = source
        self._names_fields = any(
            given and (given.text_field or given.time_field or given.id_field or given.keep_field)
            for given in (options, options.earlier)
        )

    def look_ahead(self, records: Iterator[Record]) -> list[Record]:
        """Take the first records, and refuse an input in which they can't be posts."""
        head, first_ids = [], []
        for row, record in records:
            head.append((row, record))
            # A notice has no fields, but shows as well as a post that this is a platform's stream.
            if not isinstance(record, str) or record.startswith(NOT_A_POST):
                fields = record.fields if isinstance(record, Found) else record
                fields = {} if isinstance(fields, str) else fields
                columns = self.reader_for(tuple(fields)).columns
                self.required.tick_off(fields, columns, isinstance(record, Found | str))
                first_ids.append(first_value(fields, columns.paths["id"]))
            if len(head) >= (_HEAD_RECORDS if self.required.unseen else _ID_SAMPLE):
                break
        if not head:
            raise InputError("has no records")
        if not first_ids:
            raise InputError("has no readable record (row {}: {}); see --format".format(*head[0]))
        self.required.check(may_come_later=len(head) == _HEAD_RECORDS)
        self._ids.inspect(first_ids)
        return head

    def convert(self, row: int, record: Fields | Found | str) -> _Outcome:
        if isinstance(record, str):
            return Skipped(self._source, row, record), None
        try:
            if isinstance(record, Found):
                read_time = (
                    self.times.read if self._apply_options(record) else self.times.read_native
                )
                post, time = record.post, record.time
            else:
                reader, read_time = self.reader_for(tuple(record)), self.times.read
                if self.required.unseen:
                    self.required.tick_off(record, reader.columns)
                post, time = reader.post(record, self._ids.read), reader.time(record)
            post.source, post.row = self._source, row
            if not self._options.undated:
                post.time = read_time(time, row)
            post.id = post.id or self._ids.make(post)
            return post, None
        except Undecided as undecided:
            return post, str(undecided)
        except RowError as error:
            return Skipped(self._source, row, str(error)), None

    def settled(self, item: Post | Skipped, undecided_time: str | None) -> Post | Skipped:
        """No more rows will come to show how the time is to be read."""
        if isinstance(item, Skipped) or undecided_time is None:
            return item
        self.times.decide()
        try:
            item.time = self.times.read(undecided_time, item.row)
        except RowError as error:
            return Skipped(item.source, item.row, str(error))
        item.id = item.id or self._ids.make(item)
        return item

    def _apply_options(self, found: Found) -> bool:
        """The fields that the user names win over the platform's. Says if the time is one."""
        post, named = found.post, {}
        post.id = self._ids.read(post.id)
        if self._names_fields:
            reader = self.reader_for(tuple(found.fields))
            self.required.tick_off(found.fields, reader.columns)
            post.fields, named = reader.kept(found.fields), reader.named(found.fields)
            post.text = as_text(named.get("text", post.text))
            post.title = None if "text" in named and post.title == post.text else post.title
            if (id := self._ids.read(named.get("id", post.id))) != post.id:
                post.id, post.platform = id, ""
            found.time = named.get("time", found.time)
        post.platform = post.platform if post.id else ""
        return "time" in named
