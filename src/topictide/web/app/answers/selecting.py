"""The posts that an address of the page names."""

from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.queries import filters, tables
from topictide.queries.stories import Stories
from topictide.store.browsing import Field, Selection
from topictide.view.search import matching_posts


def fields_of(stories: Stories) -> dict[str, Field]:
    """Return those that posts can be told apart by, under their names in the tables."""
    own = ["author"] * bool(stories.session.index.authors_of_over(0, most=1))
    own += ["sentiment"] * stories.settings.sentiment
    found = {name: Field(name, False) for name in own}
    if kept := stories.session.meta.get("kept_fields", {}):
        names = next(tables.posts(stories, post=[]))[1]
        found |= {name: Field(key, True) for name, key in zip(names, kept, strict=True)}
    return found | {"source": Field("source", False)}


def field_named(stories: Stories, name: str) -> Field:
    if name not in (fields := fields_of(stories)):
        raise TopictideError(f"the posts have no field {name!r:.60}; they have {', '.join(fields)}")
    return fields[name]


def selection(
    stories: Stories,
    story: Any = None,
    strand: Any = None,
    since: str | None = None,
    until: str | None = None,
    term: str | None = None,
    where: dict[str, str] | None = None,
) -> tuple[Selection, pl.DataFrame | None]:
    """`story` may be a subject. Also return the words by which each post matches."""
    chosen, matches = Selection(), None
    if story is not None:
        chosen = chosen._replace(parts=stories.chains_of(stories.find(story)))
    if strand is not None:
        stories.require_strands([int(strand)])
        chosen = chosen._replace(strand=int(strand))
    if since or until:
        first, last = stories.overlapping(times := filters.times(stories, since, until))
        start, end = stories.bounds(first, last)
        # A story's posts are found by their slots, without a look at each one's time.
        is_whole = chosen.parts is not None and times.start <= start and end <= times.stop
        slots = start, stories.bounds(last, last)[0]
        chosen = chosen._replace(slots=slots, times=None if is_whole else times)
    if term:
        from topictide.text.search.query import parse  # It loads the word lists.

        matches = matching_posts(stories.session, parse(term))
        chosen = chosen._replace(keys=matches["post"].to_list())
    values = tuple((field_named(stories, name), value) for name, value in (where or {}).items())
    return chosen._replace(values=values), matches
