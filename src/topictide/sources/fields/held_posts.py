"""Posts held back until their column has shown whether the day or the month comes first."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import IO

import msgspec

from topictide.records import Post, Skipped
from topictide.sources.faults import RowError
from topictide.sources.fields.ids import IdColumn
from topictide.sources.fields.time_column import TimeColumn

_MEMORY_BYTES = 1 << 22


class _Entry(msgspec.Struct, array_like=True):
    post: Post | None
    skipped: Skipped | None
    time: str | None


class HeldPosts:
    """Keeps the order of its items, on disk once they are many: a pipe can't be read twice."""

    def __init__(self, times: TimeColumn, ids: IdColumn) -> None:
        self._times = times
        self._ids = ids
        self._file: IO[bytes] = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._source = ""
        self.is_empty = True

    def add(self, item: Post | Skipped, undecided_time: str | None) -> None:
        # A file's name need not be valid Unicode, which JSON must be.
        self._source, item.source = item.source, ""
        post, skipped = (item, None) if isinstance(item, Post) else (None, item)
        self._file.write(msgspec.json.encode(_Entry(post, skipped, undecided_time)) + b"\n")
        self.is_empty = False

    def release(self) -> Iterator[Post | Skipped]:
        if self.is_empty:
            return
        self._times.decide()
        self._file.seek(0)
        for entry in map(msgspec.json.Decoder(_Entry).decode, self._file):
            item = entry.post or entry.skipped
            assert item is not None
            item.source = self._source
            yield self._dated(item, entry.time) if isinstance(item, Post) and entry.time else item
        self._file.close()
        self.is_empty = True

    def _dated(self, post: Post, time: str) -> Post | Skipped:
        try:
            post.time = self._times.read(time, post.row)
        except RowError as error:
            return Skipped(post.source, post.row, str(error))
        post.id = post.id or self._ids.make(post)
        return post
