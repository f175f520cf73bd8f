"""JSON Lines: one object a line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from topictide.sources.fields.json_text import ENCODED_TWICE, LENIENT_JSON, parse_object
from topictide.sources.record import Record

_OBJECT_LINE = re.compile(r'^\{[ \t]*".*\}[ \t,]*$', re.MULTILINE)
_decode = msgspec.json.Decoder(dict).decode


def recognises(head: str) -> bool:
    """The first line may be a comment, or the end of a line that was cut."""
    first_lines = "\n".join(head.lstrip().split("\n", 5)[:5])
    return (
        first_lines.startswith(("{", ENCODED_TWICE)) or _OBJECT_LINE.search(first_lines) is not None
    )


def records_of(lines: Iterable[str]) -> Iterator[Record]:
    for row, line in enumerate(lines, 1):
        try:
            yield row, _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            # Files joined by `cat` have byte-order marks inside.
            if line := line.lstrip("\ufeff\x1e").strip():
                yield from ((row, value) for value in _objects_in(line.removesuffix(",")))


def _objects_in(line: str) -> Iterator[dict[str, Any] | str]:
    """Two share a line where `cat` joined a file that lacked its last line end."""
    start = 0
    with suppress(ValueError, RecursionError):
        while line.startswith("{", start):
            value, start = LENIENT_JSON.raw_decode(line, start)
            yield value
    if start < len(line) or not start:
        yield parse_object(line[start:])
