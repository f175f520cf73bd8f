"""Ways into records whose parts may be absent or odd."""

import re
from typing import Any

from topictide.sources.faults import printable
from topictide.sources.fields.cells import as_text
from topictide.sources.record import NOT_A_POST, Fields

_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPE = re.compile("|".join(_ESCAPES))


def not_a_post(kind: object) -> str:
    return f"{NOT_A_POST}: {printable(as_text(kind)[:80])}"


def part(fields: Fields, name: str, *deeper: str) -> Fields:
    """The object that these names lead to, or an empty one."""
    inner = fields.get(name)
    if not isinstance(inner, dict):
        return {}
    return part(inner, *deeper) if deeper else inner


def objects(value: Any) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def first_of(fields: Fields, *names: str) -> str:
    """The first of these fields that holds text or a whole number."""
    for name in names:
        if (value := fields.get(name)) and isinstance(value, (str, int)):
            return as_text(value)
    return ""


def from_each(items: Any, *names: str) -> tuple[str, ...]:
    if not isinstance(items, list) or not items:
        return ()
    return tuple(filter(None, [first_of(item, *names) for item in objects(items)]))


def unescaped(text: str) -> str:
    """Only the three that platforms escape: a full decoding would spoil `&copy=1` in a link."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text) if "&" in text else text
