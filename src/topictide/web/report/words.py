"""Which posts have the words that a page shows, so that it can search and count by itself.

A page is sent on, so it must not hold the text of posts that it doesn't quote. Of those it gets
only the words that it shows elsewhere, and their order only within phrases that it shows.
"""

from collections.abc import Iterator
from typing import Any

import polars as pl

from topictide.queries.stories import Stories
from topictide.text import stems
from topictide.text.compounds import parts_of
from topictide.text.languages.vietnamese import has_tones
from topictide.text.search.words import inner_stems
from topictide.web.report.scan import MOST_VALUES, Scan, field_column, word_lists

_SHOWN = ("label", "headline", "keywords", "title", "text")
_BREAK = ""  # the first entry of the vocabulary, which stands between two phrases


def shown_texts(part: Any, is_shown: bool = False) -> Iterator[str]:
    """Yield what a reader can see of the posts in these parts of a page."""
    if isinstance(part, dict):
        for name, value in part.items():
            yield from shown_texts(value, name in _SHOWN)
    elif isinstance(part, list) and (is_shown or isinstance(next(iter(part), None), dict)):
        for item in part:
            yield from shown_texts(item, is_shown)
    elif isinstance(part, str) and is_shown:
        yield part


class Shown:
    """The stems in some texts, and the pairs of them that stand side by side."""

    def __init__(self, texts: set[str]) -> None:
        words = _stemmed(word_lists(list(texts)))
        self.stems, self.pairs = words["stem"].unique(), words["before", "stem"].unique()

    def phrases(self, lists: pl.Series) -> pl.DataFrame:
        """Cut each `text`'s words into the distinct `phrase`s that are shown, in no order."""
        words = (
            _stemmed(self._with_parts(lists))
            .filter(pl.col("stem").is_in(self.stems.implode()))
            .join(
                self.pairs.with_columns(follows=True),
                on=["before", "stem"],
                how="left",
                maintain_order="left",
            )
            .with_columns(number=pl.col("follows").is_null().cum_sum())
        )
        return words.group_by("text", "number").agg(phrase="word").drop("number")

    def _with_parts(self, lists: pl.Series) -> pl.Series:
        """Put its parts in place of a compound that is not shown, since they may be."""
        words = lists.explode().drop_nulls().unique().cast(pl.String)
        words = words.filter(~_stems(words).is_in(self.stems.cast(pl.String).implode()))
        parts = parts_of(words).group_by("owner").agg(pl.col("part").str.join(" "))
        if parts.is_empty():
            return lists
        spaced = pl.element().cast(pl.String).replace(words.gather(parts["owner"]), parts["part"])
        return lists.list.eval(spaced).list.join(" ").str.split(" ").cast(lists.dtype)


def _stemmed(lists: pl.Series) -> pl.DataFrame:
    """Return each `word` of each `text`, with its `stem` and that of the word `before` it."""
    words = lists.to_frame("word").with_row_index("text").explode("word").drop_nulls()
    spellings = words["word"].unique()
    known = spellings.to_frame().with_columns(stem=_stems(spellings.cast(str)).cast(pl.Categorical))
    is_first = pl.col("text") != pl.col("text").shift()
    return words.join(known, on="word", maintain_order="left").with_columns(
        before=pl.when(~is_first).then(pl.col("stem").shift())
    )


def _stems(words: pl.Series) -> pl.Series:
    return stems(words.str.replace_all(r"[.']", ""))


def index(stories: Stories, scan: Scan, shown: Shown, every: int) -> dict[str, Any]:
    """Count the posts in groups, and give the words of one in `every`, drawn at random.

    A group's posts share their slot, day, stories, strand and values. `words` has one `texts` entry
    after another: the number of its copies, negated, and then its words' places in `vocabulary`.
    """
    held = scan.members.sort("story").group_by("post").agg(stories="story")
    posts = scan.posts.join(held, on="post", how="left").with_columns(
        pl.col("stories").fill_null([])
    )
    fields = {field: _commonest(scan.quotable[field_column(field)]) for field in scan.fields}
    posts = posts.with_columns(
        _numbered(field_column(field), values).list.unique().list.sort()
        for field, values in fields.items()
    )
    keys = ["place", "day", "stories", "strand", *map(field_column, fields)]
    sample = posts.filter(pl.col("draw") % every == 0, ~pl.col("is_withheld"))
    texts = sample.group_by(*keys, "words").agg(copies=pl.len().cast(pl.Int32))
    names = {id: name for id, name in stories.given_names.items() if id not in stories.hidden}
    named, phrases = word_lists(list(names.values())), shown.phrases(texts["words"])
    vocabulary = _commonest(pl.concat([phrases["phrase"], named]), None)
    vocabulary = pl.concat([pl.Series([_BREAK]), vocabulary])
    words = (
        phrases.select("text", pl.concat_list(_numbered("phrase", vocabulary), pl.lit(0, pl.Int32)))
        .unique()
        .sort("text", "phrase")
        .explode("phrase")
        .group_by("text")
        .agg(words="phrase")
    )
    texts = (
        texts.drop("words")
        .with_row_index("text")
        .join(words, on="text", how="left")
        .group_by(*keys, pl.col("words").fill_null([]))
        .agg(pl.sum("copies"))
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
    numbered = named.to_frame("words").select(_numbered("words", vocabulary))
    word_stems = _stems(vocabulary)
    return {
        "fields": [(field, values.to_list()) for field, values in fields.items()],
        "groups": groups.to_dict(as_series=False),
        "words": stream.drop_nulls().to_list(),
        "vocabulary": vocabulary.to_list(),
        "stems": word_stems.set(word_stems == vocabulary, "").to_list(),
        "parts": [(at, own.split()) for at, own in enumerate(inner_stems(vocabulary)) if own],
        "toned": has_tones(vocabulary).arg_true().to_list(),
        "names": list(zip(names, numbered["words"].to_list(), strict=True)),
    }


def _commonest(lists: pl.Series, most: int | None = MOST_VALUES) -> pl.Series:
    counts = lists.explode().drop_nulls().alias("item").value_counts()
    ordered = counts.cast({"item": pl.String}).sort("count", "item", descending=[True, False])
    return ordered["item"][:most]


def _numbered(column: str, items: pl.Series) -> pl.Expr:
    """Replace each item of a list by its place. Any other gets the place after the last."""
    places = pl.int_range(len(items), dtype=pl.Int32, eager=True)
    text = pl.element().cast(pl.String)
    return pl.col(column).list.eval(
        text.replace_strict(items, places, default=len(items), return_dtype=pl.Int32)
    )
