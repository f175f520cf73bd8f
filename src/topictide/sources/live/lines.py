"""Lines from standard input, a named pipe or a file."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from topictide.sources.faults import InputError
from topictide.sources.fields.cells import as_text
from topictide.sources.formats import files
from topictide.sources.live.arrivals import Arrival, Context, Stopped
from topictide.sources.live.growing import GrowingFile
from topictide.sources.live.reader import Layout, LiveReader
from topictide.sources.live.tail import BLOCK_BYTES
from topictide.sources.reading import naming


def follow(path: str, context: Context) -> Iterator[Arrival]:
    name = files.name_of(path)
    with naming(name), suppress(Stopped):
        try:
            if path == files.STDIN:
                yield from _follow_pipe(sys.stdin.fileno(), name, context)
            elif Path(path).is_file():
                yield from GrowingFile(Path(path).absolute(), as_text(name), context).follow()
            else:
                with Path(path).open("rb") as pipe:
                    yield from _follow_pipe(pipe.fileno(), as_text(name), context)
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
