"""Dendrograms for a page, and those that a report has room for."""

from collections import Counter, defaultdict
from functools import cache
from typing import Any

import polars as pl

from topictide.queries.dendrogram import hierarchy
from topictide.queries.shown_topics import ShownTopics
from topictide.queries.stories import Stories

# As in Figure 4 of Nutakki et al. (2014).
_WINDOWS, _TOP = 6, 10
_MOST_SLOTS = 300  # more would take longer than all the rest of the page

Tree = dict[str, Any]


def trees(stories: Stories, sizes: dict[int, int], leaves: int) -> tuple[list[Tree], list[Tree]]:
    """Return the trees of the busiest windows, with about `leaves` leaves in all, and those of
    the top topics of the stretches of windows that hold them. `sizes` counts each slot's topics.
    """
    busiest = stories.slots.sort("posts", "slot", descending=True)["slot"].cast(pl.Int64)
    chosen = set()
    for start in [start for start in busiest if start in sizes][:_MOST_SLOTS]:
        if leaves > 0:
            chosen.add(start)
            leaves -= sizes[start]
    modelled, tree = sorted(sizes), Trees(stories).of
    ends = reversed(range(len(modelled), 1, -_WINDOWS))
    stretches = [modelled[max(end - _WINDOWS, 0) : end] for end in ends]
    windows = [tree([start]) for start in sorted(chosen)]
    return windows, [tree(stretch) for stretch in stretches if chosen & set(stretch)]


class Trees:
    def __init__(self, stories: Stories) -> None:
        self._stories, self._topics = stories, ShownTopics(stories)
        self._starts = stories.slots["slot"].cast(pl.Int64)
        self._keywords, self._homes = cache(self._topics.of), cache(self._homes_in)

    def of(self, starts: list[int]) -> Tree:
        """Return the tree of all of one window's topics, or of the top ones of several."""
        tree = hierarchy(self._stories.session, starts, _TOP if starts[1:] else None)
        share, start = pl.col("window_share").round_sig_figs(3), pl.col("slot").cast(pl.Int64)
        leaves = tree.leaves.select("topic", "theme", "keywords", share, place=start).to_dicts()
        for leaf in leaves:
            if len(self._stories.withheld):
                leaf["keywords"] = self._keywords(leaf["place"])[leaf["topic"]]
            leaf |= self._homes(leaf["place"])[leaf["topic"]]
        links = [(int(a), int(b), round(height, 3)) for a, b, height, _ in tree.linkage.tolist()]
        return {"leaves": leaves, "linkage": links}

    def _homes_in(self, start: int) -> dict[int, dict[str, int | None]]:
        """Return each topic's `story`, the `place` of its slot, and where its window `begins`.

        Only the slot's own posts have their topic stored. One with none of those goes by its chain.
        """
        stories = self._stories
        begins, place = (
            self._starts.search_sorted(at) for at in (self._topics.window(start), start)
        )
        votes: dict[int, Counter[int | None]] = defaultdict(Counter)
        for topic, part, posts in stories.session.browsing.topics_and_parts(
            *stories.bounds(place, place)
        ):
            votes[topic][part and stories.story_of(part)] += posts
        topics = stories.with_story(stories.session.tables.read("topics", slot=start))
        likely = topics["story"].drop_nulls().unique().to_list()
        present, found = set(stories.story_slots("", likely, (begins, place))["story"]), {}
        for topic, story in topics["topic", "story"].rows():
            home = story if story in present else None
            if own := votes.get(topic):
                home, posts = max(own.items(), key=lambda pair: (pair[1], -(pair[0] or 2**62)))
                home = home if 2 * posts >= own.total() else None
            found[topic] = {"story": home, "place": place, "begins": begins}
        return found
