"""The stories that a page has room for, with their appearances and typical posts."""

from typing import Any

import polars as pl

from topictide.records import SENTIMENTS
from topictide.results.stories import Stories
from topictide.slots import to_datetime
from topictide.text.words import unescape

Row = dict[str, Any]
LONGEST_TEXT = 400
_LINKS_PER_POST = 3
_LONGEST_LINK = 2_000
# The 100th largest story of the run matters as much as one that once ranked 10th in a slot.
_RUN_RANKS_PER_SLOT_RANK = 10


def chosen(overview: pl.DataFrame, timeline: pl.DataFrame, rows: int) -> pl.DataFrame:
    """Keep whole stories, the highest ranking first, until their appearances fill `rows`."""
    best = timeline.group_by("story").agg(best=pl.min("rank"))
    in_run = pl.col("posts").rank("ordinal", descending=True) / _RUN_RANKS_PER_SLOT_RANK
    return (
        overview.join(best, on="story")
        .sort(pl.min_horizontal("best", in_run), -pl.col("posts"), "story")
        .filter(pl.col("slots").cum_sum() - pl.col("slots") < rows)
        .drop("best", "first_slot", "last_slot", "peak_slot", "slots")
        .sort("story")
    )


def appearances(stories: Stories, timeline: pl.DataFrame, posts: int) -> list[Row]:
    """Give each row its top terms, its page's preview, and its part of about `posts` posts."""
    keys = ["slot", "story"]
    session, terms = stories.session, stories.terms(timeline["story"].unique().to_list())
    terms = terms.group_by(keys).agg(terms="term", weights=pl.col("weight").round_sig_figs(2))
    previews = session.tables.read("previews").select(
        "link", link_title=pl.col("title").str.head(LONGEST_TEXT), preview="image"
    )
    rows = (
        timeline.with_columns(typical_ids=_within_budget(timeline, posts))
        .join(terms, on=keys, how="left", maintain_order="left")
        .join(previews, on="link", how="left", maintain_order="left")
        .with_columns(
            pl.col("slot").cast(pl.Int64),
            pl.col("terms", "weights").fill_null([]),
            pl.col("share", *SENTIMENTS).round_sig_figs(4),
            image=pl.coalesce("image", "preview"),
        )
        .drop("preview", "example_id")
        .to_dicts()
    )
    for row in rows:
        slot, ids = row.pop("slot"), dict.fromkeys(row.pop("typical_ids"))
        found = (session.excerpts.post(id, slot, stories.chains_of(row["story"])) for id in ids)
        row["examples"] = [_example(post, stories.settings.timezone) for post in found]
    return rows


def _within_budget(timeline: pl.DataFrame, posts: int) -> pl.Series:
    """Every row keeps its first post, so that every mark leads to one. Large rows keep more."""
    order = pl.int_range(1, pl.len() + 1).over("row")
    claim = pl.when(order == 1).then(float("inf")).otherwise(pl.col("posts") / order**2)
    return (
        timeline.select("posts", "typical_ids")
        .with_row_index("row")
        .explode("typical_ids")
        .filter(claim.rank("ordinal", descending=True) <= max(posts, len(timeline)))
        .group_by("row", maintain_order=True)
        .agg("typical_ids")["typical_ids"]
    )


def _example(post: Row, timezone: str) -> Row:
    for name in ("title", "text", "author"):
        text = post[name] or ""
        cut = text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
        post[name] = unescape(cut)  # Twitter's own texts have "&amp;" for "&".
    return post | {
        "time": to_datetime(post["time"], timezone).isoformat(timespec="seconds"),
        "links": [link for link in post["links"] if len(link) <= _LONGEST_LINK][:_LINKS_PER_POST],
    }
