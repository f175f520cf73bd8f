"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from topictide.sources.base import TOO_DEEP, Record, quoted
from topictide.sources.decoding import split_lines
from topictide.sources.options import InputOptions

_OBJECT_LINE = re.compile(r'^\{[ \t]*".*\}[ \t,]*$', re.MULTILINE)
_ENCODED_TWICE = '"{\\"'  # a collector gave `json.dump` a message that was JSON already
_STRING_OR_SLIP = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])|\xa0')
# Takes what msgspec refuses and scripts do write: NaN, half an emoji, a raw tab in a string.
LENIENT_JSON = json.JSONDecoder(strict=False)
_decode = msgspec.json.Decoder(dict).decode


def recognises(head: str) -> bool:
    """The first line may be a comment, or the end of a line that was cut."""
    first_lines = "\n".join(head.lstrip().split("\n", 5)[:5])
    return (
        first_lines.startswith(("{", _ENCODED_TWICE))
        or _OBJECT_LINE.search(first_lines) is not None
    )


def read_records(blocks: Iterable[str], options: InputOptions, source: str) -> Iterator[Record]:
    return records_of(split_lines(blocks))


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


def _decode_as_typed(text: str) -> Any:
    """Editing by hand leaves a last comma, and copying from a web page no-break spaces."""
    try:
        return LENIENT_JSON.decode(text)
    except ValueError:
        return LENIENT_JSON.decode(_STRING_OR_SLIP.sub(r"\1", text))


def parse_object(text: str) -> dict[str, Any] | str:
    """The object that `text` holds, or the reason why it holds none."""
    try:
        value = _decode_as_typed(text)
        if text.startswith(_ENCODED_TWICE):
            value = LENIENT_JSON.decode(value)
    except RecursionError:
        return TOO_DEEP
    except ValueError:
        return f"not valid JSON: {quoted(text)}"
    return value if isinstance(value, dict) else f"not a JSON object: {quoted(text)}"
