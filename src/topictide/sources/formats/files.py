"""Choose a file's container by its content."""

import re
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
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

# These keep their table of contents at the end.
_SEEKING = {"xlsx": workbooks.read_records, "parquet": frames.parquet_records}
FORMATS = ("csv", "tsv", "jsonl", "json", *_SEEKING, "feed")
_SIGNATURES = {"xlsx": rb"PK\x03\x04", "parquet": rb"PAR1[\x00-\x1f]"}
_SAVE_AS = "save it as CSV or JSON Lines"
_OTHER_FILES = {
    rb"\xd0\xcf\x11\xe0": f"an old or password-protected Excel or Word file; {_SAVE_AS}",
    rb"%PDF-": f"a PDF file; {_SAVE_AS}",
    rb"SQLite format 3": f"a database or a run; {_SAVE_AS}",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive; unpack it",
    rb"(?s).{256}\0ustar": "a tar archive; unpack it, and name the folder",
    rb"(?i)\s*<(?:!doctype html|html[\s>])": "a web page; perhaps a download failed",
}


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
    rest, source = read_bytes(path), name_of(path)
    first = next(rest, b"")
    blocks, format = chain([first], rest), options.format or binary_format(first)
    if format == "feed":
        return feeds.read_file(blocks, options, source)
    if format in _SEEKING:
        return _read_seeking(path, blocks, format, options)
    for signature, kind in _OTHER_FILES.items():
        if re.match(signature, first):
            raise InputError(f"is {kind}")
    if compression := compression_of(first):
        raise InputError(f"is compressed twice ({compression} inside); unpack it once")
    texts = decode(blocks, options, source)
    head = next(texts)
    if format in (None, "json") and (assignment := archive_script.ASSIGNMENT.match(head)):
        records = json_document.read_records(chain([head[assignment.end() :]], texts), options)
        return archive_script.tweets_in(records, assignment[1], source)
    texts = chain([head], texts)
    if not format and server_events.recognises(head):
        return server_events.records_of(split_lines(texts))
    if format == "json" or (not format and json_document.recognises(head)):
        return json_document.read_records(texts, options)
    if format == "jsonl" or (not format and json_lines.recognises(head)):
        return json_lines.records_of(split_lines(texts))
    lines = split_lines(texts)
    return delimited.records_of(list(islice(lines, delimited.HEADER_LINES)), lines, options, source)


def binary_format(head: bytes) -> str | None:
    """The formats that are read from bytes, and not from decoded text."""
    signed = (name for name, signature in _SIGNATURES.items() if re.match(signature, head))
    return next(signed, "feed" if feeds.recognises(head) else None)


def _read_seeking(
    path: str, blocks: Iterator[bytes], format: str, options: InputOptions
) -> Iterator[Record]:
    """A pipe or a compressed file is read from a copy."""
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(path)
        if path == STDIN or not plain.is_file() or _is_compressed(plain):
            with (plain := Path(folder, "input")).open("wb") as copy:
                copy.writelines(blocks)
        yield from _SEEKING[format](plain, options, name_of(path))


def _is_compressed(path: Path) -> bool:
    with path.open("rb") as file:
        return compression_of(file.read(16)) is not None
