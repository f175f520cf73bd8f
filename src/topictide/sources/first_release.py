"""A post as the first release read it, so that a run knows it again under a new id or time."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from topictide.records import Post
from topictide.sources.faults import RowError
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.ids import IdColumn
from topictide.sources.fields.named_fields import NamedFields
from topictide.sources.fields.time_column import TimeColumn
from topictide.sources.fields.times import SESSION, Undecided, parse_time
from topictide.sources.options import InputOptions
from topictide.sources.record import Fields


class FirstRelease:
    """It went by the usual names and the last --text-field alone, and repaired nothing."""

    def __init__(self, options: InputOptions, source: str, times: TimeColumn) -> None:
        self._ids, self._times = IdColumn(source, quiet=True), times
        earlier = options.earlier and _as_then(options.earlier)
        options = replace(_as_then(options), earlier=earlier)
        self._reader_for = lru_cache(maxsize=1024)(lambda keys: NamedFields(keys, options, {}))

    def read(self, fields: Fields, new_time: Any) -> tuple[Post, ...]:
        """A time of 0 stands for the new reading's, which may not yet be decided."""
        reader = self._reader_for(tuple(fields))
        with suppress(RowError, Undecided):
            if reader.columns.are_enough:
                post, time = reader.post(fields, self._ids.read, as_text), reader.time(fields)
                if as_text(time) != as_text(new_time) or SESSION.fullmatch(as_text(time).strip()):
                    post.time = parse_time(time, self._times.zone, self._times.order)
                return (post,)
        return ()

    def complete(self, post: Post) -> None:
        for former in post.formerly:
            former.time, former.source, former.row = former.time or post.time, post.source, post.row
            former.id = former.id or self._ids.make(former)


def _as_then(options: InputOptions) -> InputOptions:
    last = options.fields_for("text")[-1:]
    return replace(options, text_field=last, title_field=None, author_field=None, keep_field=())
