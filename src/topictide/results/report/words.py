"""The words of the posts, as numbers, so that a page can search and count them by itself."""

from typing import Any

import polars as pl

from topictide.results.report.census import MOST_VALUES, Census, field_column, word_lists
from topictide.results.stories import Stories
from topictide.text import stems


def index(stories: Stories, census: Census, every: int) -> dict[str, Any]:
    """Count the posts in groups, and give the words of one in `every`, drawn at random.

    A group's posts share their slot, stories, strand and values. `words` has one `texts` entry
    after another: the number of its copies, negated, and then its words' places in `vocabulary`.
    """
    held = census.members.sort("story").group_by("post").agg(stories="story")
    posts = census.posts.join(held, on="post", how="left").with_columns(
        pl.col("stories").fill_null([])
    )
    fields = {field: _commonest(posts[field_column(field)]) for field in census.fields}
    posts = posts.with_columns(
        _numbered(field_column(field), values) for field, values in fields.items()
    )
    keys = ["place", "stories", "strand", *map(field_column, fields)]
    sample = posts.filter(pl.col("draw") % every == 0)
    names = {
        id: name
        for id, name in stories.given_names.items()
        if id in stories and id not in stories.hidden
    }
    named = word_lists(list(names.values()))
    vocabulary = _commonest(pl.concat([sample["words"], named]), None)
    texts = (
        sample.group_by(*keys, _numbered("words", vocabulary, distinct=False))
        .agg(copies=pl.len().cast(pl.Int32))
        .sort(*keys, "words")
    )
    groups = (
        posts.group_by(keys)
        .agg(posts=pl.len())
        .join(texts.group_by(keys).agg(texts=pl.len()), on=keys, how="left", nulls_equal=True)
        .with_columns(pl.col("texts").fill_null(0))
        .sort(keys)
    )
    stream = texts.select(pl.concat_list(-pl.col("copies"), "words").explode()).to_series()
    numbered = named.to_frame("words").select(_numbered("words", vocabulary, distinct=False))
    word_stems = stems(vocabulary.str.replace_all(r"[.']", ""))
    return {
        "fields": [(field, values.to_list()) for field, values in fields.items()],
        "groups": groups.to_dict(as_series=False),
        "words": stream.drop_nulls().to_list(),
        "vocabulary": vocabulary.to_list(),
        "stems": word_stems.set(word_stems == vocabulary, "").to_list(),
        "names": list(zip(names, numbered["words"].to_list(), strict=True)),
    }


def _commonest(lists: pl.Series, most: int | None = MOST_VALUES) -> pl.Series:
    counts = lists.explode().drop_nulls().alias("item").value_counts()
    ordered = counts.cast({"item": pl.String}).sort("count", "item", descending=[True, False])
    return ordered["item"][:most]


def _numbered(column: str, items: pl.Series, distinct: bool = True) -> pl.Expr:
    """Replace each item of a list by its place. Any other gets the place after the last."""
    places = pl.int_range(len(items), dtype=pl.Int32, eager=True)
    text = pl.element().cast(pl.String)
    place = text.replace_strict(items, places, default=len(items), return_dtype=pl.Int32)
    return pl.col(column).list.eval(place.unique().sort() if distinct else place)
