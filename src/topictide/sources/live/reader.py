"""Reading without looking ahead, for input whose next line may be long in coming."""

import math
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
# One post from the future could close the slots in between.
_MINUTES_AHEAD = 10
_NOT_LINES = re.compile(rb"\s*\[\s*\{|window\.YTD")
_OBJECT = re.compile(r'\s*\{\s*"')


def latest_credible_time() -> int:
    return time.time_ns() // 1000 + _MINUTES_AHEAD * 60_000_000


class Layout:
    """Finds whether lines are JSON or a table, from as few of them as will tell.

    `header` is a table's lines down to its header, and is empty for JSON. That of an earlier file
    serves for one that begins without its own, as a truncated file does.
    """

    def __init__(self, options: InputOptions, source: str, header: list[str] | None = None) -> None:
        self._options, self._source, self.header = options, source, header

    def records(self, blocks: Iterable[bytes]) -> Iterator[Record]:
        """Each record, as soon as its last line has come."""
        options = self._options
        lines = split_lines(_decoded(blocks, options, self._source))
        format, head = options.format, []
        for line in islice(lines, delimited.HEADER_LINES):
            head.append(line)
            if format == "jsonl" or (not format and _OBJECT.match(line)):
                self.header = []
                return json_lines.records_of(chain(head, lines))
            if not format and server_events.recognises(line):
                return server_events.records_of(chain(head, lines))
            if delimited.is_header(line, options):
                self.header = head
                return delimited.records_of(head, lines, options, self._source)
            if self.header and self._has_a_post(head):
                break
        if not any(map(str.strip, head)):
            return iter(())
        if self.header is None:
            return delimited.records_of(head, lines, options, self._source)
        return self._as_before(chain(head, lines))

    def _as_before(self, lines: Iterator[str]) -> Iterator[Record]:
        if not (header := self.header):
            return json_lines.records_of(lines)
        records = delimited.records_of(header, lines, self._options, self._source)
        return ((row - len(header), content) for row, content in records)

    def _has_a_post(self, lines: list[str]) -> bool:
        reader = LiveReader(self._options, self._source)
        items = chain.from_iterable(map(reader.read, self._as_before(iter(lines))))
        return any(isinstance(item, Post) for item in items)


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
        self.next_due = math.inf  # when a post that was too far ahead no longer is, in seconds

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
            self.next_due = min(self.next_due, item.time / 1e6 - _MINUTES_AHEAD * 60)
            reason = f"time is over {_MINUTES_AHEAD} minutes ahead of the clock; see --timezone"
            return Skipped(item.source, item.row, reason)
        return item
