"""Standard input, and a file that grows."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import BinaryIO

from topictide.sources.faults import InputError, warn
from topictide.sources.fields.cells import as_text
from topictide.sources.formats import files
from topictide.sources.live.arrivals import Arrival, Context, cursor_key
from topictide.sources.live.reader import LiveReader, records_in
from topictide.sources.reading import naming

_BLOCK_BYTES = 1 << 16
_POLL_SECONDS = 0.1


class _Stopped(Exception):
    """Unlike the end of the input, this doesn't make a half-written line a record."""


def follow(path: str, context: Context) -> Iterator[Arrival]:
    name = files.name_of(path)
    with naming(name), suppress(_Stopped):
        try:
            if path == files.STDIN:
                yield from _follow_pipe(sys.stdin.fileno(), name, context)
            elif Path(path).is_file():
                yield from _follow_file(Path(path), as_text(name), context)
            else:
                with Path(path).open("rb") as pipe:
                    yield from _follow_pipe(pipe.fileno(), as_text(name), context)
        except OSError as error:
            raise InputError(f"can't be read: {error.strerror}") from None


def _follow_pipe(descriptor: int, name: str, context: Context) -> Iterator[Arrival]:
    def blocks() -> Iterator[bytes]:
        # Not `sys.stdin.buffer`: Python can't exit while a thread waits in that.
        while block := os.read(descriptor, _BLOCK_BYTES):
            yield block
            if context.stop.is_set():
                raise _Stopped

    reader = LiveReader(context.options, name)
    for record in records_in(blocks(), context.options, name):
        yield Arrival(reader.read(record), {})


def _follow_file(path: Path, name: str, context: Context) -> Iterator[Arrival]:
    """The cursor is the last row stored, and a checksum that tells this file from its successor."""
    key = cursor_key(str(path.resolve()))
    rows_done, size, checksum = context.cursors.get(key, (0, 0, 0))
    while True:
        with path.open("rb", buffering=0) as file:
            if zlib.crc32(file.read(size)) != checksum:
                rows_done = 0
            file.seek(0)
            tail, reader = _Tail(path, file, context.stop), LiveReader(context.options, name)
            for record in records_in(tail.blocks(), context.options, name):
                # Old rows are read too: they hold the header, and number the repeats without ids.
                items = reader.read(record)
                if record[0] > rows_done:
                    yield Arrival(items, {key: (record[0], len(tail.head), tail.checksum)})
        warn(name, "the file was replaced; reading it from its start")
        rows_done = 0


class _Tail:
    """The bytes of an open file as they are written, until another file takes its place."""

    def __init__(self, path: Path, file: BinaryIO, stop: Event) -> None:
        self._path, self._file, self._stop = path, file, stop
        self.head = b""
        self.checksum = 0

    def blocks(self) -> Iterator[bytes]:
        replaced = False
        while not self._stop.is_set():
            if block := self._file.read(_BLOCK_BYTES):
                if len(self.head) < _BLOCK_BYTES:
                    self.head += block
                    self.checksum = zlib.crc32(self.head)
                yield block
            elif replaced:
                return
            else:
                self._stop.wait(_POLL_SECONDS)
                if self._was_overwritten():
                    return
                replaced = self._has_successor()  # then read its last lines first
        raise _Stopped

    def _was_overwritten(self) -> bool:
        position, descriptor = self._file.tell(), self._file.fileno()
        self._file.seek(0)
        head = self._file.read(len(self.head))
        self._file.seek(position)
        return head != self.head or os.fstat(descriptor).st_size < position

    def _has_successor(self) -> bool:
        """Until the new file has content, its writer may still be adding to the old one."""
        try:
            now = self._path.stat()
        except FileNotFoundError:
            return False
        return now.st_size > 0 and not os.path.samestat(now, os.fstat(self._file.fileno()))
