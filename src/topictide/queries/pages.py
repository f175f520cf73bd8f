"""What one screen shows: the overview, a slot, a story, a strand or a search."""

from math import ceil
from typing import Any

import polars as pl

from topictide import slots
from topictide.answers import (
    Entry,
    Hit,
    Link,
    Listing,
    Overview,
    Period,
    Row,
    SearchPage,
    Story,
    StoryPage,
    StrandPage,
    Strands,
    SubjectPage,
)
from topictide.queries import (
    fields,
    filters,
    history,
    ranking,
    silence,
    strands,
    subjects,
    validations,
)
from topictide.queries.stories import Stories
from topictide.records import STANDING

_NEWCOMERS = 3
_ROUTINE_NAMED = 3
_STANDING_PART = 3  # A list has a standing story for every so many of the `top`.
_MUCH = 0.2  # A story with this share of the posts is listed with its strands.


def overview(
    stories: Stories,
    top: int = 10,
    *,
    as_news: bool = True,
    with_latest: bool = True,
    since: Any = None,
    until: Any = None,
) -> Overview:
    """Without `as_news` the order is that of `--rank`, and no story is passed over."""
    period = filters.period(stories, since, until)
    listing, latest = _top_stories(stories, top, as_news, period), None
    broad = subjects.listed(stories, period), as_news and subjects.come_first(stories)
    if period is not None:
        return Overview(listing, None, [], *broad)
    if with_latest and len(stories.slots) > 1:
        latest = _slot(stories, stories.latest, (top + 1) // 2, as_news)
    return Overview(listing, latest, stories.session.tables.read("boilerplate").rows(), *broad)


def _top_stories(stories: Stories, top: int, as_news: bool, period: Period) -> Listing:
    ids, routine = ranking.top(stories, top, period) if as_news else ([], [])
    if not as_news:
        ids = ranking.by_size(stories, period)[:top]
    elif ids:
        standing = ranking.top_standing(stories, top // _STANDING_PART, period).stories
        ids = list(dict.fromkeys(ids + standing))
    else:
        ids, routine = routine[:top], []
    rows = stories.facts("") if period is None else stories.story_slots("", None, period)
    size = period, stories.posts_during(period), rows["story"].n_unique()
    if not ids:
        return Listing(*size, why_none=silence.reason(stories, period))
    labels = stories.labels(ids + routine[:_ROUTINE_NAMED], period)
    found = stories.during(ids, period, labels)
    events = [story for story in found if story.kind != STANDING or not as_news] or found
    entries = [
        Entry(rank, story, _large_strands(stories, story, top, period))
        for rank, story in enumerate(events + [one for one in found if one not in events], 1)
    ]
    named = {id: labels[id] for id in routine[:_ROUTINE_NAMED]}
    return Listing(*size, entries[: len(events)], entries[len(events) :], named, len(routine))


def slot(stories: Stories, time: Any, top: int = 10, *, as_news: bool = True) -> Listing:
    return _slot(stories, stories.place_of(time), top, as_news)


def _slot(stories: Stories, place: int, top: int, as_news: bool) -> Listing:
    period, marks = (place, place), ranking.marks(stories, place)
    size = period, stories.posts_during(period), len(marks)
    if not marks:
        return Listing(*size, why_none=silence.reason(stories, period))
    if as_news:
        ids, routine = ranking.top_of_slot(stories, top, place)
        ids, routine = (ids, routine) if ids else (routine[:top], [])
        ranks = {id: rank for rank, id in enumerate(ids, 1)}
    else:
        rows, routine = stories.shown(stories.counts(period)), []
        # What has just begun is news even while it is small.
        listed = pl.concat([rows[:top], rows[top:].filter(event="born")[:_NEWCOMERS]])
        ranks = dict(listed["story", "rank"].rows())
    labels = stories.labels([*ranks, *routine[:_ROUTINE_NAMED]], period)
    entries = [
        Entry(
            *(ranks[story.id], story, _large_strands(stories, story, top, period)),
            link_title=stories.session.previews.title(story.course[place]["link"]),
        )
        for story in stories.several(list(ranks), labels)
    ]
    named = {id: labels[id] for id in routine[:_ROUTINE_NAMED]}
    left = len(marks.keys() - stories.hidden) - len(ranks) - len(routine)
    return Listing(*size, entries, [], named, len(routine), left)


def _large_strands(stories: Stories, story: Story, top: int, period: Period) -> Strands | None:
    share = stories.cut_to(story, period).posts / stories.posts_during(period)
    if share < _MUCH:
        return None
    found = strands.of_story(stories, story.id, max(min(ceil(2 * share * top), top), 2), period)
    return found if found.total > 1 else None


def story(
    stories: Stories, wanted: Any, top: int = 10, *, since: Any = None, until: Any = None
) -> StoryPage:
    period = filters.period(stories, since, until)
    return _story(stories, stories.during([stories.find(wanted)], period)[0], top, period)


def _story(stories: Stories, story: Story, top: int, period: Period) -> StoryPage:
    parts = strands.of_story(stories, story.id, top, period)
    if period is not None:
        return StoryPage(story, period, parts)
    rows = stories.placed(stories.session.tables.read("merges", chain=story.chains))
    merges = [Link(*row) for row in rows["place", "chain", "merged_into"].rows()]
    chain_labels, splits = {}, _splits(stories, story.id)
    if merges:
        from topictide.queries import chains  # It loads the word lists.

        others = {id for merge in merges[:top] for id in merge[1:]} - {story.id}
        chain_labels = chains.labels(stories, [*others]) | {story.id: story.label}
    checked = validations.latest(stories).get(story.id)
    above = subjects.of_stories(stories, [story.id])["subject"]
    return StoryPage(
        *(story, period, parts, merges, splits, chain_labels),
        stories.labels([id for split in splits[:top] for id in split[1:]]),
        [change for change in history.changes(stories) if story.id in change.stories],
        story.id in stories.hidden,
        validations.sentence(stories, checked) if checked else "",
        next(iter(stories.shown(stories.facts("label", above)).rows()), None),
    )


def subject(
    stories: Stories, wanted: Any, top: int = 10, *, since: Any = None, until: Any = None
) -> SubjectPage:
    period, id = filters.period(stories, since, until), stories.find_subject(wanted)
    own = set(subjects.of_stories(stories).filter(subject=id)["story"])
    under = [story for story in ranking.by_size(stories, period) if story in own]
    found = stories.during(under[:top], period) if under else []
    first, last = stories.bounds(*period) if period else (-(2**62), 2**62)
    typical = [
        post | {"time": slots.to_instant(post["time"])}
        for post in subjects.typical_posts(stories, [id])
    ]
    checked = validations.latest(stories).get(id)
    return SubjectPage(
        *(subjects.listed(stories, period, [id])[0], period),
        [
            post | {"date": stories.date(post["time"])}
            for post in typical
            if first <= post["time"] < last
        ],
        *([Entry(rank, story) for rank, story in enumerate(found, 1)], len(under)),
        [change for change in history.changes(stories) if id in change.stories],
        id in stories.hidden,
        validations.sentence(stories, checked) if checked else "",
    )


def _splits(stories: Stories, story: int) -> list[Link]:
    """Return where the story came from, then the stories that came from it, the largest first."""
    found: dict[tuple[int, int], Link] = {}
    for split in history.splits(stories, stories.chains_of(story)):
        if story in split[1:]:
            found.setdefault(split[1:], split)
    sizes = dict(stories.facts("posts", (id for pair in found for id in pair)).rows())
    known = (split for split in found.values() if split.younger in sizes and split.older in sizes)
    return sorted(known, key=lambda split: (split.younger != story, -sizes[split.younger]))


def strand(stories: Stories, id: int, *, since: Any = None, until: Any = None) -> StrandPage:
    period = filters.period(stories, since, until)
    found = stories.cut_to(strands.several(stories, [id])[0], period)
    return StrandPage(found, stories.labels([row["story"] for row in found.course.values()]))


def search(
    stories: Stories, query: str, top: int = 10, *, since: Any = None, until: Any = None
) -> SearchPage:
    from topictide.queries.search import find  # It loads the word lists.

    period = filters.period(stories, since, until)
    rows, loose = find(stories, query, period)
    hits = [Hit(*row) for row in rows.head(1 + (top + 1) // 2).rows()]
    found = stories.during([hit.story for hit in hits], period) if hits else []
    entries = [Entry(at + 1, one, hit=hits[at]) for at, one in enumerate(found)]
    first = _story(stories, found[0], top, period) if found else None
    broad = find(stories, query, period, subjects=True).hits.filter(pl.col("why") != "mention")
    about = subjects.listed(stories, period, broad["story"].to_list()) if len(broad) else []
    return SearchPage(first, entries, len(rows), loose, about)


def breakdown(
    stories: Stories,
    by: Any,
    top: int = 10,
    *,
    story: Any = None,
    subject: Any = None,
    search: str | None = None,
    slot: Any = None,
    since: Any = None,
    until: Any = None,
) -> list[Row]:
    """Split by these fields the posts of one story, of a search's, or else of the top ones."""
    period = filters.period(stories, since, until)
    if slot is not None:
        period = (place := stories.place_of(slot)), place
    if subject is not None:
        story = stories.find_subject(subject)
    if story is not None:
        ids = [stories.cut_to(stories.story(story), period).id]
    elif search is not None:
        from topictide.queries.search import find

        ids = find(stories, search).hits["story"][:top].to_list()
    else:
        ids = ranking.top(stories, top, period).stories
    rows = fields.summed(stories, ids, fields.names_of(by), period)
    return rows.join(stories.facts("label", ids), on="story", maintain_order="left").to_dicts()


def paragraphs(stories: Stories, rows: list[Row], slot: Any = None) -> tuple[list[Row], Row]:
    """Add to the rows of a summary their places and labels. Also return the slot of a briefing."""
    ids, about = [row["chain"] for row in rows], Row()
    names = stories.session.texts.without_folders(id for row in rows for id in row["post_ids"])
    labels, marks, before = dict[int, str](), dict[int, str](), dict[int, int]()
    if slot is not None:
        period = (place := stories.place_of(slot)), place
        fading = [row["chain"] for row in rows if row["event"] == "fading"]
        labels = stories.labels(ids, period) | stories.labels(fading, (max(place - 1, 0), place))
        marks, earlier = ranking.marks(stories, place), stories.story_slots("posts", fading)
        before = dict(earlier.filter(place=place - 1)["story", "posts"].rows())
        about = {"place": place, "posts": stories.posts_during(period)}
        about["why_none"] = "" if marks else silence.reason(stories, period)
    return [
        row
        | {"label": labels.get(id), "mark": marks.get(id), "before": before.get(id)}
        | {"first": stories.place_of(row["slot"])}
        | {"last": stories.slots["slot_end"].search_sorted(row["slot_end"])}
        | {"post_ids": [names.get(post, post) for post in row["post_ids"]]}
        for id, row in zip(ids, rows, strict=True)
    ], about


def events(stories: Stories, time: Any) -> list[Row]:
    """Return a row for each chain of a slot, with its story, and then one for the slot."""
    period = (place := stories.place_of(time)), place
    start, end = (stories.iso(instant) for instant in stories.bounds(*period))
    rows, marks = stories.read("timeline", None, period).to_dicts(), ranking.marks(stories, place)
    ids = list(dict.fromkeys(row["story"] for row in rows if row["story"] in marks))
    labels, kinds, lines = stories.labels(ids, period), stories.kinds(ids), []
    for row in rows:
        # The analyst may have split all of a chain's posts off.
        id = row["story"] if row["story"] in marks else 0
        more = {"story": id or None, "label": labels.get(id), "kind": kinds.get(id)}
        more |= {"mark": marks.get(id), "hidden": id in stories.hidden, "slot": start}
        lines.append({"event": row["event"]} | row | more)
    posts, texts = stories.slots["posts", "texts"].row(place)
    counts = {"posts": posts, "texts": texts, "chains": len(rows)}
    return [*lines, {"event": "closed", "slot": start, "slot_end": end} | counts]


def slots_between(stories: Stories, start: int, end: int) -> list[str]:
    """Name the slots that begin in this stretch of stored time."""
    starts = stories.slots["slot"].cast(pl.Int64)
    return [stories.iso(time) for time in starts.filter(starts.is_between(start, end - 1))]


def subject_id(stories: Stories, wanted: Any) -> int:
    return stories.find_subject(wanted)


def labels(stories: Stories, wanted: list[Any]) -> dict[int, str]:
    return stories.labels([*map(stories.find, wanted)])


QUERIES = {
    query.__name__: query
    for query in (
        *(overview, slot, story, subject, strand, search, breakdown),
        *(paragraphs, events, slots_between, subject_id, labels),
    )
}
