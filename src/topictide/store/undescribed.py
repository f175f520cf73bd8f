"""The posts from which a row gets new keywords and a new headline."""

from collections.abc import Callable
from typing import Any, NamedTuple

from topictide.records import SlotPosts
from topictide.store.posts import SLOT_COLUMNS

WORDS = "keywords, headline, example_id, typical_ids, link, image"
_READ_AT_MOST = 300  # posts of a group in a slot, to tell it anew


class Undescribed(NamedTuple):
    """Some posts of each row that needs new words."""

    rows: list[tuple[int, int]]  # the slot and the group of each post
    posts: SlotPosts


def undescribed_posts(
    rows_of: Callable[[str], list[Any]], members: str, most: int = _READ_AT_MOST
) -> Undescribed | None:
    """`members` selects posts with their `slot`, and their group as `own`."""
    rows = rows_of(
        f"""SELECT slot, own, {SLOT_COLUMNS} FROM (
            SELECT *, row_number() OVER (
                PARTITION BY slot, own ORDER BY time % 1009, time, id, platform) AS turn
            FROM ({members}))
        WHERE turn <= {most} ORDER BY slot, own, time, id, platform"""
    )
    if not rows:
        return None
    return Undescribed(
        [row[:2] for row in rows], SlotPosts(0, 0, *list(zip(*rows, strict=True))[2:])
    )
