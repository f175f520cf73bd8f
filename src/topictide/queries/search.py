"""Which stories match a query, and why."""

from functools import partial
from typing import NamedTuple

import polars as pl

from topictide.answers import Period
from topictide.queries.stories import Stories
from topictide.records import SUBJECTS
from topictide.settings import checked, one_of
from topictide.text.search.matching import matching_texts
from topictide.text.search.query import Query, parse
from topictide.view.search import matching_posts

_WORDS_SHOWN = 3
_SUBJECT = 0.25  # of a story's posts match, if it is about what was asked for


class Found(NamedTuple):
    hits: pl.DataFrame  # the columns of `Hit`, the best first
    loose: int  # matching posts that are in no story


def find(stories: Stories, text: str, period: Period = None, *, subjects: bool = False) -> Found:
    """Stories whose given name matches come first, then all by their matches times their share."""
    query = parse(text)
    found, named = matching_posts(stories.session, query), _named(stories, query, subjects)
    if period is not None:
        keys = stories.session.texts.keys_between(*stories.bounds(*period))
        found = found.filter(pl.col("post").is_in(keys))
    posts = stories.of_posts(found["post"].to_list(), subjects=subjects).join(found, on="post")
    ids = [*posts["story"].unique(), *named]
    sizes = stories.story_slots("posts", ids, period) if period else stories.facts("posts", ids)
    uses = posts.select("story", "words").explode("words").drop_nulls().group_by(pl.all()).len()
    commonest = uses.sort("len", "words", descending=[True, False]).group_by("story")
    matches, is_named = pl.col("matches").fill_null(0), pl.col("story").is_in(named)
    why = pl.when(is_named).then(pl.lit("name")).when(matches >= _SUBJECT * pl.col("posts"))
    hits = (
        stories.shown(sizes.group_by("story").agg(pl.sum("posts")))
        .join(posts.group_by("story").agg(matches=pl.len().cast(int)), on="story", how="left")
        .join(commonest.agg(pl.col("words").head(_WORDS_SHOWN)), on="story", how="left")
        .sort(~is_named, -(matches**2) / pl.col("posts"), "story")
        .select(
            "story",
            matches,
            why=why.then(pl.lit("subject")).otherwise(pl.lit("mention")),
            words=pl.col("words").fill_null([]),
        )
    )
    return Found(hits, len(found) - posts["post"].n_unique())


def _named(stories: Stories, query: Query, subjects: bool) -> list[int]:
    names = {id: name for id, name in stories.given_names.items() if id < SUBJECTS}
    if subjects:
        names = dict(stories.facts("label", stories.subjects()).rows())
    if not (query.asks_for_a_word and names):
        return []
    ids = list(names)
    return [ids[number] for number in matching_texts(list(names.values()), query)["text"]]


def table(stories: Stories, text: str, level: str = "story") -> pl.DataFrame:
    """Return the public table of a search."""
    level = checked("level", level, partial(one_of, choices=("story", "subject")))
    hits = find(stories, text, subjects=level == "subject").hits
    facts = stories.facts("label kind posts first_slot last_slot", hits["story"])
    return hits.join(facts, on="story", maintain_order="left").select(
        pl.col("story").alias(level),
        *("label", "kind", "why", "matches", "posts", "words"),
        pl.when(pl.col("posts") > 0).then(pl.col("first_slot", "last_slot")),
    )
