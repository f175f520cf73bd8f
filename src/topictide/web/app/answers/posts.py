"""The posts themselves: a page of any of them, or a few of one slot."""

from typing import Any

import polars as pl

from topictide.answers import Row
from topictide.queries.stories import Stories
from topictide.settings import checked, one_of
from topictide.store.browsing import ORDERS
from topictide.web.app.answers.selecting import field_named, selection
from topictide.web.app.answers.shapes import cards, facts
from topictide.web.report.selection import with_links

_ON_A_PAGE, _DRAWN, _TYPICAL, _VALUES = 25, 3, 5, 200


def posts(stories: Stories, order: str = "time", page: int = 1, seed: int = 0, **which: Any) -> Row:
    order = checked("order", order, lambda given: one_of(given, ORDERS))
    browsing, (chosen, matches) = stories.session.browsing, selection(stories, **which)
    total = browsing.count(chosen)[0] if any(chosen) or matches is not None else stories.posts
    page = min(max(page, 1), max(-(-total // _ON_A_PAGE), 1))
    keys = browsing.page(chosen, order, (page - 1) * _ON_A_PAGE, _ON_A_PAGE, seed)
    found, of = cards(stories, keys, matches), None
    if chosen.strand is not None:
        (label,) = stories.session.tables.read("strands", "label", strand=[chosen.strand]).row(0)
        of = {"type": "strand", "id": chosen.strand, "label": label}
    elif chosen.parts:
        kind = "subject" if chosen.parts[0] in stories.subjects() else "story"
        of = {"type": kind, "id": chosen.parts[0], "label": stories.label(chosen.parts[0])}
    named = facts(stories, (post["story"] for post in found))
    return {
        "posts": found,
        "total": total,
        "page": page,
        "step": _ON_A_PAGE,
        "of": of,
        "stories": named,
    }


def reading(
    stories: Stories, place: int, story: int | None = None, strand: int | None = None
) -> Row:
    """Return a row's typical posts, and some at random."""
    browsing, (start, end) = stories.session.browsing, stories.bounds(place, place)
    chosen = selection(stories, story, strand)[0]._replace(slots=(start, start))
    quotable, facts_of_row = chosen._replace(only_quotable=True), Row()
    typical = browsing.page(quotable, "typical", 0, _TYPICAL)
    if story is not None:
        row = with_links(
            stories, stories.courses([story], (place, place)), chain=chosen.parts, slot=[start]
        )
        facts_of_row = row.select("link", "link_title", "image").row(0, named=True)
        facts_of_row["authors"] = browsing.count(chosen._replace(times=range(start, end)))[1]
        ids = (
            row.select(pl.concat_list("example_id", "typical_ids").explode())
            .to_series()
            .drop_nulls()
        )
        keys = [
            key
            for id in ids.unique(maintain_order=True)
            for key in stories.session.texts.keys_of(id)
        ]
        own = browsing.page(quotable._replace(keys=keys), "typical", 0, -1)
        typical = [key for key in keys if key in own] or typical
    drawn = browsing.page(quotable, "random", 0, _DRAWN, stories.settings.seed)
    random = sorted(cards(stories, drawn), key=lambda post: post["time"])
    return facts_of_row | {"typical": cards(stories, typical), "random": random}


def values(stories: Stories, field: str) -> list[str]:
    return stories.session.browsing.usual_values(field_named(stories, field), _VALUES)
