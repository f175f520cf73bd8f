"""A file that grows, and that may be rotated, truncated or rewritten at any time."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from topictide.records import Skipped
from topictide.sources.faults import warn
from topictide.sources.fields.cells import as_text
from topictide.sources.live.arrivals import Arrival, Context, Stopped, cursor_key
from topictide.sources.live.reader import Layout, LiveReader
from topictide.sources.live.rotation import Rotated, Rotations, state_of
from topictide.sources.live.tail import BLOCK_BYTES, POLL_SECONDS, Tail, has_start

_LOOKS_BEFORE_ASKING = 10
_CUT = "the file was overwritten before the row's end was read"


class _Place(NamedTuple):
    """The cursor: how far some file has been stored, and how to know that file again."""

    row: int = 0
    size: int = 0  # the bytes that had been read, which include that row
    checksum: int = 0
    record: int = sys.maxsize  # within the row
    modified: int = 0
    header: list[str] | None = None

    @classmethod
    def stored(cls, cursor: list[Any], modified: int) -> "_Place":
        """The first release stored three values, with a checksum of the first block only."""
        if len(cursor) > 3:
            return cls(*cursor)
        place = cls(*cursor)._replace(modified=modified)
        return place if place.size < BLOCK_BYTES else cls(modified=modified)

    def is_in(self, file: BinaryIO) -> bool:
        return self.row > 0 and has_start(file, self.size, self.checksum)


class _TooSoon(Exception):
    """The file is empty, or changed under the look that decided where to start."""


class _NoRecord(_TooSoon):
    pass


class GrowingFile:
    def __init__(self, path: Path, modified: int, name: str, context: Context) -> None:
        self._path, self._name, self._context = path, name, context
        # A link may be pointed at each new file in turn, so the cursor is the link's.
        self._key = cursor_key(str(path.parent.resolve() / path.name))
        cursors = context.cursors
        cursor = cursors.get(self._key) or cursors.get(cursor_key(str(path.resolve())), [])
        self._place = _Place.stored(cursor, modified)
        self._rotations = Rotations(path)
        self._done: set[tuple[int, ...]] = set()  # rotated files, as they were when read
        self._settled: _Place | None = None  # the place whose file is known to have no more

    def follow(self) -> Iterator[Arrival]:
        while True:
            before = self._state()
            try:
                with self._path.open("rb", buffering=0) as file:
                    yield from self._follow(file)
            except (_TooSoon, FileNotFoundError) as cause:
                self._wait_for_a_change(before, isinstance(cause, _NoRecord))

    def _wait_for_a_change(self, before: object, lacks_records: bool) -> None:
        for look in count():
            if self._state() != before:
                return
            is_stopped = self._context.stop.wait(POLL_SECONDS)
            if lacks_records and (is_stopped or look == _LOOKS_BEFORE_ASKING):
                lacks_records = False
                warn(self._name, "has no whole record yet; a table needs a header row")
            if is_stopped:
                raise Stopped

    def _state(self) -> object:
        rotated = self._rotations.since(self._place.modified)
        with suppress(FileNotFoundError):
            return state_of(self._path.stat()), rotated
        return rotated

    def _follow(self, file: BinaryIO) -> Iterator[Arrival]:
        """Read what was rotated away, then this file until another takes its place."""
        place, unread = self._place, self._unread()
        if not (resumes := place.is_in(file)):
            for rotated in unread:
                yield from self._read_rotated(rotated)
            if self._place.row and self._settled != self._place:
                self._settled = self._place
                warn(
                    self._name,
                    "the file was replaced or rewritten, and is read from its start; "
                    "give `topictide run` any rows that left it unread",
                )
        tail, has_begun = Tail(file, self._context.stop), False

        def begin() -> None:
            nonlocal has_begun
            if not place.is_in(file) if resumes else self._unread():
                raise _TooSoon
            has_begun = True

        def goes_on() -> bool:
            if not has_begun:
                raise _NoRecord if tail.size else _TooSoon
            return not tail.has_successor(self._path)

        yield from self._read(tail, goes_on, self._name, resumes, begin)
        if self._place.is_in(file):  # It was renamed, and has been read to its end.
            status = os.fstat(file.fileno())
            self._rotations.learn(status)
            if status.st_size == tail.size:
                self._done.add(state_of(status))
            self._settled = self._place

    def _unread(self) -> list[Rotated]:
        rotated = self._rotations.since(self._place.modified)
        self._done &= {each.state for each in rotated}
        return [each for each in rotated if each.state not in self._done]

    def _read_rotated(self, rotated: Rotated) -> Iterator[Arrival]:
        name = as_text(os.fspath(Path(self._name).with_name(rotated.path.name)))
        if rotated.is_packed:
            warn(name, "may hold rows that were rotated away unread; give it to `topictide run`")
        else:
            with rotated.path.open("rb", buffering=0) as file:
                if os.fstat(file.fileno()).st_ino != rotated.inode:
                    raise _TooSoon
                resumes = self._place.is_in(file)
                follows_on = resumes or self._settled == self._place or not self._place.row
                tail = Tail(file, self._context.stop)
                yield from self._read(tail, lambda: False, name, resumes, lambda: None)
                if follows_on:
                    self._settled = self._place
        self._done.add(rotated.state)

    def _read(
        self,
        tail: Tail,
        goes_on: Callable[[], bool],
        name: str,
        resumes: bool,
        begin: Callable[[], None],
    ) -> Iterator[Arrival]:
        """Yield the records that are not stored. `begin` is called once they are reached."""
        options = self._context.options
        layout, reader = Layout(options, name, self._place.header), LiveReader(options, name)
        stored = (self._place.row, self._place.record) if resumes else (0, 0)
        row, nth, has_begun = 0, 0, False
        for record in layout.records(tail.blocks(goes_on)):
            row, nth = record[0], nth + 1 if record[0] == row else 0
            if not has_begun and (has_begun := row >= stored[0]):
                begin()
            # Old rows are read too, since they number the repeats without ids.
            items = reader.read(record)
            if (row, nth) <= stored:
                continue
            if tail.is_cut and layout.header:  # Unlike JSON, half a row of a table looks whole.
                items = [Skipped(name, row, _CUT)]
            if not tail.ended:  # A last line without its end may yet turn up whole.
                self._place = _Place(
                    row, tail.size, tail.checksum, nth, tail.modified, layout.header
                )
            yield Arrival(items, {self._key: self._place})
