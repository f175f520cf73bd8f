"""Refresh the stored stories: their counts and marks, their worth as news, and their labels."""

from collections.abc import Iterable

import polars as pl

from topictide.records import SUBJECTS
from topictide.view import news
from topictide.view.grouping import Grouping
from topictide.view.members import Touched, differing
from topictide.view.reader import View
from topictide.view.starmap import Starmap
from topictide.view.unique_labels import family, unique_labels

_COLUMNS = ("story", "slot", "posts", "texts", "authors", "rank", "event")


def refresh(view: View, old: Grouping, touched: Touched, spread: Starmap) -> set[int]:
    """Return the stories that have other posts or another label."""
    changed = {story for story in touched.stories if story < SUBJECTS}
    families = set(view.facts("family", changed)["family"])
    if touched.stories or touched.since is not None:
        from topictide.view import story_facts  # A new name or a hidden story does without it.

        standing = _standing(view, _recount(view, touched), touched)
        changed |= _update_worth(view, standing)
        if touched.since is not None and story_facts.has_new_stream(view):
            changed.update(standing["story"])
        view.session.view.delete("stories", story=[*changed])
        story_facts.store(view, standing.filter(pl.col("story").is_in(changed)), spread)

    before, given = old.given_names, view.grouping.given_names
    renamed = differing(before, given) | (changed & (before.keys() | given.keys()))
    families.update(view.facts("family", changed | renamed)["family"])
    families.update(family(names[id]) for names in (before, given) for id in renamed & {*names})
    return changed | _relabel(view, families)


def _recount(view: View, touched: Touched) -> pl.DataFrame:
    """Store the stories' rows from their first change on. Return all the rows of those stories."""
    starts = dict(touched.stories)
    if (since := touched.since) is not None:
        # A story's marks depend on the size of every earlier slot.
        later = view.session.tables.read("story_slots", "story", slot=range(since, 2**62))
        starts |= {id: min(starts.get(id, since), since) for id in later["story"].unique()}
    missed = pl.col("place").diff().over("story") > 1
    counts = (
        view.placed(view.read("part_rows", [*starts], None, "slot chain rank posts texts authors"))
        .group_by("story", "slot", "place")
        .agg(pl.sum("posts", "texts"), pl.max("authors"), pl.min("rank"))
        .sort("story", "place")
        .with_columns(
            event=missed.replace_strict({True: "back", False: "continuing"}, default="born")
        )
    )
    rows = counts.select(_COLUMNS).hstack(news.by_slot(counts, view.slots))
    first = pl.col("story").replace_strict(starts, return_dtype=pl.Int64)
    view.session.view.delete_slots(starts)
    view.session.view.insert("story_slots", rows.filter(pl.col("slot").cast(pl.Int64) >= first))
    return rows.filter(pl.col("story") < SUBJECTS)


def _standing(view: View, rows: pl.DataFrame, touched: Touched) -> pl.DataFrame:
    """Return each story's worth in the whole run. More posts in the run change that of any."""
    totals = rows.group_by("story").agg(pl.sum("voices").round(6), slots=pl.len().cast(pl.Int64))
    rises = rows.filter("may_rise")
    if touched.since is not None:
        stored = view.facts("voices slots").filter(~pl.col("story").is_in([*touched.stories]))
        totals = pl.concat([totals, stored.join(totals, on="story", how="anti")])
        rises = view.session.tables.read("rises")
    standing = news.in_the_run(view.placed(rises), totals, view.slots)
    doubtful = news.long_bursts(standing, view.slots).to_list()
    if doubtful and (outlets := view.session.index.authors_of_over(news.OUTLET * view.posts)):
        output = view.session.tables.read("output", author=outlets)
        if len(output := news.of_newcomers(output, view.slots)):
            return news.against_sources(standing, view.read("part_output", doubtful), output)
    return standing


def _update_worth(view: View, standing: pl.DataFrame) -> set[int]:
    """Return the stories that have begun or ceased to burst, whose kind is to be judged again."""
    both = standing.join(view.facts("worth bursts", standing["story"]), on="story", suffix="_old")
    moved = both.filter(pl.col("worth") != pl.col("worth_old"))
    view.session.view.update("stories", moved.select("story", "worth"))
    return set(both.filter(pl.col("bursts") != pl.col("bursts_old"))["story"])


def _relabel(view: View, families: Iterable[str]) -> set[int]:
    """The analyst's own name wins. Of the others, the largest story keeps a shared one."""
    columns, given = "story label name extras posts peak_slot", view.given_names
    rows = view.session.tables.read("stories", columns, family=[*families])
    rows = rows.filter(pl.col("story") < SUBJECTS)
    unnamed = rows.filter(~pl.col("story").is_in(given))
    labels = unique_labels(view, unnamed.rename({"story": "id"}), given.values()) | given
    new = {id: labels[id] for id, label in rows["story", "label"].rows() if label != labels[id]}
    view.session.view.update("stories", pl.DataFrame({"story": [*new], "label": [*new.values()]}))
    return set(new)
