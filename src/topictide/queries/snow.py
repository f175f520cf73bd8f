"""A run in the submission format of the SNOW 2014 Data Challenge."""

import json
from itertools import islice

import polars as pl

from topictide.queries.shown_topics import ShownTopics
from topictide.queries.stories import Stories
from topictide.settings import preset_of
from topictide.store import zones

TOP_STORIES = 10
_TIME = "%d-%m-%Y %H:%M"
# What would end a field or a line, or be obeyed by a terminal.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+"
_COLUMNS = ("slot", "keywords", "headline", "typical_ids", "link", "image")


def submission(stories: Stories) -> str:
    """Return a line for each top row of each slot: time, headline, tags, post ids and images."""
    pages = stories.session.tables.read("previews").select("link", "title", page_image="image")
    rows = _top(stories, TOP_STORIES).join(pages, on="link", how="left", maintain_order="left")
    headline = pl.col("headline")
    if preset_of(stories.settings).submits_topics:
        # The paper's headline is the linked page's, and two topics can link to one page.
        title = pl.when(pl.struct("slot", "title").is_first_distinct()).then("title")
        headline = pl.coalesce(title, headline)
    ids = stories.session.texts.without_folders(rows["typical_ids"].explode().drop_nulls())
    fields = rows.select(
        zones.wall_clock(rows["slot"]).dt.to_string(_TIME),
        headline,
        pl.col("keywords").list.join(", "),
        pl.col("typical_ids").list.eval(pl.element().replace(ids)).list.join(", "),
        pl.coalesce("image", "page_image", pl.lit("")),
    ).select(pl.all().str.replace_all(_UNSAFE, " "))
    return "".join("\t".join(row) + "\n" for row in fields.iter_rows())


def top_links(stories: Stories, top: int) -> list[str]:
    """Return the links of each slot's `top` rows, the latest first."""
    links = _top(stories, top)["link"]
    if preset_of(stories.settings).submits_topics:
        links = pl.concat([_top_stories(stories, top)["link"], links])
    return links.drop_nulls().reverse().unique(maintain_order=True).to_list()


def _top(stories: Stories, top: int) -> pl.DataFrame:
    if preset_of(stories.settings).submits_topics and not stories.by_burst:
        return _top_topics(stories, top)
    return _top_stories(stories, top)


def _top_stories(stories: Stories, top: int) -> pl.DataFrame:
    rows = stories.shown(stories.timeline()).filter(pl.col("headline") != "")
    return rows.filter(pl.int_range(pl.len()).over("slot") < top).select(_COLUMNS)


def _top_topics(stories: Stories, top: int) -> pl.DataFrame:
    """As in the paper: a window's LDA topics by their share of its posts, with their top terms."""
    from topictide.view.descriptions import describe_again  # SciPy is slow to import.

    session, schema = (
        stories.session,
        stories.session.tables.read("timeline", chain=[])[[*_COLUMNS]].schema,
    )
    shown, rows = ShownTopics(stories), []
    slots = session.tables.read("modelled_slots").cast({"slot": int, "slot_end": int})
    for start, end in slots["slot", "slot_end"].rows():
        topics = dict(islice(((t, own) for t, own in enumerate(shown.of(start)) if own), top))
        if undescribed := session.excerpts.posts_of_topics(topics, shown.window(start), start, end):
            for _, headline, _, typical, link, image, _, topic in describe_again(
                session, undescribed
            ).words:
                rows.append((start, topics[topic], headline, json.loads(typical), link, image))
    return pl.DataFrame(rows, {**schema, "slot": pl.Int64}, orient="row").cast(schema)
