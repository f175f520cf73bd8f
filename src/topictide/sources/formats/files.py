"""Choose a file's container by its content."""

import re
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from topictide.sources.faults import InputError
from topictide.sources.formats import (
    archive_script,
    delimited,
    feeds,
    frames,
    json_document,
    json_lines,
    server_events,
    workbooks,
)
from topictide.sources.formats.decoding import decode, split_lines
from topictide.sources.formats.unpacking import STDIN, compression_of, read_bytes
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

_TEXTS = {
    "csv": delimited.read_records,
    "tsv": delimited.read_records,
    "jsonl": json_lines.read_records,
    "json": json_document.read_records,
}
# Tried in order. Any other text is taken for a table.
_RECOGNISERS = {"json": json_document.recognises, "jsonl": json_lines.recognises}
# These keep their table of contents at the end.
_SEEKING = {"xlsx": workbooks.read_records, "parquet": frames.parquet_records}
_SIGNATURES = {"xlsx": re.compile(rb"PK\x03\x04"), "parquet": re.compile(rb"PAR1[\x00-\x1f]")}
FORMATS = (*_TEXTS, *_SEEKING, "feed")


def name_of(path: str) -> str:
    return "<stdin>" if path == STDIN else path


def is_folder(path: str) -> bool:
    return path != STDIN and Path(path).is_dir()


def check_file(path: str) -> None:
    try:
        if path != STDIN:
            Path(path or "\0").stat()  # "" would mean the current folder
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError("no such file") from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}") from None


def read_records(path: str, options: InputOptions) -> Iterator[Record]:
    rest = read_bytes(path)
    first = next(rest, b"")
    blocks, format = chain([first], rest), options.format or binary_format(first)
    if format == "feed":
        return feeds.read_file(blocks, name_of(path))
    if format in _SEEKING:
        return _read_seeking(path, blocks, format, options)
    texts = decode(blocks, name_of(path))
    head = next(texts)
    if format in (None, "json") and archive_script.recognises(head):
        return archive_script.read_records(chain([head], texts), options, name_of(path))
    if not format and server_events.recognises(head):
        return server_events.records_of(split_lines(chain([head], texts)))
    recognised = (name for name, recognises in _RECOGNISERS.items() if recognises(head))
    return _TEXTS[format or next(recognised, "csv")](chain([head], texts), options, name_of(path))


def binary_format(head: bytes) -> str | None:
    """The formats that are read from bytes, and not from decoded text."""
    signed = (name for name, signature in _SIGNATURES.items() if signature.match(head))
    return next(signed, "feed" if feeds.recognises(head) else None)


def _read_seeking(
    path: str, blocks: Iterator[bytes], format: str, options: InputOptions
) -> Iterator[Record]:
    if _can_seek(path):
        yield from _SEEKING[format](Path(path), options, path)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with copy.open("wb") as file:
            file.writelines(blocks)
        yield from _SEEKING[format](copy, options, name_of(path))


def _can_seek(path: str) -> bool:
    if path == STDIN or not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return compression_of(file.read(16)) is None
