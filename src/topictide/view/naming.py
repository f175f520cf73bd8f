"""What a group of posts is called over all its slots: keywords and a headline."""

import polars as pl

from topictide.answers import Period
from topictide.records import KEYWORDS
from topictide.text.lexicon import stems
from topictide.text.word_cache import WordCache
from topictide.text.words import split_words, to_terms
from topictide.view.reader import View

_SUBJECT_TERMS = 4
_BUSIEST_SLOTS = 8
_TERMS_PER_CHAIN = 30  # of which a chain's or a story's keywords are chosen
_STEMS = WordCache(lambda terms: stems(terms).to_list())
_STEMS_OF_SPELLINGS = WordCache(lambda words: stems(to_terms(words)).to_list())


def extents(key: str, timeline: pl.DataFrame) -> pl.DataFrame:
    """Return the posts and dates of each group that the column `key` names."""
    return timeline.group_by(key).agg(
        first_slot=pl.min("slot"),
        last_slot=pl.max("slot"),
        slots=pl.len().cast(pl.Int64),
        posts=pl.sum("posts"),
        peak_slot=pl.col("slot").sort_by("posts", "slot", descending=[True, False]).first(),
        peak_posts=pl.max("posts"),
    )


def story_keywords(view: View, stories: list[int], period: Period = None) -> pl.DataFrame:
    """Return the `weight` and `stem` of each `term` of these stories, heaviest first."""
    return pooled(heaviest(view.read("part_totals", stories, period)), "story")


def heaviest(terms: pl.DataFrame, *keys: str) -> pl.DataFrame:
    by_weight = terms.sort("chain", "weight", "term", descending=[False, True, False])
    return by_weight.filter(pl.int_range(pl.len()).over("chain", *keys) < _TERMS_PER_CHAIN)


def story_headlines(view: View, stories: list[int], period: Period = None) -> pl.DataFrame:
    """Return each story's `posts`, `texts` and `headline` in each slot."""
    rows = view.read("part_rows", stories, period, "slot chain rank posts texts headline")
    by_slot = view.speakers_first(rows).group_by("story", "slot")
    return by_slot.agg(pl.sum("posts", "texts"), pl.first("headline"))


def described(key: str, timeline: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """Return the `keywords` and `headline` of each group that `key` names. Terms are `pooled`."""
    found = terms.group_by(key).agg(keywords=pl.col("term").head(KEYWORDS))
    return headlines(key, timeline, found).join(found, on=key, how="left")


def pooled(terms: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """Add up the `weight` of a word's forms under its heaviest `term`, and sort by it."""
    return (
        terms.with_columns(stem=_looked_up(terms["term"], _STEMS))
        .sort("weight", "term", descending=[True, False])
        .group_by(*keys, "stem", maintain_order=True)
        .agg(pl.col("term").first(), pl.col("weight").sum())
        .sort("weight", "term", descending=[True, False])
    )


def headlines(key: str, timeline: pl.DataFrame, keywords: pl.DataFrame) -> pl.DataFrame:
    """Choose a `headline` by its slot's `posts` and the group's keywords in it.

    A long story's busiest slot can be about a side matter.
    """
    subjects = keywords.select(key, word=pl.col("keywords").list.head(_SUBJECT_TERMS))
    busiest = (
        timeline.select(key, "slot", "posts", "headline")
        .with_columns(posts=pl.col("posts") * (pl.col("headline") != ""))
        .sort(key, "slot")
        .filter(pl.col("posts").rank("ordinal", descending=True).over(key) <= _BUSIEST_SLOTS)
        .with_row_index("line")
    )
    words = busiest.select("line", key, word=split_words(busiest["headline"].to_list()))
    held = _stemmed(words).join(_stemmed(subjects), on=[key, "word"]).group_by("line").len()
    merit = pl.col("posts") * (pl.col("len").fill_null(0) + 0.5)
    return (
        busiest.join(held, on="line", how="left")
        .sort(merit, "line", descending=[True, False])
        .unique(key, keep="first")
        .select(key, "headline")
    )


def _stemmed(lists: pl.DataFrame) -> pl.DataFrame:
    words = lists.explode("word").drop_nulls()
    return words.with_columns(word=_looked_up(words["word"], _STEMS_OF_SPELLINGS)).unique()


def _looked_up(words: pl.Series, table: WordCache[str]) -> pl.Series:
    return words.replace_strict(table.of(words), return_dtype=pl.String)
