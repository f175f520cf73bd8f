"""The public tables: those that are stored, and those that are views of the stories."""

from collections.abc import Collection, Iterator

import polars as pl

from topictide.results.stories import Stories
from topictide.results.strands import Strands

# Added since the first release, so they give way to kept fields of the same name.
_YOUNGER_THAN_KEPT_FIELDS = ("story", "strand")
_PRIVATE = ("post", "platform")


def batches(stories: Stories, table: str) -> Iterator[pl.DataFrame]:
    """Yield a table in at least one piece."""
    if table == "chains":
        yield stories.chains
    elif table == "stories":
        yield stories.table()
    elif table == "strands":
        yield Strands(stories).table()
    elif table == "posts":
        for own, kept in posts(stories):
            names = {name: own_column(name, kept) for name in _YOUNGER_THAN_KEPT_FIELDS}
            yield own.drop(_PRIVATE).rename(names).hstack(list(kept.values()))
    else:
        yield from stories.session.tables.batches(table)


def posts(stories: Stories) -> Iterator[tuple[pl.DataFrame, dict[str, pl.Series]]]:
    """Yield pieces of our own columns, each with the kept fields by their public names."""
    for stored, fields in stories.session.tables.posts():
        taken = [n for n in stored.columns if n not in (*_YOUNGER_THAN_KEPT_FIELDS, *_PRIVATE)]
        kept: dict[str, pl.Series] = {}
        for name, values in fields.items():
            column = kept_column(name, [*taken, *kept])
            kept[column] = values.alias(column)
        yield stories.with_story(stored).select(*taken, *_YOUNGER_THAN_KEPT_FIELDS, *_PRIVATE), kept


def kept_column(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name = f"kept_{name}"
    return name


def own_column(name: str, kept: Collection[str]) -> str:
    while name in kept:
        name = f"topictide_{name}"
    return name
