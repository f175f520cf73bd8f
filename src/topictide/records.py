"""The plain data that passes between stages."""

from typing import Any

import msgspec


class Post(msgspec.Struct, gc=False):
    """One document, as understood from its input."""

    id: str
    time: int  # microseconds since 1970, UTC
    text: str  # without the title
    title: str | None = None
    author: str | None = None
    hashtags: tuple[str, ...] = ()  # without the "#"
    links: tuple[str, ...] = ()
    images: tuple[str, ...] = ()
    repost_of: str | None = None
    platform: str = ""  # set when the id alone is unique on that platform
    fields: dict[str, Any] | None = None  # kept fields: JSON values, by the name the user gave
    source: str = ""
    row: int = 0

    @property
    def full_text(self) -> str:
        return " ".join(part for part in (self.title, self.text) if part)


class Skipped(msgspec.Struct, gc=False):
    """An input record that was not stored."""

    source: str
    row: int
    reason: str
