"""JSON that is not one object a line: an array, or indented objects one after another."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from topictide.sources.faults import MAX_RECORD_CHARS, logger, printable, record_too_long
from topictide.sources.fields.columns import find_columns
from topictide.sources.fields.json_text import LENIENT_JSON, parse_object
from topictide.sources.options import InputOptions
from topictide.sources.platforms import twitter_v2
from topictide.sources.record import Record

_OPEN_STRING = r'"(?:[^"\\\n]++|\\.)*+'
_STRING = _OPEN_STRING + '"'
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
_REMARKS = re.compile(r"(?:\s*(?://|#|```).*)*+")
_INDENTED_OBJECT = re.compile(r'\s*\{(?:[ \t]*|.*[,{\[])\n\s*"')
_SECOND_LINE = re.compile(r"\S.*\n\s*\S")
_NEXT_VALUE = re.compile(r"[^\s,;]")
# A quote that its line doesn't close is passed over, so that it spoils one record only.
_TOKEN = re.compile(rf"{_STRING}|{_OPEN_STRING}\\?\Z|\\.|[\[\]{{}},:]")


def recognises(head: str) -> bool:
    head = _REMARKS.sub("", head, count=1).lstrip()
    if _ARRAY.match(head) or _INDENTED_OBJECT.match(head) or _runs_on(head):
        return True
    return bool(_ENVELOPE.match(head) or _BY_COLUMN.match(head)) and not _SECOND_LINE.match(head)


def _runs_on(head: str) -> bool:
    """Objects written with no line ends between them."""
    with suppress(ValueError, RecursionError):
        value, end = LENIENT_JSON.raw_decode(head)
        return isinstance(value, dict) and head[end : end + 10].lstrip(" ,").startswith("{")
    return False


def read_records(blocks: Iterable[str], options: InputOptions, source: str) -> Iterator[Record]:
    cursor = _Cursor(iter(blocks))
    while char := cursor.peek():
        envelope = _ENVELOPE.match(cursor.text, cursor.position)
        if envelope and not _is_post(envelope.group(), options):
            row, opening = cursor.row, len(envelope.group())
            if '"data"' in envelope.group() and (page := cursor.take_if(_is_twitter_page)):
                yield row, page
                continue
            cursor.advance(cursor.position + opening)
            yield from _elements(cursor, source)
            cursor.take_text(inside="{")
        elif char == "[":
            cursor.advance(cursor.position + 1)
            yield from _elements(cursor, source)
        else:
            row, value = cursor.row, cursor.take_value()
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
    columns = find_columns(list(fields) if isinstance(fields, dict) else [], options)
    return bool(columns.text and columns.time)


def _is_twitter_page(value: dict[str, Any]) -> bool:
    """Its tweets need the authors and originals that follow them."""
    return twitter_v2.recognises(frozenset(value)) and twitter_v2.read(value) is not None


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
        while True:
            if not (found := _NEXT_VALUE.search(self.text, self.position)):
                self.advance(len(self.text))
                if not self._read_more():
                    return ""
                continue
            self.advance(found.start())
            remarks = _REMARKS.match(self.text, self.position)
            if not (remarks and remarks.group()):
                return found.group()
            self.advance(remarks.end())

    def take_value(self) -> dict[str, Any] | str:
        with suppress(ValueError, RecursionError):
            value, end = LENIENT_JSON.raw_decode(self.text, self.position)
            if isinstance(value, dict):
                self.advance(end)
                return value
        # The value is broken, or runs on into the next block.
        return parse_object(self.take_text())

    def take_if(self, is_wanted: Callable[[dict[str, Any]], bool]) -> dict[str, Any] | None:
        """The object here, if it is sound, wanted, and no longer than a record may be."""
        while True:
            with suppress(ValueError, RecursionError):
                value, end = LENIENT_JSON.raw_decode(self.text, self.position)
                break
            if len(self.text) - self.position > MAX_RECORD_CHARS:
                return None
            if not self._read_more():
                end = self._end_of_value([]) or self.position
                value = parse_object(self.text[self.position : end])
                break
        if isinstance(value, str) or not is_wanted(value):
            return None
        self.advance(end)
        return value

    def take_text(self, inside: str = "") -> str:
        """Up to the end of the next value, or of the brackets that the cursor is `inside`."""
        while (stop := self._end_of_value(list(inside))) is None:
            if len(self.text) - self.position > MAX_RECORD_CHARS:
                raise record_too_long(self.row)
            if not self._read_more():
                stop = len(self.text)
                break
        text = self.text[self.position : stop]
        self.advance(stop)
        return text

    def _end_of_value(self, brackets: list[str]) -> int | None:
        previous = ""
        for token in _TOKEN.finditer(self.text, self.position):
            char = token.group()
            if char == "{" and brackets == ["{"] and previous != ":":
                return token.start()  # the next record begins, so this one lacks its "}"
            if char in ("[", "{"):
                brackets.append(char)
            elif not brackets and char in (",", "]", "}"):
                return max(token.start(), self.position + 1)
            elif char in ("]", "}"):
                brackets.pop()
                if not brackets:
                    return token.end()
            previous = char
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
