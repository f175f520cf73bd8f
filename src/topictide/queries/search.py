"""Which stories match a query, and why."""

from typing import NamedTuple

import polars as pl

from topictide.answers import Period
from topictide.queries.stories import Stories
from topictide.text.search.matching import matching_texts
from topictide.text.search.query import Query, parse
from topictide.view.search import matching_posts

_WORDS_SHOWN = 3
_SUBJECT = 0.25  # of a story's posts match, if it is about what was asked for


class Found(NamedTuple):
    hits: pl.DataFrame  # the columns of `Hit`, the best first
    loose: int  # matching posts that are in no story


def find(stories: Stories, text: str, period: Period = None) -> Found:
    """Stories whose given name matches come first, then all by their matches times their share."""
    query = parse(text)
    found, named = matching_posts(stories.session, query), _named(stories, query)
    if period is not None:
        keys = stories.session.texts.keys_between(*stories.bounds(*period))
        found = found.filter(pl.col("post").is_in(keys))
    members = stories.session.tables.read("members", "post chain", post=found["post"].to_list())
    posts = stories.with_story(members).join(found, on="post")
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


def _named(stories: Stories, query: Query) -> list[int]:
    if not (query.asks_for_a_word and (names := stories.given_names)):
        return []
    ids = list(names)
    return [ids[number] for number in matching_texts(list(names.values()), query)["text"]]


def table(stories: Stories, text: str) -> pl.DataFrame:
    """Return the public table of a search."""
    hits = find(stories, text).hits
    facts = stories.facts("label kind posts first_slot last_slot", hits["story"])
    return hits.join(facts, on="story", maintain_order="left").select(
        "story", "label", "kind", "why", "matches", "posts", "words", "first_slot", "last_slot"
    )
