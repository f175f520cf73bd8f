"""The plain data that passes between stages."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

TABLES = (
    "posts",
    "slots",
    "topics",
    "themes",
    "chains",
    "stories",
    "strands",
    "subjects",
    "post_subjects",
    "timeline",
    "terms",
    "skipped",
    "bic",
    "previews",
    "summaries",
    "edits",
)
SENTIMENTS = ("negative", "neutral", "positive")
RANKINGS = ("share", "burst")
EVENT, STANDING, ROUTINE, DEFINED, SUBJECT = "event", "standing", "routine", "defined", "subject"
KEYWORDS = 10
UNDATED = 1  # the time of every post of a table that has none
# Ids above this are no chain's. The first are of stories whose chains all belong to others.
UNLED_STORIES = 900_000_000
SUBJECTS = 2_000_000_000  # plus its number is a subject's id, so one id means one thing
LEVELS = ("chain", "story", "strand", "subject")
# It goes up whenever the same posts and settings would give other results.
MODEL_VERSION = 4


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
    private: int | None = None  # 1 for a direct message and the like, if the user asked for those
    vector: bytes | None = None  # its embedding, as `vectors.packed` gives it
    # The rest is not stored with it.
    alias: str = ""  # the id by which its server announces a deletion, if that is another
    is_file: bool = False  # its id is its path from the folder that was given

    @property
    def full_text(self) -> str:
        return " ".join(part for part in (self.title, self.text) if part)


STORED_FIELDS = Post.__struct_fields__[: Post.__struct_fields__.index("alias")]


class Deletion(msgspec.Struct, frozen=True, gc=False):
    """A platform's notice that a post is gone, or all that an account had posted by some time."""

    platform: str
    id: str = ""
    account: str = ""
    time: int | None = None


class Skipped(msgspec.Struct, gc=False):
    """An input record that was not stored."""

    source: str
    row: int
    reason: str
    deletion: Deletion | None = None  # what the record asks for


PRIVATE = "private: --include-private reads it"
ERASED = "erased: it was deleted by its author or platform, or with `erase`"

# How the reasons for skipping begin, in every release, and what each is called in a count.
_KINDS_OF_REASON = {
    "not a post": "not a post",
    "changed": "same id, other text",
    "private": "private",
    "erased": "deleted or erased",
    "no time|no date": "no time",
    "no text": "no text",
    "unreadable file": "unreadable file",
    "time is epoch 0": "placeholder time",
    r"time is over \d+ minutes|time .* is in the future$": "time in the future",
    "time |the time |unreadable time|unknown or ambiguous time": "unreadable time",
    "unreadable mail|not valid JSON|not a JSON object|not a dict|not an event": "unreadable record",
    "more cells": "more cells than the header",
    "repeats the header": "repeats the header",
    "repeats a row": "repeats another sheet's row",
    "nested more than|holds more than": "past a limit",
}


def kind_of_reason(reason: str) -> str:
    """Return a few words for a `Skipped.reason`, with nothing in them from the record itself."""
    kinds = (kind for start, kind in _KINDS_OF_REASON.items() if re.match(start, reason))
    return next(kinds, "other")


def advice_on(reason: str) -> str:
    """Return what to add to a refusal whose cause is this reason."""
    is_time = "time" in kind_of_reason(reason) and not reason.startswith("no date")
    advice = "; check --time-field and --time-format, or do without: --time-field none"
    return advice if is_time else ""


@dataclasses.dataclass(frozen=True)
class Account:
    """What became of one call's records: `read = stored + already_stored + skipped`."""

    read: int
    stored: int
    already_stored: int
    skipped: int
    late: int  # of those stored, the ones whose slot had closed
    erased: int = 0  # posts of earlier calls that this one's deletion notices have removed


@dataclasses.dataclass(frozen=True)
class SlotPosts:
    """The posts of one slot, by column, in (time, id) order."""

    start: int
    end: int
    keys: Sequence[int]  # the store's own numbers for them
    ids: Sequence[str]
    texts: Sequence[str]
    titles: Sequence[str | None]
    authors: Sequence[str | None]
    # JSON lists, left as stored since most are never needed. See `flattened`.
    hashtags: Sequence[str | None]
    links: Sequence[str | None]
    images: Sequence[str | None]
    vectors: Sequence[bytes | None] = ()

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def full_texts(self) -> list[str]:
        pairs = zip(self.titles, self.texts, strict=True)
        return [f"{title}\n{text}" if title else text for title, text in pairs]


def flattened(column: Sequence[str | None]) -> tuple[list[int], list[str]]:
    """Return the place of the post behind each item of these JSON lists, and the items."""
    places = [place for place, stored in enumerate(column) if stored]
    lists = msgspec.json.decode(f"[{','.join(filter(None, column))}]")
    owners = [place for place, items in zip(places, lists, strict=True) for _ in items]
    return owners, [item for items in lists for item in items]


# One slot's rows: for each table, its columns by name.
SlotResult = dict[str, dict[str, Sequence[Any]]]

Scores = tuple[float, float, float]  # negative, neutral, positive


class SentimentModel(msgspec.Struct, frozen=True, tag_field="format", tag="topictide-sentiment"):
    """A post's class is the highest of `base` plus the scores of the features that it has."""

    version: Literal[1]
    base: Scores
    features: dict[str, Scores]

    def to_json(self) -> str:
        return msgspec.json.encode(self, order="deterministic").decode()

    @classmethod
    def from_json(cls, text: str) -> "SentimentModel":
        return msgspec.json.decode(text, type=cls)
