"""JSON that is not one object a line: an array, or indented objects one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from topictide.sources.faults import MAX_RECORD_CHARS, TOO_DEEP, InputError, record_too_long
from topictide.sources.fields.json_text import LENIENT_JSON, as_object
from topictide.sources.options import InputOptions
from topictide.sources.platforms import ENVELOPES, holds_posts, is_envelope, is_side_part
from topictide.sources.record import Record

_DEPTH = 4  # of envelopes that are too long to hold
_REMARK = r"(?://|#|```).*"  # comments, and the fences around text copied from a web page
_ARRAY = r"\[\s*(?:[{\[\]]|null|$)"
_OBJECT = r'\{(?:[ \t]*|.*[,{\[])\n\s*"|\{ *".*+\s*+\Z'  # indented, or all on one line
recognises = re.compile(rf"(?:\s|{_REMARK})*+(?:{_ARRAY}|{_OBJECT})").match
_NEXT_VALUE = re.compile(rf"(?:[\s,;:]|{_REMARK})*+(.)")


def read_records(blocks: Iterator[str], options: InputOptions) -> Iterator[Record]:
    cursor = _Cursor(blocks)
    while char := cursor.peek():
        if char == "[":
            yield from _items(cursor, options)
        elif char == "{" and ((whole := cursor.parse()) is None or is_envelope(whole[0], options)):
            yield from _contents(cursor, options, is_long=whole is None)
        else:
            row, value = cursor.take()
            yield from ((row, record) for record in _rows_of(value))


def _items(cursor: "_Cursor", options: InputOptions, depth: int = 0) -> Iterator[Record]:
    for _ in cursor.members("]"):
        if taken := cursor.take(may_be_long=cursor.peek() == "{" and depth < _DEPTH):
            yield taken[0], as_object(taken[1])
        else:
            yield from _contents(cursor, options, True, depth + 1)


def _contents(
    cursor: "_Cursor", options: InputOptions, is_long: bool, depth: int = 0, is_part: bool = False
) -> Iterator[Record]:
    """The records in an envelope, one by one. In a long one, any list of posts counts."""
    row, is_empty, keys = cursor.row, is_long and not is_part, set()
    for _ in cursor.members("}"):
        keys.add(key := str(cursor.take()[1]))
        is_named, opening = ENVELOPES.fullmatch(key), cursor.peek()
        records: Iterator[Record] = iter(())
        if opening == "[" and (is_named or is_long):
            records = _items(cursor, options, depth)
        elif opening == "{" and is_long and depth < _DEPTH and cursor.parse() is None:
            records = _contents(cursor, options, True, depth + 1, is_part=True)
        elif (taken := cursor.take()) and is_long:
            records = iter([taken])
        for record in records:
            if is_side_part(keys, key):
                continue
            if (is_named and opening == "[") or holds_posts(record[1], options):
                is_empty = False
                yield record
    if is_empty:
        raise record_too_long(row)


def _rows_of(value: Any) -> list[dict[str, Any] | str]:
    """The value itself, unless it is a table stored column by column, as pandas' `to_json` does."""
    columns = value if isinstance(value, dict) else {}
    index = next(iter(columns.values()), None)
    labels = index.keys() if isinstance(index, dict) else {}.keys()
    is_table = all(isinstance(cells, dict) and cells.keys() == labels for cells in columns.values())
    if is_table and "".join(labels).isdecimal():
        return [{name: cells[key] for name, cells in columns.items()} for key in labels]
    return [as_object(value)]


# Not ijson, which refuses the NaN that `json.dump` writes for a frame's empty cell.
class _Cursor:
    """A place in a stream of text, of which only the current value is held."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks, self._text, self._position, self.row = blocks, "", 0, 1

    def peek(self) -> str:
        """Move to the next value and return its first character, or "" at the end."""
        while not (found := _NEXT_VALUE.match(self._text, self._position)):
            self._advance(len(self._text))
            if not self._read_more():
                return ""
        self._advance(found.end() - 1)
        return found[1]

    def members(self, closing: str) -> Iterator[None]:
        """Enter the array or object here, and stop at each member for it to be taken."""
        self._advance(self._position + 1)
        while self.peek() != closing:
            yield
        self._advance(self._position + 1)

    def take(self, may_be_long: bool = False) -> Any:
        """The row and the value here. None if it `may_be_long`, and is too long to hold."""
        self.peek()
        if (whole := self.parse()) is None:
            if may_be_long:
                return None
            raise record_too_long(self.row)
        row = self.row
        self._advance(whole[1])
        return row, whole[0]

    def parse(self) -> tuple[Any, int] | None:
        """The value here and where it ends, or None if it is too long to hold."""
        while True:
            try:
                return LENIENT_JSON.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                if error.msg.startswith("Unterminated") or error.pos > len(self._text) - 10:
                    if len(self._text) - self._position > MAX_RECORD_CHARS:
                        return None
                    if self._read_more():
                        continue
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
            except (ValueError, RecursionError):
                cause = f"{TOO_DEEP}, or a number of thousands of digits"
            raise InputError(
                f"the record at row {self.row} is cut short or not valid JSON ({cause}); "
                "mend it, or copy the file again"
            )

    def _advance(self, position: int) -> None:
        self.row += self._text.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        """At least double what is held, so that a long value is scanned only a few times."""
        held = self._text[self._position :]
        self._text, self._position = held, 0
        for block in self._blocks:
            self._text += block
            if len(self._text) > min(2 * len(held), MAX_RECORD_CHARS):
                break
        return len(self._text) > len(held)
