"""JSON that is not one object a line: an array, or indented objects one after another."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from topictide.sources import json_lines
from topictide.sources.base import MAX_RECORD_CHARS, Record, logger, printable, record_too_long
from topictide.sources.options import InputOptions

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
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
_INDENTED_OBJECT = re.compile(r'\s*\{(?:[ \t]*|.*[,{\[])\n\s*"')
_SECOND_LINE = re.compile(r"\S.*\n\s*\S")
_NEXT_VALUE = re.compile(r"[^\s,]")
# A quote that its line doesn't close is passed over, so that it spoils one record only.
_TOKEN = re.compile(rf'{_STRING}|"(?:[^"\\\n]|\\.)*+\\?\Z|[\[\]{{}},]')


def recognises(head: str) -> bool:
    if _ARRAY.match(head) or _INDENTED_OBJECT.match(head):
        return True
    return _ENVELOPE.match(head) is not None and not _SECOND_LINE.match(head.lstrip())


def read_records(blocks: Iterable[str], options: InputOptions, source: str) -> Iterator[Record]:
    cursor = _Cursor(iter(blocks))
    cursor.peek()
    if envelope := _ENVELOPE.match(cursor.text, cursor.position):
        cursor.advance(envelope.end())
        yield from _elements(cursor, source)
        return
    while char := cursor.peek():
        if char == "[":
            cursor.advance(cursor.position + 1)
            yield from _elements(cursor, source)
        else:
            yield cursor.row, cursor.take_value()


class _Cursor:
    """A place in a stream of text, of which only the current value is held."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self.text = ""
        self.position = 0
        self.row = 1

    def advance(self, position: int) -> None:
        self.row += self.text.count("\n", self.position, position)
        self.position = position

    def peek(self) -> str:
        """Move to the next value and return its first character, or "" at the end."""
        while not (found := _NEXT_VALUE.search(self.text, self.position)):
            self.advance(len(self.text))
            if not self._read_more():
                return ""
        self.advance(found.start())
        return found.group()

    def take_value(self) -> dict[str, Any] | str:
        with suppress(ValueError, RecursionError):
            value, end = json_lines.LENIENT_JSON.raw_decode(self.text, self.position)
            if isinstance(value, dict):
                self.advance(end)
                return value
        # The value is broken, or runs on into the next block.
        while (stop := self._end_of_value()) is None:
            if len(self.text) - self.position > MAX_RECORD_CHARS:
                raise record_too_long(self.row)
            if not self._read_more():
                stop = len(self.text)
                break
        text = self.text[self.position : stop]
        self.advance(stop)
        return json_lines.parse_object(text)

    def _end_of_value(self) -> int | None:
        depth = 0
        for token in _TOKEN.finditer(self.text, self.position):
            char = token.group()
            if char in ("[", "{"):
                depth += 1
            elif depth == 0 and char in (",", "]", "}"):
                return max(token.start(), self.position + 1)
            elif char in ("]", "}"):
                depth -= 1
                if depth == 0:
                    return token.end()
        return None

    def _read_more(self) -> bool:
        """At least double what is held, so that a long value is scanned only a few times."""
        held = self.text[self.position :]
        self.text, self.position = held, 0
        for block in self._blocks:
            self.text += block
            if len(self.text) > min(2 * len(held), MAX_RECORD_CHARS):
                break
        return len(self.text) > len(held)


def _elements(cursor: _Cursor, source: str) -> Iterator[Record]:
    while (char := cursor.peek()) != "]":
        if not char:
            logger.warning("%s: the JSON array never ends; is the file whole?", printable(source))
            return
        yield cursor.row, cursor.take_value()
    cursor.advance(cursor.position + 1)
