"""Why a slot, or a whole run, has no story."""

from topictide.answers import Period
from topictide.queries.stories import Stories


def reason(stories: Stories, period: Period = None) -> str:
    if not len(stories.slots):
        return "no slot has been modelled"
    first, last = period or (0, len(stories.slots) - 1)
    if len(stories.story_slots("", None, period)):
        return "every story here is hidden"
    statuses = stories.session.tables.statuses(*stories.bounds(first, last))
    posts, empty = sum(statuses.values()), statuses.get("empty", 0)
    if empty == posts:
        return "no post has a usable word, only links, mentions, numbers, emoji or stop words"
    if posts - empty == 1:
        return "only one post has a usable word, and a story takes at least two"
    wordless = f", and {empty:,} of the {posts:,} have no usable word" if empty else ""
    return f"too few posts share their words{wordless}"
