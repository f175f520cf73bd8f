"""A file's bytes as text: decompressed, decoded, in blocks or in lines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from topictide.sources.base import (
    MAX_RECORD_CHARS,
    InputError,
    logger,
    printable,
    record_too_long,
)

_BLOCK_BYTES = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_ASCII = re.compile(rb"[\x80-\xff]{1,1000}(?![\x80-\xbf])(?:[^\r\n]{0,1000}[\x00-\x7f]{2})?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SAVE_AS = "save it as CSV or JSON Lines in UTF-8, plain or gzipped"
_OTHER_FILES = {
    b"PK\x03\x04": "a zip archive or an Excel workbook",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF file",
    b"SQLite format 3": "a database or a run",
    b"BZh9": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
}


def read_bytes(path: str) -> Iterator[bytes]:
    """Decompressed blocks, which end with a line unless it is very long. Pipes work too."""
    try:
        with Path(path).open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            while block := stream.read(_BLOCK_BYTES):
                yield block + stream.readline(_BLOCK_BYTES)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the gzip data is cut short or corrupt; copy the file again") from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}") from None


def decode(blocks: Iterable[bytes], source: str) -> Iterator[str]:
    """Blocks of text with every line end as "\\n", and without NULs or a byte-order mark."""
    encoding = decoder = None
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for number, block in enumerate(blocks):
        if number == 0:
            _refuse_other_files(block)
        # ASCII says nothing about the encoding, and the first accent may be far down.
        if decoder is None and not block.isascii():
            encoding = _encoding(block)
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        text = decoder.decode(block) if decoder else block.decode("ascii")
        if number == 0:
            text = text.lstrip("\ufeff")
            _refuse_binary(text[:4096].rstrip("\0"))
        yield newlines.decode(text.replace("\0", ""))
    if encoding == "cp1252":
        logger.warning(
            "%s: read as Windows-1252; if letters look wrong, save it as UTF-8", printable(source)
        )
    yield newlines.decode("", final=True)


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


def _refuse_other_files(head: bytes) -> None:
    for signature, kind in _OTHER_FILES.items():
        if head.startswith(signature):
            raise InputError(f"is {kind}; {_SAVE_AS}")


def _refuse_binary(head: str) -> None:
    if len(_CONTROL.findall(head)) > 8 + len(head) // 20:
        raise InputError(f"is not a text file; {_SAVE_AS}")


def _encoding(block: bytes) -> str:
    from charset_normalizer import from_bytes

    # The sample ends within the first line that isn't ASCII, so that a damaged byte further down
    # spoils one character and not the file. An even length keeps UTF-16 whole.
    end = next(_NOT_ASCII.finditer(block)).end()
    sample = block[: end - end % 2] if block[end - 1] < 0x80 else block[:end]
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    if not matches:
        raise InputError(f"is not text in a known encoding; {_SAVE_AS}")
    # Not `best()`: it ranks by likeness to prose, and takes some emoji-laden UTF-8 for cp1252.
    return min((match.encoding for match in matches), key=_ENCODINGS.index)
