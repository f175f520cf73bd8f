"""A file's bytes as text: in blocks or in lines."""

import codecs
import io
from collections.abc import Iterable, Iterator

from topictide.encoding import encoding_of
from topictide.sources.faults import MAX_RECORD_CHARS, InputError, record_too_long, warn
from topictide.sources.options import InputOptions


def decode(blocks: Iterable[bytes], options: InputOptions, source: str) -> Iterator[str]:
    """Blocks of text with every line end as "\\n", and without NULs or a byte-order mark."""
    decoder = None
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for number, block in enumerate(blocks):
        # ASCII says nothing about the encoding, and the first accent may be far down.
        if not decoder and (options.encoding or not block.isascii()):
            encoding = options.encoding or _encoding(block, options, source)
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        try:
            text = decoder.decode(block) if decoder else block.decode("ascii")
        except UnicodeError as error:
            raise InputError(f"is not in {encoding} ({error}); see --encoding") from None
        yield newlines.decode((text if number else text.lstrip("\ufeff")).replace("\0", ""))
    yield newlines.decode("", final=True)


def _encoding(block: bytes, options: InputOptions, source: str) -> str:
    if not (encoding := encoding_of(block)):
        raise InputError("is not a text file; save it as CSV or JSON Lines, or give --encoding")
    if not encoding.lower().startswith("utf"):
        encoding = (options.earlier and options.earlier.encoding) or encoding
        warn(source, f"read as {encoding}; if letters look wrong, give --encoding")
    return encoding


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Lines without their ends. `str.splitlines` would also split at U+2028 inside a post."""
    unfinished = ""
    row = 1
    for block in blocks:
        lines = block.split("\n")
        lines[0] = unfinished + lines[0]
        if len(lines[0]) > MAX_RECORD_CHARS:
            raise record_too_long(row)
        unfinished = lines.pop()
        row += len(lines)
        yield from lines
    if unfinished:
        yield unfinished
