"""Reading without looking ahead, for input whose next line may be long in coming."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from topictide.records import Post, Skipped
from topictide.sources.converting import Converter
from topictide.sources.faults import InputError
from topictide.sources.fields.columns import has_field
from topictide.sources.formats import delimited, json_lines, server_events
from topictide.sources.formats.decoding import decode, split_lines
from topictide.sources.formats.files import binary_format
from topictide.sources.formats.unpacking import compression_of
from topictide.sources.options import InputOptions
from topictide.sources.platforms import find_posts
from topictide.sources.record import Fields, Found, Record

FORMATS = ("jsonl", "csv", "tsv")
# One post from the future would close the slots in between, and make all their posts late.
_MINUTES_AHEAD = 10
_NOT_LINES = re.compile(rb"\s*\[\s*\{|window\.YTD")
_OBJECT = re.compile(r'\s*\{\s*"')


def latest_credible_time() -> int:
    return time.time_ns() // 1000 + _MINUTES_AHEAD * 60_000_000


def records_in(blocks: Iterable[bytes], options: InputOptions, source: str) -> Iterator[Record]:
    """Each record of JSON Lines or a table, as soon as its last line has come."""
    lines = split_lines(_decoded(blocks, options, source))
    format, head = options.format, []
    for line in islice(lines, delimited.HEADER_LINES):
        head.append(line)
        if format == "jsonl" or (not format and _OBJECT.match(line)):
            return json_lines.records_of(chain(head, lines))
        if not format and server_events.recognises(line):
            return server_events.records_of(chain(head, lines))
        if delimited.is_header(line, options):
            break
    if not any(map(str.strip, head)):
        return iter(())
    return delimited.records_of(head, lines, options, source)


def _decoded(blocks: Iterable[bytes], options: InputOptions, source: str) -> Iterator[str]:
    """No guess at the encoding: one burst of rubbish would spoil all that follows."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    is_named = options.encoding or (options.earlier and options.earlier.encoding)
    is_unnamed_utf16 = not is_named and first.startswith((b"\xff\xfe", b"\xfe\xff"))
    if compression_of(first) or binary_format(first) or _NOT_LINES.match(first) or is_unnamed_utf16:
        raise InputError(
            "`watch` follows uncompressed JSON Lines or CSV, in UTF-8 or the --encoding given; "
            "give other files to `topictide run`"
        )
    options = options if is_named else replace(options, encoding="utf-8-sig")
    return decode(chain([first], blocks), options, source)


class LiveReader:
    """Turns one source's records into posts. A record that lacks a field costs only itself."""

    def __init__(self, options: InputOptions, source: str) -> None:
        self._converter = Converter(options, source)
        self._converter.required.unseen.clear()
        self._source = source

    def read(self, record: Record) -> list[Post | Skipped]:
        row, content = record
        return [self._item(row, each) for each in find_posts(content)]

    def _item(self, row: int, record: Fields | Found | str) -> Post | Skipped:
        converter = self._converter
        if isinstance(record, dict):
            texts = converter.reader_for(tuple(record)).columns.any_text
            if not has_field(record, texts):
                return Skipped(self._source, row, "no text field; see --text-field")
        item = converter.settled(*converter.convert(row, record))
        if isinstance(item, Post) and item.time > latest_credible_time():
            reason = f"time is over {_MINUTES_AHEAD} minutes ahead of the clock; see --timezone"
            return Skipped(item.source, item.row, reason)
        return item
