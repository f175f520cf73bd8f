"""A run in the submission format of the SNOW 2014 Data Challenge."""

import polars as pl

from topictide.results import ranking
from topictide.settings import preset_of
from topictide.store import zones
from topictide.store.session import Session

TOP_STORIES = 10
_TIME = "%d-%m-%Y %H:%M"
# What would end a field or a line, or be obeyed by a terminal.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+"


def submission(session: Session, rank: str = "share") -> str:
    """Return a line for each top story of each slot: time, headline, tags, post ids and images."""
    pages = session.tables.read("previews").select("link", "title", page_image="image")
    stories = (
        ranking.timeline(session, rank)
        .filter(pl.col("rank") <= TOP_STORIES)
        .join(pages, on="link", how="left", maintain_order="left")
    )
    headline = pl.col("headline")
    if preset_of(session.settings).headlines_from_pages:
        # The paper's headline is the linked page's, and two stories can link to one page.
        title = pl.when(pl.struct("slot", "title").is_first_distinct()).then("title")
        headline = pl.coalesce(title, headline)
    fields = stories.select(
        zones.wall_clock(stories["slot"]).dt.to_string(_TIME),
        headline,
        pl.col("keywords", "typical_ids").list.join(", "),
        pl.coalesce("image", "page_image", pl.lit("")),
    ).select(pl.all().str.replace_all(_UNSAFE, " "))
    return "".join("\t".join(row) + "\n" for row in fields.iter_rows())
