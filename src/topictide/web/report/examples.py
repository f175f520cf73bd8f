"""The posts that a page quotes: typical ones, and some drawn at random."""

from typing import Any

import polars as pl

from topictide.queries.stories import Stories
from topictide.store import ids
from topictide.text.words import unescape
from topictide.web.report.scan import Scan

LONGEST_TEXT = 400
_LINKS_PER_POST = 3
_LONGEST_LINK = 2_000
_TYPICAL_OF_A_STRAND, _DRAWN_FROM_A_SLOT, _DRAWN_FROM_ALL = 3, 3, 8
_ALWAYS = float("inf")

# Picks have a row for each `post` in the list `kind` of the row `at` of a table, in the list's
# order. Those with the highest `claim` stay when there is no room for all.


def of_stories(scan: Scan, stories: pl.DataFrame) -> pl.DataFrame:
    return _drawn(_owned(_members(scan), stories, ["story"]), _DRAWN_FROM_ALL)


def of_rows(scan: Scan, rows: pl.DataFrame) -> pl.DataFrame:
    """Every row keeps its first typical post, so that every mark leads to one."""
    posts = _owned(_members(scan), rows, ["place", "story"])
    # The headline's own post comes first.
    ids = (
        rows.select(id=pl.concat_list("example_id", "typical_ids"))
        .with_row_index("at")
        .explode("id")
        .unique(maintain_order=True)
    )
    typical = ids.join(_likeliest(posts), on=["at", "id"], maintain_order="left")
    return pl.concat(
        [_claimed(typical, "typical", first=_ALWAYS), _drawn(posts, _DRAWN_FROM_A_SLOT)]
    )


def of_strand_rows(scan: Scan, rows: pl.DataFrame) -> pl.DataFrame:
    posts = _owned(scan.quotable.drop_nulls(["story", "strand"]), rows, ["place", "strand"])
    is_example = pl.col("id") == pl.lit(rows["example_id"]).gather(pl.col("at"))
    typical = (
        posts.sort("at", is_example, "score", "draw", descending=[False, True, True, False])
        .filter(pl.struct("at", "words").is_first_distinct())
        .filter(pl.int_range(pl.len()).over("at") < _TYPICAL_OF_A_STRAND)
    )
    return pl.concat(
        [_claimed(typical, "typical", first=_ALWAYS), _drawn(posts, _DRAWN_FROM_A_SLOT)]
    )


def of_summaries(scan: Scan, rows: pl.DataFrame) -> pl.DataFrame:
    # A fading story is told by the posts of the slot before too.
    first = pl.col("first").cast(pl.Int64) - pl.col("event").eq_missing("fading")
    wanted = rows.select("story", first, "last", id="post_ids").with_row_index("at").explode("id")
    posts = _members(scan).join(wanted, on=["story", "id"])
    found = _likeliest(posts.filter(pl.col("place").is_between("first", "last")))
    in_order = wanted.join(found, on=["at", "id"], maintain_order="left")
    return in_order.select("at", "post", kind=pl.lit("quoted"), claim=_ALWAYS)


def _members(scan: Scan) -> pl.DataFrame:
    return scan.members.join(scan.quotable.drop("story", "words"), on="post")


def _owned(posts: pl.DataFrame, table: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    return posts.join(table.select(*keys, "posts").with_row_index("at"), on=keys)


def _likeliest(posts: pl.DataFrame) -> pl.DataFrame:
    """Ids need not be unique."""
    return posts.sort("score", "draw", descending=True).unique(["at", "id"], keep="first")


def _drawn(posts: pl.DataFrame, most: int) -> pl.DataFrame:
    """Any start of a list is a simple random sample, so cutting it keeps it fair."""
    first = pl.int_range(pl.len()).over("at") < most
    return _claimed(posts.filter(pl.col("posts") > 1).sort("at", "draw").filter(first), "random")


def _claimed(posts: pl.DataFrame, kind: str, first: float | None = None) -> pl.DataFrame:
    order = pl.int_range(1, pl.len() + 1).over("at")
    claim = pl.col("posts") / (order**2 if first else order + 1)
    if first:
        claim = pl.when(order == 1).then(first).otherwise(claim)
    return posts.select("at", "post", kind=pl.lit(kind), claim=claim)


def within(picks: dict[str, pl.DataFrame], room: int) -> tuple[dict[str, pl.DataFrame], pl.Series]:
    """Keep about `room` posts. Return the picks that remain, and their posts' keys."""
    claims = pl.concat(picks.values()).group_by("post").agg(pl.max("claim"))["claim"]
    best_left_out = claims.sort(descending=True)[room] if room < len(claims) else 0
    stays = (pl.col("claim") > best_left_out) | (pl.col("claim") == _ALWAYS)
    kept = {table: rows.filter(stays) for table, rows in picks.items()}
    return kept, pl.concat(kept.values())["post"].unique()


def lists(picks: pl.DataFrame, rows: int, posts: pl.DataFrame, *kinds: str) -> dict[str, Any]:
    """Return a column for each kind of list, of places in `posts`."""
    places = posts.select("post").with_row_index("place")
    placed = picks.join(places, on="post", maintain_order="left")
    found = {
        kind: dict(placed.filter(kind=kind).group_by("at").agg("place").rows()) for kind in kinds
    }
    return {kind: [found[kind].get(at, []) for at in range(rows)] for kind in kinds}


def read(stories: Stories, keys: pl.Series) -> pl.DataFrame:
    """Return these posts as a page shows them, in time order."""
    link = pl.element().filter(pl.element().str.len_chars() <= _LONGEST_LINK)
    pieces = stories.session.tables.batches("posts", post=keys.to_list())
    return pl.concat(
        piece.select(
            "post",
            pl.Series("id", [*map(ids.without_folders, piece["id"], piece["source"])], pl.String),
            *("platform", "sentiment"),
            pl.col("time").dt.to_string("%Y-%m-%dT%H:%M"),
            pl.col("links").list.eval(link).list.head(_LINKS_PER_POST),
            *(shortened(piece[name]) for name in ("author", "title", "text")),
        )
        for piece in pieces
    )


def headlines(picks: pl.DataFrame, of_rows: pl.Series) -> pl.DataFrame:
    """Return each row's first typical `post`, with the row's `headline`."""
    first = picks.filter(pl.col("at").is_first_distinct(), kind="typical")
    return first.select("post", headline=of_rows.gather(first["at"]))


def without(posts: pl.DataFrame, headlines: pl.DataFrame) -> pl.DataFrame:
    """Leave out a text that the page can take from any row which that post heads."""
    agreed = headlines.unique().unique("post", keep="none")
    own = pl.when(pl.col("text").ne_missing(pl.col("headline"))).then("text")
    joined = posts.join(agreed, on="post", how="left", maintain_order="left")
    return joined.with_columns(own).drop("headline")


def shortened(texts: pl.Series) -> pl.Series:
    # Twitter's own texts have "&amp;" for "&".
    cut = (
        t if len(t) <= LONGEST_TEXT else t[: LONGEST_TEXT - 1] + "…" for t in texts.fill_null("")
    )
    return pl.Series(texts.name, [unescape(text) for text in cut], pl.String)
