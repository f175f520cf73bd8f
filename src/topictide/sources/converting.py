"""Records to posts: choose each record's reader, apply the user's options, and date the post."""

import pickle
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain, islice, starmap
from tempfile import SpooledTemporaryFile
from typing import Any

from topictide.records import PRIVATE, UNDATED, Post, Skipped
from topictide.sources.faults import InputError, RowError, listed, quoted, warn
from topictide.sources.fields.cells import as_text, mended
from topictide.sources.fields.choosing import Sample, is_prose
from topictide.sources.fields.columns import RequiredFields, first_value, layout_of
from topictide.sources.fields.entities import find_hashtags
from topictide.sources.fields.groups import group_value, repeating
from topictide.sources.fields.ids import IdColumn
from topictide.sources.fields.named_fields import GROUPS, NamedFields
from topictide.sources.fields.surveys import as_answers
from topictide.sources.fields.time_column import TimeColumn
from topictide.sources.fields.times import Undecided
from topictide.sources.fields.vectors import as_vector
from topictide.sources.notes import Choice
from topictide.sources.options import ROLES, InputOptions
from topictide.sources.platforms import opened
from topictide.sources.platforms.mastodon import is_private_row
from topictide.sources.record import NOT_A_POST, Fields, Found, Notice, Record

_HEAD_RECORDS = 1000  # text and time must show up within these
_SAMPLE = 100
_HELD_BYTES = 1 << 22  # in memory; the rest on disk, since a pipe can't be read twice

# A post or a skipped record; beside it, the post's time as text while that can't yet be read.
_Outcome = tuple[Post | Skipped, str | None]


def to_posts(
    records: Iterator[Record], options: InputOptions, source: str
) -> Iterator[Post | Skipped]:
    """One item for each record, or for each thing that a page holds, in the records' order."""
    converter, records = Converter(options, source), opened(records, options)
    outcomes = starmap(converter.convert, converter.look_ahead(records))
    for item, undecided_time in outcomes:
        if undecided_time is None:
            yield item
            continue
        # Hold the posts back until their column shows how its times are to be read.
        with SpooledTemporaryFile(_HELD_BYTES) as held:
            for outcome in chain([(item, undecided_time)], outcomes):
                pickle.dump(outcome, held)
                if not converter.times.in_doubt:
                    break
            end = held.tell()
            held.seek(0)
            while held.tell() < end:
                yield converter.settled(*pickle.load(held))
    converter.required.check()


def _head(records: Iterator[Record]) -> list[Record]:
    """Take the first records, and fewer if they are long."""
    head, size = [], 0
    for row, record in islice(records, _HEAD_RECORDS):
        head.append((row, record))
        cells = record.fields if isinstance(record, Found) else record
        if not isinstance(cells, str):
            size += sum(len(cell) for cell in cells.values() if type(cell) is str)
        if size > _HELD_BYTES and len(head) >= _SAMPLE:
            break
    return head


