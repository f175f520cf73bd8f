"""The dendrograms that a page has room for."""

from collections.abc import Callable
from functools import cache
from typing import Any

import polars as pl

from topictide.queries.dendrogram import Hierarchy, hierarchy
from topictide.queries.shown_topics import ShownTopics
from topictide.queries.stories import Stories

# As in Figure 4 of Nutakki et al. (2014).
_WINDOWS, _TOP = 6, 10
_MOST_SLOTS = 300  # more would take longer than all the rest of the page

Tree = dict[str, Any]


def trees(
    stories: Stories, slots: pl.DataFrame, sizes: dict[int, int], leaves: int
) -> tuple[list[Tree], list[Tree]]:
    """Return the trees of the busiest windows, with about `leaves` leaves in all, and those of
    the top topics of the stretches of windows that hold them. `sizes` counts each slot's topics.
    """
    starts = slots["slot"].cast(pl.Int64).to_list()
    places = {start: place for place, start in enumerate(starts)}
    busiest = slots.sort("posts", "slot", descending=True)["slot"].cast(pl.Int64)
    chosen = set()
    for start in [start for start in busiest if start in sizes][:_MOST_SLOTS]:
        if leaves > 0:
            chosen.add(start)
            leaves -= sizes[start]
    modelled = sorted(sizes)
    ends = reversed(range(len(modelled), 1, -_WINDOWS))
    stretches = [modelled[max(end - _WINDOWS, 0) : end] for end in ends]
    keywords = cache(ShownTopics(stories).of)

    def tree(slots: int | list[int], top: int | None) -> Tree:
        return _plain(stories, hierarchy(stories.session, slots, top), places, keywords)

    windows = [tree(start, None) for start in sorted(chosen)]
    return windows, [tree(stretch, _TOP) for stretch in stretches if chosen & set(stretch)]


def _plain(
    stories: Stories,
    tree: Hierarchy,
    places: dict[int, int],
    keywords: Callable[[int], list[list[str]]],
) -> Tree:
    columns = ("topic", "theme", "story", "keywords", pl.col("window_share").round_sig_figs(3))
    leaves = (
        stories.with_story(tree.leaves)
        .select(*columns, place=pl.col("slot").cast(pl.Int64))
        .to_dicts()
    )
    for leaf in leaves:
        if len(stories.withheld):
            leaf["keywords"] = keywords(leaf["place"])[leaf["topic"]]
        leaf["place"] = places[leaf["place"]]
    return {
        "leaves": leaves,
        "linkage": [
            (int(a), int(b), round(height, 3)) for a, b, height, _ in tree.linkage.tolist()
        ],
    }
