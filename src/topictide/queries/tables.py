"""The public tables: those that are stored, and those that are views of the stories."""

from collections.abc import Collection, Iterator
from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.queries import history, strands, subjects
from topictide.queries.filters import Filters
from topictide.queries.stories import Stories

# Added since the first release, so they give way to kept fields of the same name.
_YOUNGER_THAN_KEPT_FIELDS = ("story", "strand", "subject")
_PRIVATE = ("post", "platform", "is_counted")
_UNSHOWN = ("part", "main", "fields")


def needs_a_copy(table: str, where: Any, level: Any = None) -> bool:
    """Say if a table of only some posts has to be described anew, and not merely counted."""
    if where and table in ("topics", "themes", "skipped", "bic", "previews", "summaries", "edits"):
        raise TopictideError(f"--where doesn't go with {table}, whose rows are not made of posts")
    return table not in ("posts", "subjects", "post_subjects") and level != "subject"


def batches(stories: Stories, table: str, filters: Filters | None = None) -> Iterator[pl.DataFrame]:
    """Yield a table in at least one piece. The filters are for tables of posts."""
    return map(stories.without_false_times, _batches(stories, table, filters))


def _batches(stories: Stories, table: str, filters: Filters | None) -> Iterator[pl.DataFrame]:
    if table == "chains":
        from topictide.queries import chains  # It loads the word lists.

        yield chains.table(stories)
    elif table == "stories":
        yield stories.table.join(
            subjects.of_stories(stories), "story", "left", maintain_order="left"
        )
    elif table == "subjects":
        yield subjects.table(stories)
    elif table == "post_subjects":
        yield from subjects.post_subjects(stories, **(filters or Filters()).among(stories))
    elif table == "strands":
        yield strands.table(stories)
    elif table == "edits":
        yield history.table(stories)
    elif table == "posts":
        for own, kept in posts(stories, **(filters or Filters()).among(stories)):
            names = {name: own_column(name, kept) for name in _YOUNGER_THAN_KEPT_FIELDS}
            yield own.drop(_PRIVATE).rename(names).hstack(list(kept.values()))
    else:
        yield from stories.session.tables.batches(table)


def posts(
    stories: Stories, *, in_full: bool = True, **among: Any
) -> Iterator[tuple[pl.DataFrame, dict[str, pl.Series]]]:
    """Yield pieces of our own columns, each with the kept fields by their public names.

    Not `in_full`, they lack topics, subjects and lists, which take as long to read as the rest.
    """
    last, read = (*_YOUNGER_THAN_KEPT_FIELDS, *_PRIVATE), stories.session.tables
    taken = [c for c in read.read("posts", post=[]).columns if c not in (*last, *_UNSHOWN)]
    for stored, fields in read.posts(
        "posts" if in_full else "plain_posts", **stories.limited(among)
    ):
        kept: dict[str, pl.Series] = {}
        for name, values in fields.items():
            column = kept_column(name, [*taken, *kept])
            kept[column] = values.alias(column)
        # A late post counts in its story, and in no chain or strand.
        recorded = pl.when(pl.col("status") != "late").then(pl.col("chain", "strand", "score"))
        own = stories.with_home(stored).with_columns(recorded)
        if in_full:
            subject = pl.col("main").replace(stories.grouping.leaders)
            own = own.with_columns(subject=subject).select(*taken, *last)
        yield own, kept


def kept_column(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name = f"kept_{name}"
    return name


def own_column(name: str, kept: Collection[str]) -> str:
    while name in kept:
        name = f"topictide_{name}"
    return name
