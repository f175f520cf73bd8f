"""Counts over time: of part of a slot, of a query, by a field; who led; and the tests."""

from collections import Counter, defaultdict
from typing import Any

import polars as pl

from topictide.answers import Row
from topictide.errors import TopictideError
from topictide.queries import filters
from topictide.queries.stories import Stories
from topictide.records import SUBJECTS
from topictide.store import zones
from topictide.store.browsing import Selection
from topictide.web.app.answers.selecting import field_named, selection
from topictide.web.app.answers.shapes import cards, lanes
from topictide.web.report.scan import MOST_VALUES

_HITS, _TESTS_SHOWN = 40, 60


def cuts(stories: Stories, since: str | None, until: str | None) -> list[Row]:
    """Count what a period has of the slots that it begins or ends inside."""
    times, found = filters.times(stories, since, until), []
    for place in dict.fromkeys(stories.overlapping(times)):
        start, end = stories.bounds(place, place)
        if (own := range(max(start, times.start), min(end, times.stop))) == range(start, end):
            continue
        rows, of = stories.session.browsing.of_times(own), defaultdict[str, float](int)
        for part, strand, posts in rows["parts"]:
            id, kind = stories.story_of(part), "subject" if part > SUBJECTS else "story"
            of[f"{kind} {id}"] += posts
            of[f"part {id} {strand}"] += posts
            of["assigned"] += posts * (part < SUBJECTS and id not in stories.defined)
        for _, strand, posts in rows["strands"]:
            of[f"strand {strand}"] += posts
            of["posts"] += posts
        for part, _, share in rows["shares"]:
            of[f"shares {stories.story_of(part)}"] += share
        found.append({"place": place, "of": of})
    return found


def _places(stories: Stories) -> dict[int, int]:
    return dict(stories.slots.select(pl.col("slot").cast(pl.Int64), "place").rows())


def count(stories: Stories, **which: Any) -> Row:
    try:
        chosen = selection(stories, **which)[0]
    except TopictideError as error:
        return {"rows": [], "fault": f"{error}."}
    return {"rows": _by_place(stories, chosen)}


def _by_place(stories: Stories, chosen: Selection) -> list[tuple[int, int]]:
    places, rows = _places(stories), stories.session.browsing.by_slot(chosen)
    return [(places[slot], posts) for slot, posts in rows if slot in places]


def split(stories: Stories, field: str, **which: Any) -> list[Row]:
    """Return the `rows` of the commonest values, with the `totals` of all their posts."""
    browsing, places, by = stories.session.browsing, _places(stories), field_named(stories, field)
    period = selection(stories, since=which.get("since"), until=which.get("until"))[0]
    chosen = {"rows": selection(stories, **which)[0], "totals": period}
    counted = {name: browsing.by_value(own, by, "slots") for name, own in chosen.items()}
    sizes = Counter[str | None]()
    for value, _, posts in counted["totals"]:
        sizes[value] += posts
    names = {value: value for value, _ in sizes.most_common(MOST_VALUES)} | {None: f"No {field}"}
    found: dict[str | None, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for name, rows in counted.items():
        for value, slot, posts in rows:
            found[names.get(value, "All others")][name][places[slot]] += posts
    return [
        {"value": value} | {name: sorted(own[name].items()) for name in chosen}
        for value, own in found.items()
        if own["rows"]
    ]


def search(stories: Stories, term: str) -> Row:
    from topictide.queries.search import find  # It loads the word lists.

    try:
        (chosen, matches), (hits, loose) = selection(stories, term=term), find(stories, term)
    except TopictideError as error:
        return {"rows": [], "fault": f"{error}."}
    assert matches is not None
    shown = hits.head(_HITS)
    ids = shown["story"].to_list()
    posts = stories.placed(stories.of_posts(matches["post"].to_list())).filter(
        pl.col("story").is_in(ids)
    )
    rows = posts.group_by("story", "place").len().sort("place").rows_by_key("story")
    # Each is quoted by a post that matches, from the slot that has most of those.
    quotable = posts.filter(~pl.col("post").is_in(stories.withheld.implode()))
    quotes = quotable.sort(-pl.len().over("story", "place").cast(int), "place", "post").unique(
        "story", keep="first"
    )
    texts = {card["post"]: card for card in cards(stories, quotes["post"].to_list(), matches)}
    quoted = {
        id: texts[post] | {"place": place}
        for id, post, place in quotes["story", "post", "place"].rows()
    }
    found = [
        {"story": id, "matches": matching, "why": why, "spellings": words}
        | {"rows": rows.get(id, []), "quote": quoted.get(id)}
        for id, matching, why, words in shown.rows()
    ]
    number = term.strip().removeprefix("#")
    ids += (
        [stories.story_of(int(number))]
        if number.isascii() and number.isdigit() and len(number) < 10
        else []
    )
    return {
        "count": _by_place(stories, chosen),
        "hits": found,
        "loose": loose,
        "leftOut": len(hits) - len(shown),
    } | lanes(stories, ids)


def leaders(stories: Stories, field: str, **which: Any) -> list[Row]:
    from topictide.analysis.leaders import ranked

    browsing, by = stories.session.browsing, field_named(stories, field)
    chosen, kind = selection(stories, **which)[0], stories.slots["slot"].dtype

    def frame(rows: list[Any], *times: str, more: tuple[str, ...] = ()) -> pl.DataFrame:
        schema = pl.Schema({"value": pl.String()} | dict.fromkeys((*times, *more), pl.Int64()))
        return (
            pl.DataFrame(rows, schema, orient="row").drop_nulls().cast(dict.fromkeys(times, kind))
        )

    posts = frame(browsing.by_value(chosen, by, "times"), "time").with_columns(story=0)
    if posts.is_empty():
        return []
    extents = browsing.by_value(Selection(), by, "extent")
    coverage = frame(extents, "covered_from", "covered_to", more=("total",))
    size = pl.select(story=0, posts=browsing.count(chosen)[0])
    rows = ranked(stories, posts, coverage, size).head(MOST_VALUES)
    times = (zones.as_text(rows[name]) for name in ("first_time", "covered_from"))
    return rows.select(
        "value", "posts", "starts_later", pl.col("lag").dt.total_seconds(), *times
    ).to_dicts()


def tests(stories: Stories, **options: Any) -> Row:
    """Of each contrast among stories, only the surest rows are drawn."""
    from topictide.analysis.trends import trends

    table, assumptions = trends(stories, **options)
    surest = table.filter(pl.col("p").fill_null(2).rank("ordinal").over("contrast") <= _TESTS_SHOWN)
    rows = table if "subject" in table.columns else surest
    return {"rows": rows.to_dicts(), "assumptions": assumptions, "total": len(table)}