class Converter:
    """Turns the records of one input into posts, one record at a time."""

    def __init__(self, options: InputOptions, source: str) -> None:
        self.times = TimeColumn(options, source)
        self.required = RequiredFields(options)
        self.reader_for = lru_cache(maxsize=1024)(self._reader_for)
        self._ids = IdColumn(source)
        self._options, self._source, self._notes = options, source, options.notes
        self._mended = partial(mended, options.notes)
        self._choice: Choice = {}
        self._is_undated = options.undated
        self._names_fields = any(
            given and (given.carried or any(map(given.fields_for, ROLES)))
            for given in (options, options.earlier)
        )

    def look_ahead(self, records: Iterator[Record]) -> Iterator[Record]:
        """Choose the columns by the first records, and refuse what can't be posts."""
        head, first_ids = _head(records), list[Any]()
        tables = (record for _, record in head if isinstance(record, Mapping))
        self._notes.columns |= dict.fromkeys(map(as_text, next(tables, ())))
        records = as_answers(head, records, self._options, self._source)
        head = _head(records)
        is_cut = bool(more := list(islice(records, 1)))
        plain = [record for _, record in head[:_SAMPLE] if isinstance(record, Mapping)]
        known = sum(isinstance(record, Found) for _, record in head[:_SAMPLE])
        sample = Sample(plain, self._options) if len(plain) > known else None
        if sample:
            layout = layout_of(tuple(plain[0]))
            if choice := self._notes.choices.get(layout) or sample.choice():
                self._choice = self._notes.choices[layout] = choice
            self._choose_groups(layout, sample.keys, head)
        kept: dict[str, Any] = {}
        for number, (_, record) in enumerate(head):
            # A notice has no fields, but shows as well as a post that this is a platform's stream.
            if not isinstance(record, str) or record.startswith((NOT_A_POST, "no ")):
                fields = record.fields if isinstance(record, Found) else record
                fields = {} if isinstance(fields, str) else fields
                reader = self.reader_for(tuple(fields))
                is_known = not isinstance(record, Mapping) and not (sample and not fields)
                self.required.tick_off(fields, reader.columns, is_known)
                kept |= {
                    n: n for k, n in reader.groups.items() if group_value(fields[k]) is not None
                }
                if number < _SAMPLE or self.required.unseen or not first_ids:
                    first_ids.append(first_value(fields, reader.columns.paths["id"]))
        if not head:
            raise InputError("has no records")
        if not first_ids:
            raise InputError("has no readable record (row {}: {}); see --format".format(*head[0]))
        if self.required.unseen == [("time", "")] and not self._options.needs_times:
            self._refuse_a_post_as_a_header()
            self._is_undated, self.required.unseen = True, []
            advice = "if it has one, name it with --time-field"
            warn(self._source, f"no time column found, so there will be no timeline; {advice}")
        self.required.check(may_come_later=is_cut)
        self._ids.inspect(first_ids)
        if sample:
            columns = self.reader_for(sample.keys).columns
            if str(columns) not in self._notes.chosen and (warning := sample.unread_text(columns)):
                warn(self._source, warning)
            self._notes.roles = self._notes.roles or {role: columns.names(role) for role in ROLES}
            self._notes.chosen.setdefault(str(columns), self._source)
        if kept:
            self._notes.chosen.setdefault(f"keeping {listed(kept)} to compare by", self._source)
        return chain(head, more, records)

    def _refuse_a_post_as_a_header(self) -> None:
        """Without a date, only the length of a name shows that the header is missing."""
        for name in self._choice.get("text", [])[:1]:
            if is_prose(name) and name.count(" ") > 2:
                raise InputError(
                    f"has no header row (its first holds {quoted(name)}); add a line that names "
                    "the columns, or if that is a name, give it to --text-field"
                )

    def _choose_groups(self, layout: str, keys: tuple[Any, ...], head: list[Record]) -> None:
        """Once for each set of columns, so that a field isn't kept from only some files."""
        chosen = self._notes.choices.setdefault(GROUPS, {"names": [], "layouts": []})
        if layout not in chosen["layouts"]:
            rows = [record for _, record in head if isinstance(record, Mapping)]
            found = repeating(rows, self._reader_for(keys).unread)
            chosen["names"] = list(dict.fromkeys(chosen["names"] + found))
            chosen["layouts"] = [*chosen["layouts"], layout]

    def convert(self, row: int, record: Fields | Found | str) -> _Outcome:
        if isinstance(record, str):
            deletion = record.deletion if isinstance(record, Notice) else None
            return Skipped(self._source, row, str(record), deletion), None
        notes = self._notes
        is_private = record.is_private if isinstance(record, Found) else is_private_row(record)
        if is_private and not self._options.include_private:
            notes.counts["private posts that are skipped without --include-private"] += 1
            return Skipped(self._source, row, PRIVATE), None
        try:
            if isinstance(record, Found):
                read_time = self.times.read if self._adjust(record) else self.times.read_native
                post, time = record.post, record.time
            else:
                reader, read_time = self.reader_for(tuple(record)), self.times.read
                if self.required.unseen:
                    self.required.tick_off(record, reader.columns)
                post, time = reader.post(record, self._ids.read, self._mended), reader.time(record)
                notes.posts += 1
                notes.empty += not (post.text or post.title)
            post.source, post.row, post.private = self._source, row, 1 if is_private else None
            notes.times += not self._is_undated
            post.time = UNDATED if self._is_undated else read_time(time, row)
        except Undecided as undecided:
            return post, str(undecided)
        except RowError as error:
            return Skipped(self._source, row, str(error)), None
        return self._identified(post), None

    def settled(self, item: Post | Skipped, undecided_time: str | None) -> Post | Skipped:
        """No more rows will come to show how the time is to be read."""
        if isinstance(item, Skipped) or undecided_time is None:
            return item
        self.times.decide()
        try:
            item.time = self.times.read(undecided_time, item.row)
        except RowError as error:
            return Skipped(item.source, item.row, str(error))
        return self._identified(item)

    def _reader_for(self, keys: tuple[Any, ...]) -> NamedFields:
        choice = self._choice or self._notes.choices.get(layout_of(keys), {})
        return NamedFields(keys, self._options, choice)

    def _identified(self, post: Post) -> Post:
        post.id = post.id or self._ids.make(post)
        if (name := self._options.vector_column) and post.fields:
            try:
                post.vector = as_vector(post.fields.pop(name, None))
            except ValueError as error:
                raise InputError(f"--vector-field: row {post.row} {error}") from None
        return post

    def _adjust(self, found: Found) -> bool:
        """The fields that the user names win over the platform's. Says if the time is one."""
        post, named, mended = found.post, {}, self._mended
        post.id = self._ids.read(post.id)
        reader = self.reader_for(tuple(found.fields))
        post.fields = reader.kept(found.fields) if reader.keeps_some else None
        if self._names_fields:
            self.required.tick_off(found.fields, reader.columns)
            named = reader.named(found.fields)
            post.text, post.author = named.get("text", post.text), named.get("author", post.author)
            post.title = named.get("title", post.title)
            post.title = None if "text" in named and post.title == post.text else post.title
            if (id := self._ids.read(named.get("id", post.id))) != post.id:
                post.id, post.platform = id, ""
            found.time = named.get("time", found.time)
        post.platform = post.platform if post.id else ""
        text, title, author = post.text, post.title, post.author
        post.text, post.title = mended(text), mended(title) or None if title else None
        post.author = mended(author) or None if author else None
        if post.text != text or post.title != title or post.author != author:
            post.hashtags = post.hashtags if post.platform else find_hashtags(post.text)
        return "time" in named
