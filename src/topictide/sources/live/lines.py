"""Lines from standard input, a named pipe or a file."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from topictide.sources.faults import InputError
from topictide.sources.fields.cells import as_text
from topictide.sources.formats import files
from topictide.sources.live.arrivals import Arrival, Context, Source, Stopped
from topictide.sources.live.growing import GrowingFile
from topictide.sources.live.reader import Layout, LiveReader
from topictide.sources.live.tail import BLOCK_BYTES
from topictide.sources.reading import naming


def source(path: str) -> Source:
    """Look at the path once, since a file can be rotated away at any moment."""
    with _explaining(path):
        return partial(_follow, path, None if path == files.STDIN else Path(path).stat())


def _follow(path: str, status: os.stat_result | None, context: Context) -> Iterator[Arrival]:
    name = as_text(files.name_of(path))
    with _explaining(path), suppress(Stopped):
        if status is None:
            yield from _follow_pipe(sys.stdin.fileno(), name, context)
        elif stat.S_ISREG(status.st_mode):
            file = GrowingFile(Path(path).absolute(), status.st_mtime_ns, name, context)
            yield from file.follow()
        else:
            with Path(path).open("rb") as pipe:
                yield from _follow_pipe(pipe.fileno(), name, context)


@contextmanager
def _explaining(path: str) -> Iterator[None]:
    with naming(files.name_of(path)):
        try:
            yield
        except OSError as error:
            raise InputError(f"can't be read: {error.strerror}") from None


def _follow_pipe(descriptor: int, name: str, context: Context) -> Iterator[Arrival]:
    def blocks() -> Iterator[bytes]:
        # Not `sys.stdin.buffer`: Python can't exit while a thread waits in that.
        while block := os.read(descriptor, BLOCK_BYTES):
            yield block
            if context.stop.is_set():
                raise Stopped

    reader = LiveReader(context.options, name)
    for record in Layout(context.options, name).records(blocks()):
        yield Arrival(reader.read(record), {})
