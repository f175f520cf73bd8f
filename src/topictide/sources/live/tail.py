"""The bytes of an open file, as they are written."""

import os
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Event
from typing import BinaryIO

from topictide.sources.live.arrivals import Stopped

BLOCK_BYTES = 1 << 16
POLL_SECONDS = 0.1
_EDGE_BYTES = 4096
_REST = 20  # times as long as a check of the whole file took, before the next


def has_start(file: BinaryIO, size: int, checksum: int) -> bool:
    """Whether the file begins with the bytes that had this size and checksum."""
    file.seek(0)
    found = 0
    while size and (block := file.read(min(size, 16 * BLOCK_BYTES))):
        size, found = size - len(block), zlib.crc32(block, found)
    return not size and found == checksum


class Tail:
    def __init__(self, file: BinaryIO, stop: Event) -> None:
        self._file, self._stop = file, stop
        self.size = self.checksum = 0  # of all that has been read
        self.modified = 0  # the file's time before the latest read, in nanoseconds
        self.ended = False
        self.is_cut = False  # It was overwritten when only a part of some line had been read.
        self._first = self._last = b""
        self._checked, self._next_check = 0, 0.0

    def blocks(self, goes_on: Callable[[], bool]) -> Iterator[bytes]:
        """End if what was read is overwritten, or at the file's end unless it `goes_on`."""
        is_last_look = False
        while not self.ended:
            if self._stop.is_set():
                raise Stopped
            modified = os.fstat(self._file.fileno()).st_mtime_ns
            block = self._read(self.size, BLOCK_BYTES)
            # Checked after the read, so that no block of new content is joined to the old.
            if not self._is_intact(modified):
                self.ended = True
                self.is_cut = not self._last.rstrip(b"\0").endswith((b"\n", b"\r"))
            elif is_last_look and not block:
                self.ended = True
            elif block:
                self._note(block, modified)
                yield block
            elif goes_on():
                self._stop.wait(POLL_SECONDS)
            else:
                is_last_look = True

    def has_successor(self, path: Path) -> bool:
        """Until the new file has content, its writer may still be adding to the old one."""
        try:
            now = path.stat()
        except FileNotFoundError:
            return False
        return now.st_size > 0 and not os.path.samestat(now, os.fstat(self._file.fileno()))

    def _note(self, block: bytes, modified: int) -> None:
        self.size, self.modified = self.size + len(block), modified
        self.checksum = zlib.crc32(block, self.checksum)
        self._first += block[: _EDGE_BYTES - len(self._first)]
        self._last = (self._last + block)[-_EDGE_BYTES:]

    def _is_intact(self, modified: int) -> bool:
        """The ends show at once what moves any byte. The rest is checked as time allows."""
        edges = ((0, self._first), (self.size - len(self._last), self._last))
        if any(self._read(place, len(edge)) != edge for place, edge in edges):
            return False
        began = time.monotonic()
        if modified == self._checked or began < self._next_check:
            return True
        is_intact = has_start(self._file, self.size, self.checksum)
        self._checked, self._next_check = modified, began + _REST * (time.monotonic() - began)
        return is_intact

    def _read(self, place: int, size: int) -> bytes:
        self._file.seek(place)
        return self._file.read(size)
