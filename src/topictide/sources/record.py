"""What a format yields, and what a platform finds in it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from topictide.records import Deletion, Post

NOT_A_POST = "not a post"

Fields = Mapping[Any, Any]


class File(NamedTuple):
    source: str  # as the user would type it
    path: Any  # a `Path`, or a `zipfile.Path`
    name: str  # the way to it from the `folder` that was given
    folder: str
    order: str | None  # of day and month, in the names of that folder's documents


class Found(msgspec.Struct, gc=False):
    """A post that still lacks its time, with the platform's own record of it."""

    post: Post
    time: Any
    fields: Fields
    is_private: bool = False


class Notice(str):
    """The reason why a record is no post, where it announces a deletion."""

    deletion: Deletion


# A row number, with the row's fields, the post in it, or the reason why it has none.
Record = tuple[int, Fields | Found | str]
# For each thing that a record holds: a post, or the reason why it is none.
Findings = list[Found | str]
