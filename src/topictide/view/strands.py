"""Refresh the stored strands: their dates, words, stories and labels."""

from collections.abc import Iterator

import polars as pl

from topictide.store.samples import Opening
from topictide.view.members import Touched
from topictide.view.reader import View
from topictide.view.starmap import Starmap
from topictide.view.unique_labels import unique_labels

_MOST = 0.5  # of a story's posts
_AT_ONCE = 1_000  # strands whose posts are in memory


def refresh(view: View, touched: Touched, stories: set[int], spread: Starmap) -> None:
    """`stories` have other posts or labels, on which those of their strands depend."""
    tables, stored, changed = view.session.tables, view.session.view, sorted(touched.strands)
    stories = stories | set(tables.read("strands", "story", strand=changed)["story"].drop_nulls())
    stored.delete("strands", strand=changed)
    pieces = ((tables.read("strand_rows", strand=ids),) for ids in _pieces(changed))
    for summed in spread(_summed, pieces):
        stored.insert("strands", summed)

    # The new rows have no story yet.
    wanted = {"story": [*stories]}, {"story": None}, {"strand": [*touched.moved_strands]}
    rows = pl.concat(tables.read("strands", "strand chain story", **among) for among in wanted)
    homes = view.with_home(rows.rename({"story": "old", "chain": "part"}).unique())
    moved = homes.filter(pl.col("story").ne_missing(pl.col("old")))
    stored.update("strands", moved.select("strand", "story"))
    stories.update(moved["story"].drop_nulls(), moved["old"].drop_nulls())
    for among in [*stories], None:
        _relabel(view, among, spread)


def _pieces(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))


def _summed(rows: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each strand of these rows of the timeline."""
    from topictide.view import naming

    return (
        naming.extents("strand", rows)
        .join(rows.group_by("strand").agg(pl.sum("texts"), chain=pl.last("part")), on="strand")
        .join(naming.described("strand", rows, _terms(rows)), on="strand")
    )


def _terms(rows: pl.DataFrame) -> pl.DataFrame:
    from topictide.view import naming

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
    return naming.pooled(weights, "strand")


def _evidence(view: View, ids: list[int]) -> tuple[pl.DataFrame, list[Opening]]:
    from topictide.view.labels.reading import Group, openings

    rows = view.session.tables.read("strand_keywords", strand=ids)
    texts = rows.group_by("strand").agg(pl.sum("texts")).rows()
    return rows, openings(view, "strand", {id: Group([id], count) for id, count in texts})


def _names(rows: pl.DataFrame, drawn: list[Opening]) -> pl.DataFrame:
    from topictide.view.labels import name_of
    from topictide.view.labels.reading import samples_of, weighed

    samples, keywords = samples_of(drawn), weighed(_terms(rows), "strand")
    ids = rows["strand"].unique().sort()
    names = [(id, *name_of(samples[id], keywords.get(id, []))[:2]) for id in ids]
    schema = pl.Schema({"strand": pl.Int64(), "name": pl.String(), "extras": pl.List(pl.String)})
    return pl.DataFrame(names, schema, orient="row")


def _relabel(view: View, stories: list[int] | None, spread: Starmap) -> None:
    """No two strands of a story have one label, and a mere part has not the story's."""
    wholes = view.facts("posts label name extras", stories or [])

    def read() -> pl.DataFrame:
        columns = "strand story posts peak_slot label name extras"
        rows = view.session.tables.read("strands", columns, story=stories)
        return rows.join(wholes, on="story", how="left", suffix="_of_story")

    # A strand that is the whole of its story goes by the same name.
    is_whole, rows = pl.col("posts").eq_missing(pl.col("posts_of_story")), read()
    if unnamed := rows.filter(~is_whole, pl.col("name").is_null())["strand"].to_list():
        for names in spread(_names, (_evidence(view, ids) for ids in _pieces(unnamed))):
            view.session.view.update("strands", names)
        rows = read()
    spare = rows.filter(is_whole, pl.col("name").is_not_null())
    view.session.view.update("strands", spare.select("strand", name=None, extras=None))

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
