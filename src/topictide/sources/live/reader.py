"""Reading without looking ahead, for input whose next line may be long in coming."""

import codecs
import io
import re
import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from topictide.records import Post, Skipped
from topictide.sources.converting import Converter
from topictide.sources.faults import InputError, RowError
from topictide.sources.fields.columns import RequiredFields, has_field
from topictide.sources.formats import delimited, json_lines, server_events
from topictide.sources.formats.decoding import split_lines
from topictide.sources.formats.files import binary_format
from topictide.sources.formats.unpacking import compression_of
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

FORMATS = ("jsonl", "csv", "tsv")
# One post from the future would close the slots in between, and make all their posts late.
_MINUTES_AHEAD = 10
_NOT_LINES = re.compile(rb"\xff\xfe|\xfe\xff|\s*\[\s*\{|window\.YTD")
_OBJECT = re.compile(r'\s*\{\s*"')


def latest_credible_time() -> int:
    return time.time_ns() // 1000 + _MINUTES_AHEAD * 60_000_000


def records_in(blocks: Iterable[bytes], options: InputOptions, source: str) -> Iterator[Record]:
    """Each record of JSON Lines or a table in UTF-8, as soon as its last line has come."""
    lines = split_lines(_decoded(blocks))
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


def _decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """No guess at the encoding: one burst of rubbish would spoil all that follows."""
    decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    for number, block in enumerate(blocks):
        if not number and (
            compression_of(block) or binary_format(block) or _NOT_LINES.match(block)
        ):
            raise InputError(
                "`watch` follows uncompressed JSON Lines or CSV in UTF-8; "
                "give other files to `topictide run`"
            )
        yield newlines.decode(block).replace("\0", "")
    yield newlines.decode(b"", final=True)


class LiveReader:
    """Turns one source's records into posts. A record that lacks a field costs only itself."""

    def __init__(self, options: InputOptions, source: str) -> None:
        required = RequiredFields(options)
        required.unseen.clear()
        self._converter = Converter(options, source, required, [])
        self._source = source

    def read(self, record: Record) -> list[Post | Skipped]:
        row, fields = record
        if isinstance(fields, dict):
            layout = self._converter.layout_of(tuple(fields))
            texts = layout.columns.text + layout.columns.title
            if not (has_field(fields, texts) or layout.on_platform(fields)):
                return [Skipped(self._source, row, "no text field; see --text-field")]
        return [self._settled(*outcome) for outcome in self._converter.convert(row, fields)]

    def _settled(self, item: Post | Skipped, undecided_time: str | None) -> Post | Skipped:
        if isinstance(item, Skipped):
            return item
        if undecided_time:
            self._converter.times.decide()
            try:
                item.time = self._converter.times.read(undecided_time, item.row)
            except RowError as error:
                return Skipped(item.source, item.row, str(error))
            item.id = item.id or self._converter.ids.make(item)
        if item.time > latest_credible_time():
            reason = f"time is over {_MINUTES_AHEAD} minutes ahead of the clock; see --timezone"
            return Skipped(item.source, item.row, reason)
        return item
