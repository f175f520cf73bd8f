"""Why a slot, or a whole run, has no story."""

import polars as pl

from topictide.results.periods import Period
from topictide.results.stories import Stories


def reason(stories: Stories, when: int | Period = None) -> str:
    if not len(stories.slots):
        return "no slot has been modelled"
    first, last = (when, when) if isinstance(when, int) else when or (0, len(stories.slots) - 1)
    if len(stories.counts.filter(pl.col("place").is_between(first, last))):
        return "every story here is hidden"
    statuses = stories.session.tables.statuses(*stories.bounds(first, last))
    posts, empty = sum(statuses.values()), statuses.get("empty", 0)
    if empty == posts:
        return "no post has a usable word, only links, mentions, numbers, emoji or stop words"
    if posts - empty == 1:
        return "only one post has a usable word, and a story takes at least two"
    wordless = f", and {empty:,} of the {posts:,} have no usable word" if empty else ""
    return f"too few posts share their words{wordless}"
