"""Which stories match a query, and why."""

from typing import NamedTuple

import polars as pl

from topictide.results.periods import Period
from topictide.results.search.posts import matching, matching_posts
from topictide.results.search.query import Query, parse
from topictide.results.stories import Stories

_WORDS_SHOWN = 3
_SUBJECT = 0.25  # of a story's posts match, if it is about what was asked for
_SCHEMA = pl.Schema(
    {"story": pl.Int64(), "matches": pl.Int64(), "why": pl.String(), "words": pl.List(pl.String)}
)


class Hit(NamedTuple):
    story: int
    matches: int  # of its posts
    why: str  # name, subject or mention
    words: list[str]  # the commonest spellings that were found


class Found(NamedTuple):
    hits: list[Hit]  # the best first
    loose: int  # matching posts that are in no story


def find(stories: Stories, text: str, period: Period = None) -> Found:
    """Stories whose given name matches come first, then all by their matches times their share."""
    query = parse(text)
    found = matching_posts(stories.session, query)
    counts = stories.counts
    if period is not None:
        counts = counts.filter(pl.col("place").is_between(*period))
        keys = stories.session.tables.keys_between(*stories.bounds(*period))
        found = found.filter(pl.col("post").is_in(keys))
    sizes = dict(counts.group_by("story").agg(pl.sum("posts")).rows())
    posts = stories.of_posts(found["post"].to_list()).join(found, on="post")
    matches = dict(posts["story"].value_counts().rows())
    uses = posts.select("story", "words").explode("words").drop_nulls().group_by(pl.all()).len()
    commonest = uses.sort("len", "words", descending=[True, False]).group_by("story")
    words = dict(commonest.agg(pl.col("words").head(_WORDS_SHOWN)).rows())
    named, hits = _named(stories, query), []
    for story in (matches.keys() | named) & sizes.keys() - stories.hidden:
        count = matches.get(story, 0)
        why = "subject" if count >= _SUBJECT * sizes[story] else "mention"
        hits.append(Hit(story, count, "name" if story in named else why, words.get(story, [])))
    hits.sort(key=lambda h: (h.why != "name", -(h.matches**2) / sizes[h.story], h.story))
    return Found(hits, len(found) - posts["post"].n_unique())


def _named(stories: Stories, query: Query) -> set[int]:
    names = {story: name for story, name in stories.given_names.items() if story in stories}
    if not (query.asks_for_a_word and names):
        return set()
    ids = list(names)
    return {ids[number] for number in matching(list(names.values()), query)["text"]}


def table(stories: Stories, text: str) -> pl.DataFrame:
    """Return the public table of a search."""
    hits = pl.DataFrame(find(stories, text).hits, _SCHEMA, orient="row")
    ids = hits["story"].to_list()
    labels, kinds = stories.labels(ids), stories.desk.kinds(ids)
    return (
        hits.with_columns(
            pl.Series("label", [labels[id] for id in ids], pl.String),
            pl.Series("kind", [kinds[id] for id in ids], pl.String),
        )
        .join(stories.sizes, on="story", maintain_order="left")
        .select(
            "story", "label", "kind", "why", "matches", "posts", "words", "first_slot", "last_slot"
        )
    )
