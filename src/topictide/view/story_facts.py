"""What is stored of a story over all its slots: its dates, keywords, headline, name and kind."""

from typing import Any

import msgspec
import polars as pl

from topictide.records import DEFINED, EVENT, ROUTINE, STANDING
from topictide.store.samples import Opening
from topictide.view import kinds, naming
from topictide.view.labels import name_of
from topictide.view.labels.choice import spellings_of
from topictide.view.labels.reading import Group, openings, samples_of, weighed
from topictide.view.reader import View
from topictide.view.starmap import Starmap
from topictide.view.unique_labels import family

_AT_ONCE = 200  # stories whose posts are in memory


def has_new_stream(view: View) -> bool:
    """Store what kinds take from the whole run, and say if it has changed."""
    old, new = view.session.meta.get("stream"), kinds.Stream.of(view.session, view.posts)
    view.session.meta.put("stream", new)
    return old is not None and msgspec.convert(old, kinds.Stream) != new


def store(view: View, standing: pl.DataFrame, spread: Starmap) -> None:
    """`standing` has each `story` with its `voices`, its `worth` and whether it `bursts`."""
    pieces = standing.drop("slots").sort("story").iter_slices(_AT_ONCE)
    for rows in spread(_described, (_evidence(view, some) for some in pieces)):
        view.session.view.insert("stories", rows)


def _evidence(view: View, standing: pl.DataFrame) -> tuple[Any, ...]:
    ids = standing["story"].to_list()
    parts = {chain: story for story in ids for chain in view.chains_of(story)}
    timeline = naming.story_headlines(view, ids)
    texts = timeline.group_by("story").agg(pl.sum("texts")).rows()
    standing = standing.join(view.session.tables.authors(parts), on="story")
    return (
        standing,
        timeline,
        view.read("part_totals", ids),
        openings(view, "chain", {id: Group(view.chains_of(id), count) for id, count in texts}),
        msgspec.convert(view.session.meta.get("stream"), kinds.Stream),
        view.defined,
        view.is_undated,
    )


def _described(
    standing: pl.DataFrame,
    timeline: pl.DataFrame,
    totals: pl.DataFrame,
    drawn: list[Opening],
    stream: kinds.Stream,
    defined: set[int],
    is_undated: bool,
) -> pl.DataFrame:
    keywords = naming.pooled(naming.heaviest(totals), "story")
    rows = standing.join(naming.extents("story", timeline), on="story").join(
        naming.described("story", timeline, keywords), on="story"
    )
    samples, terms = samples_of(drawn), weighed(keywords, "story")
    names = [name_of(samples[id], terms.get(id, [])) for id in rows["story"]]

    def kind(story: int, posts: int, bursts: bool) -> str:
        if story in defined:
            return DEFINED
        if posts >= kinds.FEWEST_POSTS and kinds.is_routine(samples[story], bursts, stream):
            return ROUTINE
        return EVENT if bursts and not is_undated else STANDING

    return rows.with_columns(
        pl.Series("kind", [kind(*row) for row in rows["story", "posts", "bursts"].rows()]),
        pl.Series("name", [name.label for name in names]),
        pl.Series(
            "spellings", [spellings_of(samples[id], terms.get(id, [])) for id in rows["story"]]
        ),
        pl.Series("family", [family(name.label) for name in names]),
        pl.Series("extras", [name.extras for name in names], pl.List(pl.String)),
        pl.Series("stems", [sorted(name.stems) for name in names], pl.List(pl.String)),
    )
