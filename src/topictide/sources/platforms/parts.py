"""Ways into records whose parts may be absent or odd. A name may be a dotted path."""

from typing import Any

from topictide.records import Deletion, Post
from topictide.sources.faults import printable
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.entities import find_hashtags, find_links
from topictide.sources.record import NOT_A_POST, Fields, Found, Notice


def not_a_post(kind: object) -> str:
    return f"{NOT_A_POST}: {printable(as_text(kind)[:80])}"


def deleting(kind: str, deletion: Deletion) -> str:
    """One that doesn't say what is gone is a notice like any other."""
    if not (deletion.id or deletion.account):
        return not_a_post(kind)
    notice = Notice(not_a_post(kind))
    notice.deletion = deletion
    return notice


def written(id: str, time: Any, text: str, author: Any, fields: Fields, title: Any = None) -> Found:
    """A post whose hashtags and links are only in its text."""
    post = Post(id, 0, text, title or None, author or None, find_hashtags(text), find_links(text))
    return Found(post, time, fields)


def part(fields: Fields, *names: str) -> Fields:
    """The first of these fields that holds an object, or an empty one."""
    for name in names:
        inner = _at(fields, name) if "." in name else fields.get(name)
        if inner and isinstance(inner, dict):
            return inner
    return {}


def first_of(fields: Fields, *names: str) -> str:
    """The first of these fields that holds text or a whole number."""
    for name in names:
        value = _at(fields, name) if "." in name else fields.get(name)
        if value and type(value) is str and value.isascii() and "\0" not in value:
            return value
        if value and isinstance(value, (str, int)):
            return as_text(value)
    return ""


def objects(value: Any) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def from_each(items: Any, *names: str) -> tuple[str, ...]:
    if not items:
        return ()
    return tuple(filter(None, [first_of(item, *names) for item in objects(items)]))


def _at(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value
