"""JSON Lines: one object a line."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from topictide.sources.fields.json_text import ENCODED_TWICE, parse_object
from topictide.sources.record import Record

_OBJECT_LINE = re.compile(r'^\{[ \t]*".*\}[ \t,]*$', re.MULTILINE)
_decode = msgspec.json.Decoder(dict).decode


def recognises(head: str) -> bool:
    """The first line may be a comment, or the end of a line that was cut."""
    opening = "\n".join(head.lstrip().split("\n", 5)[:5])
    return opening.startswith(("{", ENCODED_TWICE)) or bool(_OBJECT_LINE.search(opening))


def records_of(lines: Iterable[str]) -> Iterator[Record]:
    for row, line in enumerate(lines, 1):
        try:
            yield row, _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            # Files joined by `cat` have byte-order marks inside.
            if line := line.lstrip("\ufeff\x1e").strip():
                yield row, parse_object(line.removesuffix(","))
