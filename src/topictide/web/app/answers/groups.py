"""One story, strand or subject, and the list of subjects."""

from typing import Any

import polars as pl

from topictide.answers import Period, Row
from topictide.errors import TopictideError
from topictide.queries import filters, history, strands
from topictide.queries import subjects as broad
from topictide.queries.stories import Stories
from topictide.records import SENTIMENTS, SUBJECTS
from topictide.web.app.answers.selecting import selection
from topictide.web.app.answers.shapes import cards, facts, lanes
from topictide.web.report import contents
from topictide.web.report.selection import NEWS, spellings

_DRAWN, _STRANDS, _STORIES_OF_A_SUBJECT = 8, 60, 30
_POSTS_SEEN = 2_000  # to tell a story's subject, or a subject's stories


def story(
    stories: Stories, id: Any, since: str | None = None, until: str | None = None
) -> Row | None:
    try:
        id = stories.find(id)
    except TopictideError:
        return None
    if id in stories.hidden or id > SUBJECTS:
        return None
    rows = stories.courses([id]).with_columns(pl.col("keywords").list.head(6), news=NEWS)
    columns = "place", "story", "posts", "headline", "keywords", "news", *SENTIMENTS
    chains = stories.chains_of(id)
    splits = [split for split in history.splits(stories, chains) if id in split[1:]]
    above = stories.facts("label", broad.of_stories(stories, [id])["subject"])
    return {
        "id": id,
        "stories": facts(stories, [id, *(other for split in splits for other in split[1:])]),
        "rows": rows[columns].to_dict(as_series=False),
        "chains": chains,
        "merges": contents.merges(stories, chain=chains),
        "splits": [{"place": at, "story": new, "from": old} for at, new, old in splits],
        "subject": next(iter(stories.shown(above).rename({"story": "id"}).to_dicts()), None),
        "random": _drawn(stories, id, since, until),
        "summaries": summaries(stories, subject="chain", story=id),
        "parts": parts(stories, id, since, until),
    }


def _drawn(
    stories: Stories, id: int, since: str | None = None, until: str | None = None
) -> list[Row]:
    chosen = selection(stories, id, since=since, until=until)[0]._replace(only_quotable=True)
    keys = stories.session.browsing.page(chosen, "random", 0, _DRAWN, stories.settings.seed)
    return sorted(cards(stories, keys), key=lambda post: post["time"])


def summaries(stories: Stories, **among: Any) -> list[Row]:
    texts, rows = stories.session.texts, contents.summaries(stories).filter(**among).to_dicts()
    return [
        row
        | {
            "quoted": cards(
                stories, [key for id in row["post_ids"] for key in texts.keys_of(id)[:1]]
            )
        }
        for row in rows
    ]


def parts(stories: Stories, id: int, since: str | None = None, until: str | None = None) -> Row:
    return strands_in(stories, id, filters.period(stories, since, until))


def strands_in(stories: Stories, id: int, period: Period) -> Row:
    """Return a story's largest strands with their rows in it, and the posts of all by slot."""
    rows = stories.placed(stories.read("part_strands", [id], period))
    rows = rows.group_by("place", "slot", "strand").agg(pl.sum("posts"))
    sizes = rows.group_by("strand").agg(pl.sum("posts")).sort(-pl.col("posts"), "strand")
    ids, tables = sizes["strand"][:_STRANDS].to_list(), stories.session.tables
    heads = tables.read("strand_headlines", strand=ids)
    own = rows.join(heads, on=["slot", "strand"]).drop("slot").sort("place")
    return {
        "story": id,
        "count": len(sizes),
        "posts": int(sizes["posts"].sum()),
        "strands": tables.read("strands", "strand label posts headline", strand=ids).to_dicts(),
        "rows": own.to_dict(as_series=False),
    }


def strand(stories: Stories, id: str) -> Row | None:
    try:
        (found,) = strands.several(stories, [int(id)])
    except (TopictideError, ValueError):
        return None
    rows = [
        {"place": place} | {name: row[name] for name in ("story", "posts", "authors", "headline")}
        for place, row in found.course.items()
    ]
    own = {
        "strand": found.id,
        "label": found.label,
        "posts": found.posts,
        "headline": found.headline,
    }
    return {
        "strand": own,
        "course": rows,
        "stories": facts(stories, (row["story"] for row in rows)),
    }


def subjects(stories: Stories) -> Row:
    listed = broad.listed(stories)
    ids, sizes = [one.id for one in listed], stories.slots["posts"].to_list()
    mains = stories.story_slots("posts", ids).select("story", "place", "posts")
    posts = {(id, place): count for id, place, count in mains.rows()}
    rows = [
        (one.id, place, posts.get((one.id, place), 0), round(share * sizes[place], 3))
        for one in listed
        for place, share in one.course.items()
    ]
    return {
        "subjects": [
            {name: value for name, value in one._asdict().items() if name != "course"}
            | {"spellings": written}
            for one, written in zip(listed, spellings(stories, ids), strict=True)
        ],
        "rows": dict(
            zip(("subject", "place", "posts", "shares"), zip(*rows, strict=True), strict=False)
        ),
    }


def subject(stories: Stories, id: int, since: str | None = None, until: str | None = None) -> Row:
    passages = broad.typical_posts(stories, [id])
    typical = cards(stories, [row["post"] for row in passages])
    for card, row in zip(typical, passages, strict=True):
        card["text"] = row["text"].removeprefix(f"{card['title']}\n")
    # Its stories are among those that some of its posts are in.
    some = stories.session.browsing.page(selection(stories, id)[0], "random", 0, _POSTS_SEEN)
    sizes = stories.shown(stories.of_posts(some))["story"].value_counts()
    likely = sizes.sort("count", "story", descending=True)["story"][: 2 * _STORIES_OF_A_SUBJECT]
    under = broad.of_stories(stories, likely.to_list()).filter(subject=id)["story"].to_list()
    period = filters.period(stories, since, until)
    return lanes(stories, under, period) | {
        "order": under,
        "typical": typical,
        "random": _drawn(stories, id, since, until),
    }


def called(stories: Stories, words: str, ids: list[int] | None = None) -> pl.DataFrame:
    """Return the stories with all these words in their id, label or keywords."""
    keywords = pl.col("keywords").list.join(" ")
    text = pl.concat_str(
        pl.lit("#") + pl.col("story").cast(str), "label", keywords, separator=" ", ignore_nulls=True
    )
    tests = (
        text.str.to_lowercase().str.contains(word, literal=True) for word in words.lower().split()
    )
    return stories.facts("label keywords posts", ids).filter(True, *tests)
