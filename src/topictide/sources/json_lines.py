"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from topictide.sources.base import TOO_DEEP, Record, quoted
from topictide.sources.decoding import split_lines
from topictide.sources.options import InputOptions

_OBJECT_LINE = re.compile(r'^\{[ \t]*".*\}[ \t,]*$', re.MULTILINE)
# Takes what msgspec refuses and scripts do write: NaN, half an emoji, a raw tab in a string.
LENIENT_JSON = json.JSONDecoder(strict=False)
_decode = msgspec.json.Decoder(dict).decode


def recognises(head: str) -> bool:
    """The first line may be a comment, or the end of a line that was cut."""
    first_lines = "\n".join(head.lstrip().split("\n", 5)[:5])
    return first_lines.startswith("{") or _OBJECT_LINE.search(first_lines) is not None


def read_records(blocks: Iterable[str], options: InputOptions, source: str) -> Iterator[Record]:
    return records_of(split_lines(blocks))


def records_of(lines: Iterable[str]) -> Iterator[Record]:
    for row, line in enumerate(lines, 1):
        try:
            yield row, _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            # Files joined by `cat` have byte-order marks inside.
            if line := line.lstrip("\ufeff\x1e").strip():
                yield row, parse_object(line.removesuffix(","))


def parse_object(text: str) -> dict[str, Any] | str:
    """The object that `text` holds, or the reason why it holds none."""
    try:
        value = LENIENT_JSON.decode(text)
    except RecursionError:
        return TOO_DEEP
    except ValueError:
        return f"not valid JSON: {quoted(text)}"
    return value if isinstance(value, dict) else f"not a JSON object: {quoted(text)}"
