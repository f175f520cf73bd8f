"""What stories are called in a period. They keep their stored name if its posts bear that out."""

import polars as pl

from topictide.view import naming
from topictide.view.labels import name_of
from topictide.view.labels.phrases import Keywords
from topictide.view.labels.reading import Group, openings, samples_of, weighed
from topictide.view.reader import View
from topictide.view.unique_labels import unique_labels

_AT_ONCE = 2_000  # stories whose posts are in memory
_FEW_TEXTS = 8
_BEARING_OUT = 6  # keywords


def in_period(view: View, stories: list[int], period: tuple[int, int]) -> dict[int, str]:
    texts = view.story_slots("texts", stories, period).group_by("story").agg(pl.sum("texts"))
    rows = _with_names(view, view.facts("", stories).join(texts, on="story", how="left"))
    rows = rows.with_columns(row="story", first=period[0], last=period[1])
    keywords = weighed(naming.story_keywords(view, stories, period), "story")
    return _unique_labels(view, _renamed(view, rows, keywords))


def in_slots(view: View, listed: dict[int, list[int]]) -> dict[int, dict[int, str]]:
    """Return `in_period` for some stories of each place, much faster than slot by slot."""
    pairs = [(place, id) for place, ids in listed.items() for id in ids]
    wanted = pl.DataFrame(pairs, {"place": pl.UInt32, "story": pl.Int64}, orient="row")
    counts = view.story_slots("texts", wanted["story"].unique().to_list())
    rows = _with_names(view, wanted.join(counts, on=["place", "story"], maintain_order="left"))
    pieces = []
    for some in (
        rows.with_columns(first="place", last="place").with_row_index("row").iter_slices(_AT_ONCE)
    ):
        chains, slots = view.chains_of(*some["story"].unique()), some["slot"].unique().cast(int)
        terms = view.session.tables.read("part_terms", slot=[*slots], chain=chains)
        terms = view.with_story(terms).with_columns(pl.col("weight") * pl.col("texts"))
        own = terms.join(some.select("slot", "story", "row"), on=["slot", "story"])
        keywords = weighed(naming.pooled(naming.heaviest(own, "row"), "row"), "row")
        pieces.append(_renamed(view, some, keywords))
    groups = pl.concat(pieces).partition_by("place") if pieces else []
    return {own["place"][0]: _unique_labels(view, own.drop("place", "slot")) for own in groups}


def _with_names(view: View, rows: pl.DataFrame) -> pl.DataFrame:
    names = view.facts("name extras stems posts peak_slot", rows["story"].unique())
    return rows.join(names, on="story", maintain_order="left")


def _renamed(view: View, rows: pl.DataFrame, keywords: dict[int, Keywords]) -> pl.DataFrame:
    """Each `row` is a `story` with so many `texts` from its `first` to its `last` place."""
    columns = rows["row", "story", "stems", "texts", "first", "last"]
    groups = {
        row: Group(view.chains_of(story), texts, view.bounds(first, last))
        for row, story, stems, texts, first, last in columns.rows()
        if row in keywords and not _is_borne_out(set(stems), keywords[row], texts)
    }
    samples = samples_of(openings(view, "chain", groups))
    names = [(row, *name_of(samples[row], keywords[row])[:2]) for row in groups]
    new = pl.DataFrame(names, rows["row", "name", "extras"].schema, orient="row")
    return rows.update(new, on="row", maintain_order="left")


def _is_borne_out(stems: set[str], keywords: Keywords, texts: int) -> bool:
    held = stems & {stem for _, stem, _ in keywords[:_BEARING_OUT]}
    # A few posts are a poor ground for another name.
    return held == stems or (bool(held) and texts < _FEW_TEXTS)


def _unique_labels(view: View, rows: pl.DataFrame) -> dict[int, str]:
    given = view.given_names
    unnamed = rows.filter(~pl.col("story").is_in(given)).rename({"story": "id"})
    labels = unique_labels(view, unnamed, given.values()) | given
    return {id: labels[id] for id in rows["story"]}
