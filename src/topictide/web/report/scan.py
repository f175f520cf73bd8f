"""One pass over the posts, for what a page needs of all of them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from topictide.errors import TopictideError
from topictide.queries import tables
from topictide.queries.stories import Stories
from topictide.store import ids, zones
from topictide.text.search.words import words_of

MOST_VALUES = 30  # of a field; the rest count as one
_LONGEST_VALUE = 200


class Scan(NamedTuple):
    # Each counted post: `post id time place day story strand score words is_withheld`, its place in
    # a random order as `draw`, and a list of values for each field, under its `field_column`.
    posts: pl.DataFrame
    members: pl.DataFrame  # `post story`, for each story that holds a post
    fields: list[str]

    @property
    def quotable(self) -> pl.DataFrame:
        return self.posts.filter(~pl.col("is_withheld"))


def field_column(field: str) -> str:
    return f"by {field}"


def take(stories: Stories, by: Sequence[str] | None) -> Scan:
    """Without `by`, authors are a field if they are few enough to be outlets."""
    fields = ["author"] if by is None else list(by)
    pieces = [
        _piece(stories, own, kept, fields) for own, kept in tables.posts(stories, in_full=False)
    ]
    posts = stories.placed(pl.concat(pieces))
    # A reader's dates can part a slot that is longer than a day.
    day, first = (zones.wall_clock(posts[name]).dt.date() for name in ("time", "slot"))
    posts = posts.drop("slot").with_columns(day=(day - first).dt.total_days())
    if by is None and not 2 <= posts[field_column("author")].n_unique() <= MOST_VALUES:
        posts, fields = posts.drop(field_column("author")), []
    draw = np.random.default_rng(stories.settings.seed).permutation(len(posts))
    members = stories.read("members", None, columns="post chain").select("post", "story")
    is_withheld = pl.col("post").is_in(stories.withheld.implode())
    return Scan(posts.with_columns(draw=draw, is_withheld=is_withheld), members, fields)


def word_lists(texts: list[str]) -> pl.Series:
    """Return each text's words, as a search reads them."""
    words = words_of(texts).group_by("text").agg(pl.col("word").cast(pl.Categorical))
    numbers = pl.select(text=pl.int_range(len(texts), dtype=pl.UInt32))
    return numbers.join(words, on="text", how="left", maintain_order="left")["word"].fill_null([])


def _piece(
    stories: Stories, own: pl.DataFrame, kept: dict[str, pl.Series], fields: list[str]
) -> pl.DataFrame:
    texts = own.select(pl.concat_str("title", "text", separator="\n", ignore_nulls=True))
    distinct = texts.to_series().unique()
    words = word_lists(distinct.to_list()).gather(_places(texts.to_series(), distinct))
    values = {field_column(field): _values(stories, own, kept, field) for field in fields}
    return (
        own.select("post", "id", "time", "slot", "story", "strand", "score")
        .with_columns(words=words, **values)
        .filter(own["is_counted"])
    )


def _places(values: pl.Series, among: pl.Series) -> pl.Series:
    return values.replace_strict(
        among, pl.int_range(len(among), eager=True), return_dtype=pl.Int64
    ).cast(pl.Int64)


def _values(
    stories: Stories, own: pl.DataFrame, kept: dict[str, pl.Series], field: str
) -> pl.Series:
    # A page is sent to others, so it gives an input's name but not its folder or query.
    names = {
        s: re.sub(r"[?#].*|^(?!https?:).*[/\\]|(?<=//)[^/]*@", "", s) for s in set(own["source"])
    }
    known = {"author": own["author"], "source": own["source"].replace(names)}
    known |= ({"sentiment": own["sentiment"]} if stories.settings.sentiment else {}) | kept
    if field not in known:
        raise TopictideError(
            f"--by {field}: give one of {', '.join(known)}; "
            "other fields are kept with `topictide run --keep-field`"
        )
    values = known[field]
    if field.endswith("document") and stories.settings.passages:
        values = pl.Series(
            map(ids.without_folders, values.fill_null(""), own["source"]), dtype=pl.String
        )
    if values.dtype != pl.List:
        values = values.cast(pl.String).reshape((-1, 1)).cast(pl.List(pl.String))
    items = pl.element().drop_nulls().str.head(_LONGEST_VALUE).unique().sort()
    return values.fill_null([]).list.eval(items)
