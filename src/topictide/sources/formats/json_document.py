"""JSON that is not one object a line: an array, or indented objects one after another."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from topictide.sources.faults import (
    MAX_RECORD_CHARS,
    TOO_DEEP,
    InputError,
    record_too_long,
)
from topictide.sources.fields.columns import Columns
from topictide.sources.fields.json_text import LENIENT_JSON, parse_object, without_slips
from topictide.sources.options import InputOptions
from topictide.sources.platforms import twitter_v2
from topictide.sources.record import Record

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_SCALAR = rf"(?:{_STRING}|[\w.+-]++)"
_FLAT_OBJECT = rf'\{{(?:{_STRING}|[^{{}}"])*+\}}'
# An API's answer, such as {"status": "ok", "articles": [{...
_ENVELOPE = re.compile(
    rf"\s*\{{(?:\s*{_STRING}\s*:\s*(?:{_SCALAR}|{_FLAT_OBJECT})\s*,)*?\s*"
    r'"(?:articles|data|documents|entries|items|messages|posts|records|results|rows|statuses|tweets)"'
    r"\s*:\s*\[(?=\s*[{\]])",
    re.IGNORECASE,
)
_ARRAY = re.compile(r"\s*\[\s*(?:[{\[\]]|null|$)")
# The default of pandas' `to_json`: {"text": {"0": "...", "1": "..."}, "time": {...}}
_BY_COLUMN = re.compile(rf'\{{\s*{_STRING}\s*:\s*\{{\s*"\d+"\s*:')
# Comments, and the fences around text copied from a web page.
_REMARK = r"(?://|#|```).*"
_INDENTED_OBJECT = re.compile(r'\s*\{(?:[ \t]*|.*[,{\[])\n\s*"')
_SECOND_LINE = re.compile(r"\S.*\n\s*\S")
_NEXT_VALUE = re.compile(rf"(?:[\s,;:]|{_REMARK})*+(.)")


def recognises(head: str) -> bool:
    head = re.sub(rf"^(?:\s|{_REMARK})*+", "", head)
    if _ARRAY.match(head) or _INDENTED_OBJECT.match(head) or _runs_on(head):
        return True
    return bool(_ENVELOPE.match(head) or _BY_COLUMN.match(head)) and not _SECOND_LINE.match(head)


def _runs_on(head: str) -> bool:
    """Objects written with no line ends between them."""
    with suppress(ValueError, RecursionError):
        value, end = LENIENT_JSON.raw_decode(head)
        return isinstance(value, dict) and head[end : end + 10].lstrip(" ,").startswith("{")
    return False


def read_records(blocks: Iterator[str], options: InputOptions) -> Iterator[Record]:
    cursor = _Cursor(blocks)
    while char := cursor.peek():
        envelope = _ENVELOPE.match(cursor.text, cursor.position)
        opening = envelope.group() if envelope else ""
        if opening and not _is_post(opening, options) and not _is_twitter_page(opening, cursor):
            yield from cursor.take_until("]", len(opening))
            list(cursor.take_until("}", 0))
        elif char == "[":
            yield from cursor.take_until("]", 1)
        else:
            row, value = cursor.take()
            yield from ((row, record) for record in _rows_of(value))


def _rows_of(value: dict[str, Any] | str) -> Iterator[dict[str, Any] | str]:
    """The value itself, unless it is a table stored column by column."""
    columns = value if isinstance(value, dict) else {}
    index = next(iter(columns.values()), None)
    labels = index.keys() if isinstance(index, dict) else {}.keys()
    is_table = all(isinstance(cells, dict) and cells.keys() == labels for cells in columns.values())
    if is_table and "".join(labels).isdecimal():
        yield from ({name: cells[key] for name, cells in columns.items()} for key in labels)
    else:
        yield value


def _is_post(opening: str, options: InputOptions) -> bool:
    """A post may have a list of its own, under a name that envelopes use."""
    fields = parse_object(opening + "]}")
    paths = Columns(list(fields) if isinstance(fields, dict) else [], options).paths
    return bool(paths["text"] and paths["time"])


def _is_twitter_page(opening: str, cursor: "_Cursor") -> bool:
    """Its tweets need the authors and originals that follow them, so it is one record."""
    with suppress(InputError):
        if '"data"' in opening and twitter_v2.recognises(frozenset(page := cursor.parse()[0])):
            return twitter_v2.read(page) is not None
    return False


# Not ijson, which refuses the NaN that `json.dump` writes for a frame's empty cell.
class _Cursor:
    """A place in a stream of text, of which only the current value is held."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self.text = ""
        self.position = 0
        self._row = 1

    def peek(self) -> str:
        """Move to the next value and return its first character, or "" at the end."""
        while not (found := _NEXT_VALUE.match(self.text, self.position)):
            self._advance(len(self.text))
            if not self._read_more():
                return ""
        self._advance(found.end() - 1)
        return found[1]

    def take(self) -> tuple[int, dict[str, Any] | str]:
        row, (value, end) = self._row, self.parse()
        if not isinstance(value, dict):
            value = parse_object(self.text[self.position : end])
        self._advance(end)
        return row, value

    def take_until(self, closing: str, skip: int) -> Iterator[Record]:
        """The values from `skip` characters on, up to the closing bracket."""
        self._advance(self.position + skip)
        while self.peek() != closing:
            yield self.take()
        self._advance(self.position + 1)

    def parse(self) -> tuple[Any, int]:
        """The value here, and where it ends."""
        while True:
            try:
                return LENIENT_JSON.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                if error.msg.startswith("Unterminated") or error.pos > len(self.text) - 10:
                    if len(self.text) - self.position > MAX_RECORD_CHARS:
                        raise record_too_long(self._row) from None
                    if self._read_more():
                        continue
                held = self.text[self.position :]
                if (mended := without_slips(held)) == held:
                    raise self._refusal(
                        error.msg.removesuffix(" at").removesuffix(" starting")
                    ) from None
                self.text, self.position = mended, 0
            except (ValueError, RecursionError):
                raise self._refusal(f"{TOO_DEEP}, or a number of thousands of digits") from None

    def _refusal(self, cause: str) -> InputError:
        return InputError(
            f"the record at row {self._row} is cut short or not valid JSON ({cause}); "
            "mend it, or copy the file again"
        )

    def _advance(self, position: int) -> None:
        self._row += self.text.count("\n", self.position, position)
        self.position = position

    def _read_more(self) -> bool:
        """At least double what is held, so that a long value is scanned only a few times."""
        held = self.text[self.position :]
        self.text, self.position = held, 0
        for block in self._blocks:
            self.text += block
            if len(self.text) > min(2 * len(held), MAX_RECORD_CHARS):
                break
        return len(self.text) > len(held)
