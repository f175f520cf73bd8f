"""JSON that is not one object a line: an array, or indented objects one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from topictide.sources.faults import MAX_RECORD_CHARS, TOO_DEEP, InputError, record_too_long
from topictide.sources.fields.json_text import LENIENT_JSON, as_object
from topictide.sources.options import InputOptions
from topictide.sources.platforms import ENVELOPES, is_envelope
from topictide.sources.record import Record

_REMARK = r"(?://|#|```).*"  # comments, and the fences around text copied from a web page
_ARRAY = r"\[\s*(?:[{\[\]]|null|$)"
_OBJECT = r'\{(?:[ \t]*|.*[,{\[])\n\s*"|\{ *".*+\s*+\Z'  # indented, or all on one line
_OPENING = re.compile(rf"(?:\s|{_REMARK})*+(?:{_ARRAY}|{_OBJECT})")
_NEXT_VALUE = re.compile(rf"(?:[\s,;:]|{_REMARK})*+(.)")


def recognises(head: str) -> bool:
    return _OPENING.match(head) is not None


def read_records(blocks: Iterator[str], options: InputOptions) -> Iterator[Record]:
    cursor = _Cursor(blocks)
    while char := cursor.peek():
        if char == "[":
            yield from _items(cursor)
        elif char == "{" and ((whole := cursor.parse()) is None or is_envelope(whole[0], options)):
            yield from _contents(cursor, is_too_long=whole is None)
        else:
            row, value = cursor.take()
            yield from ((row, record) for record in _rows_of(value))


def _items(cursor: "_Cursor") -> Iterator[Record]:
    taken = (cursor.take() for _ in cursor.members("]"))
    return ((row, as_object(value)) for row, value in taken)


def _contents(cursor: "_Cursor", is_too_long: bool) -> Iterator[Record]:
    """The records in an envelope, one by one, each with its own row."""
    row = cursor.row
    for _ in cursor.members("}"):
        if ENVELOPES.fullmatch(str(cursor.take()[1])) and cursor.peek() == "[":
            is_too_long = False
            yield from _items(cursor)
        else:
            cursor.take()
    if is_too_long:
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

    def take(self) -> tuple[int, Any]:
        self.peek()
        if (whole := self.parse()) is None:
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
