"""What is stored of a story over all its slots: its dates, keywords, headline, name and kind."""

import msgspec
import polars as pl

from topictide.records import DEFINED, EVENT, ROUTINE, STANDING
from topictide.view import kinds, naming
from topictide.view.labels import name_of
from topictide.view.labels.choice import spellings_of
from topictide.view.labels.reading import story_samples, weighed
from topictide.view.reader import View
from topictide.view.unique_labels import family

_AT_ONCE = 1_000  # stories whose posts are in memory


def has_new_stream(view: View) -> bool:
    """Store what kinds take from the whole run, and say if it has changed."""
    old, new = view.session.meta.get("stream"), kinds.Stream.of(view.session, view.posts)
    view.session.meta.put("stream", new)
    return old is not None and msgspec.convert(old, kinds.Stream) != new


def store(view: View, standing: pl.DataFrame) -> None:
    """`standing` has each `story` with its `voices`, its `worth` and whether it `bursts`."""
    for some in standing.sort("story").iter_slices(_AT_ONCE):
        view.session.view.insert("stories", _described(view, some.drop("slots")))


def _described(view: View, standing: pl.DataFrame) -> pl.DataFrame:
    ids = standing["story"].to_list()
    timeline, keywords = naming.story_headlines(view, ids), naming.story_keywords(view, ids)
    parts = {chain: story for story in ids for chain in view.chains_of(story)}
    rows = (
        standing.join(naming.extents("story", timeline), on="story")
        .join(view.session.tables.authors(parts), on="story")
        .join(naming.described("story", timeline, keywords), on="story")
    )
    texts = dict(timeline.group_by("story").agg(pl.sum("texts")).rows())
    samples, terms = story_samples(view, texts), weighed(keywords, "story")
    names = [name_of(samples[id], terms.get(id, [])) for id in rows["story"]]
    stream = msgspec.convert(view.session.meta.get("stream"), kinds.Stream)

    def kind(story: int, posts: int, bursts: bool) -> str:
        if story in view.defined:
            return DEFINED
        if posts >= kinds.FEWEST_POSTS and kinds.is_routine(samples[story], bursts, stream):
            return ROUTINE
        return EVENT if bursts and not view.is_undated else STANDING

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
