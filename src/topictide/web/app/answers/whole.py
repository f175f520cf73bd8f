"""The run as a whole: its slots, its leading stories, a front page and a dendrogram."""

from collections import Counter
from typing import Any

import polars as pl

from topictide.answers import Period
from topictide.queries import filters, ranking, silence
from topictide.queries.export import times_as_text
from topictide.queries.stories import Stories
from topictide.queries.subjects import come_first
from topictide.records import SENTIMENTS
from topictide.web.app.answers import counts, groups
from topictide.web.app.answers.selecting import fields_of
from topictide.web.app.answers.shapes import facts, lanes
from topictide.web.report import about as origins
from topictide.web.report import selection, trees
from topictide.web.report.scan import MOST_VALUES

# So many of each kind are drawn as lanes. The rest are in the list of all stories.
_LANES = {"defined": 36, "event": 30, "standing": 21, "routine": 15}
_LARGEST, _ON_A_PAGE, _ON_A_FRONT_PAGE, _LEADING = 45, 50, 38, 10
_MOST_EXPLAINED = 20  # slots without a story
_LARGE_SHARE = 0.2


def core(stories: Stories) -> dict[str, Any]:
    session = stories.session
    sizes = session.browsing.slot_sizes([*stories.defined], [*stories.hidden])
    of_slots = {slot: own for slot, *own in sizes}
    starts = stories.slots["slot"].cast(pl.Int64)
    found, assigned = zip(*(of_slots.get(start, (0, 0)) for start in starts), (0, 0), strict=True)
    empty = [place for place, count in enumerate(found[:-1]) if not count][:_MOST_EXPLAINED]
    why = {place: silence.reason(stories, (place, place)) for place in empty}
    slots = times_as_text(stories.slots).select("posts", "partial", start="slot", end="slot_end")
    authors = len(session.index.authors_of_over(0, most=MOST_VALUES + 1))
    subjects = [id for id in stories.subjects() if id not in stories.hidden]
    hidden = len(stories.facts("", stories.hidden.difference(stories.subjects())))
    modelled = session.tables.read("modelled_slots")["slot"].implode()
    return origins.basics(stories) | {
        "title": stories.name.removesuffix(".tide"),
        "file": stories.name,
        "slots": slots.to_dict(as_series=False)
        | {"stories": found[:-1], "assigned": assigned[:-1]}
        | {
            "why": [
                why.get(place, "its posts have too little in common") for place in range(len(slots))
            ]
        },
        "fields": ["author"] * (2 <= authors <= MOST_VALUES),
        "allFields": [*fields_of(stories)],
        "subjects": len(subjects),
        "subjectsLead": come_first(stories),
        "totals": {"stories": session.view.count_stories() - hidden, "posts": stories.posts},
        "tree_slots": stories.slots.filter(pl.col("slot").is_in(modelled))["place"].to_list(),
        "isUnfinished": stories.unfinished or not session.view.are_current(),
        "isOlder": session.is_older,
    }


def about(stories: Stories) -> dict[str, Any]:
    return origins.about(stories)


def _sized(stories: Stories, since: str | None, until: str | None) -> tuple[Period, pl.DataFrame]:
    """Return the shown stories with their `posts` in a period, the most newsworthy first."""
    period = filters.period(stories, since, until)
    rows = stories.shown(ranking.by_worth(stories, period))
    if period is None:
        return period, rows.join(stories.facts("posts"), on="story", maintain_order="left")
    own = stories.story_slots("posts", None, period)
    for cut in counts.cuts(stories, since, until):
        sizes = [cut["of"].get(f"story {id}", 0) for id in own["story"]]
        own = own.with_columns(
            posts=pl.when(place=cut["place"])
            .then(pl.Series(sizes, dtype=pl.Int64))
            .otherwise("posts")
        )
    sums = own.group_by("story").agg(pl.sum("posts")).filter(pl.col("posts") > 0)
    return period, rows.join(sums, on="story", maintain_order="left")


def leading(
    stories: Stories, since: str | None = None, until: str | None = None, by_size: bool = False
) -> dict[str, Any]:
    period, rows = _sized(stories, since, until)
    chosen = rows.filter(
        pl.int_range(pl.len()).over("kind")
        < pl.col("kind").replace_strict(_LANES, return_dtype=pl.Int64)
    )
    if by_size:
        chosen = rows.sort("posts", descending=True, maintain_order=True).head(_LARGEST)
    ids = chosen["story"].to_list()
    return lanes(stories, ids, period) | {"order": ids, "kinds": Counter(rows["kind"])}


def listing(
    stories: Stories,
    since: str | None = None,
    until: str | None = None,
    kind: str | None = None,
    words: str = "",
    by_size: bool = False,
    page: int = 1,
) -> dict[str, Any]:
    """Return one page of all the stories, perhaps of those with some words in label or keywords."""
    period, rows = _sized(stories, since, until)
    rows = rows.filter(kind=kind) if kind else rows
    if words.strip():
        rows = rows.join(
            groups.called(stories, words), on="story", how="semi", maintain_order="left"
        )
    order = -pl.col("posts").cast(pl.Int64) if by_size else pl.col("kind") == "routine"
    rows = rows.sort(order, maintain_order=True)
    ids = rows["story"].slice(max(page - 1, 0) * _ON_A_PAGE, _ON_A_PAGE).to_list()
    return lanes(stories, ids, period) | {"order": ids, "total": len(rows), "step": _ON_A_PAGE}


def front(stories: Stories, place: int) -> dict[str, Any]:
    """Return the first stories of a slot, and the first with each mark."""
    period, top = (place, place), ranking.top_of_slot(stories, _LEADING, place).stories
    ranked = stories.shown(ranking.by_worth(stories, period)).with_columns(news=selection.NEWS)
    is_routine = pl.col("kind") == "routine"
    first = ranked.filter(pl.int_range(pl.len()).over("news", is_routine) < _ON_A_FRONT_PAGE)
    ids = [*dict.fromkeys([*top, *first["story"]])]
    labels, whole = stories.labels(top, period), stories.labels(top)
    rows = selection.with_links(
        stories, stories.courses(ids, period), slot=[stories.bounds(*period)[0]]
    )
    parts = {chain: id for id in ids for chain in stories.chains_of(id)}
    authors = stories.session.tables.authors(parts, slot=stories.bounds(*period)[0])
    columns = "place", "story", "posts", "authors", "headline", "keywords", "link", "image"
    own = rows.join(authors, on="story").select(*columns, *SENTIMENTS, news=selection.NEWS)
    found = own.rows_by_key("story", named=True, unique=True, include_key=True)
    large = [
        id
        for id, row in found.items()
        if row["posts"] >= _LARGE_SHARE * stories.posts_during(period)
    ]
    summaries = groups.summaries(stories, subject="slot", first=place)
    return {
        "stories": facts(stories, [*ids, *(row["story"] for row in summaries)]),
        "front": [
            found[id] | {"label": labels.get(id) if labels.get(id) != whole.get(id) else None}
            for id in ids
            if id in found
        ],
        "marks": {"": len(ranked)} | Counter(ranked["news"].drop_nulls()),
        "parts": [groups.strands_in(stories, id, period) for id in large],
        "summaries": summaries,
    }


def tree(stories: Stories, places: list[int]) -> dict[str, Any]:
    starts = [stories.slots["slot"].cast(pl.Int64)[place] for place in places]
    found = trees.Trees(stories).of(starts)
    return found | {"stories": facts(stories, (leaf["story"] for leaf in found["leaves"]))}
