"""Refresh the stored strands: their dates, words, stories and labels."""

from collections.abc import Iterator

import polars as pl

from topictide.store.samples import Opening
from topictide.view.members import Placed
from topictide.view.reader import View
from topictide.view.starmap import Starmap
from topictide.view.unique_labels import unique_labels

_MOST = 0.5  # of a story's posts
_AT_ONCE = 1_000  # strands whose posts are in memory


def describing(view: View, strands: set[int], spread: Starmap) -> Iterator[pl.DataFrame]:
    """Begin to make the rows of these strands."""

    def evidence(ids: list[int]) -> tuple[pl.DataFrame, list[Opening]]:
        rows = view.session.tables.read("strand_rows", strand=ids)
        return rows, _openings(view, rows)

    return spread(_summed, map(evidence, _pieces(sorted(strands))))


def refresh(
    view: View, placed: Placed, described: Iterator[pl.DataFrame], stories: set[int]
) -> None:
    """`stories` have other posts or labels, on which those of their strands depend."""
    tables, stored, changed = view.session.tables, view.session.view, sorted(placed.strands)
    stories = stories | set(tables.read("strands", "story", strand=changed)["story"].drop_nulls())
    stored.delete("strands", strand=changed)
    for rows in described:
        stored.insert("strands", rows)

    # The new rows have no story yet.
    wanted = {"story": [*stories]}, {"story": None}, {"strand": [*placed.moved_strands]}
    rows = pl.concat(tables.read("strands", "strand chain story", **among) for among in wanted)
    homes = view.with_home(rows.rename({"story": "old", "chain": "part"}).unique())
    moved = homes.filter(pl.col("story").ne_missing(pl.col("old")))
    stored.update("strands", moved.select("strand", "story"))
    stories.update(moved["story"].drop_nulls(), moved["old"].drop_nulls())
    for among in [*stories], None:
        _relabel(view, among)


def _pieces(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))


def _openings(view: View, rows: pl.DataFrame) -> list[Opening]:
    from topictide.view.labels.reading import Group, openings

    texts = rows.group_by("strand").agg(pl.sum("texts")).rows()
    return openings(view, "strand", {id: Group([id], count) for id, count in texts})


def _summed(rows: pl.DataFrame, drawn: list[Opening]) -> pl.DataFrame:
    """Return a row for each strand of these rows of the timeline, named by the drawn posts."""
    from topictide.view import naming
    from topictide.view.labels import name_of
    from topictide.view.labels.reading import samples_of, weighed

    # Only the order of a slot's keywords is stored. Whole numbers add up the same in any order.
    order = pl.int_range(pl.len()).over("slot", "strand")
    weights = (
        rows.select("slot", "strand", "texts", term="keywords")
        .explode("term")
        .select("strand", "term", weight=pl.col("texts") * (1_000 // (order + 2)))
        .drop_nulls()
        .group_by("strand", "term")
        .sum()
    )
    terms = naming.pooled(weights, "strand")
    summed = (
        naming.extents("strand", rows)
        .join(rows.group_by("strand").agg(pl.sum("texts"), chain=pl.last("part")), on="strand")
        .join(naming.described("strand", rows, terms), on="strand")
    )
    samples, keywords = samples_of(drawn), weighed(terms, "strand")
    names = [name_of(samples[id], keywords.get(id, [])) for id in summed["strand"]]
    return summed.with_columns(
        name=pl.Series([name.label for name in names], dtype=pl.String),
        extras=pl.Series([name.extras for name in names], dtype=pl.List(pl.String)),
    )


def _relabel(view: View, stories: list[int] | None) -> None:
    """No two strands of a story have one label, and a mere part has not the story's."""
    wholes = view.facts("posts label name extras", stories or [])
    columns = "strand story posts peak_slot label name extras"
    rows = view.session.tables.read("strands", columns, story=stories)
    rows = rows.join(wholes, on="story", how="left", suffix="_of_story")
    # A strand that is the whole of its story goes by the same name.
    is_whole = pl.col("posts").eq_missing(pl.col("posts_of_story"))
    is_part = pl.max("posts").over("story") < _MOST * pl.col("posts_of_story")
    rows = rows.with_columns(
        *(
            pl.when(is_whole).then(f"{c}_of_story").otherwise(c).alias(c)
            for c in ("name", "extras")
        ),
        reserved=pl.when(is_part).then("label_of_story"),
    )
    labels = unique_labels(view, rows.rename({"strand": "id", "story": "scope"}))
    new = {id: labels[id] for id, label in rows["strand", "label"].rows() if label != labels[id]}
    view.session.view.update("strands", pl.DataFrame({"strand": [*new], "label": [*new.values()]}))
