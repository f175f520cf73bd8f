"""The edits in force, as a table and in words."""

from typing import NamedTuple

import polars as pl

from topictide.results.stories import Stories
from topictide.results.wording import counted, joined
from topictide.store.edits import Edit

_IDS = pl.List(pl.Int64)
_SCHEMA = pl.Schema(
    {"edit": pl.Int64(), "action": pl.String(), "stories": _IDS, "strands": _IDS}
    | {"posts": pl.List(pl.String), "label": pl.String(), "query": pl.String()}
    | {"like": pl.List(pl.String), "suggested": pl.List(pl.String), "story": pl.Int64()}
)
_LISTED = 6


class Told(NamedTuple):
    edit: int
    stories: list[int]  # those that it has made or changed
    sentence: str


def table(stories: Stories) -> pl.DataFrame:
    rows = [
        (
            *(edit.edit, edit.action, edit.stories, edit.strands),
            edit.ids if edit.action == "exclude" else [],
            *(edit.label, edit.query),
            edit.ids if edit.action == "define" else [],
            *(edit.suggested, edit.made or None),
        )
        for edit in stories.edits
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def told(stories: Stories, *, to_send_on: bool = False) -> list[Told]:
    """What is sent on doesn't say what a hidden story is about."""
    unnamed = stories.hidden & stories.defined if to_send_on else ()
    return [
        Told(
            edit.edit,
            _touched(stories, edit),
            f"Defined #{edit.made}" if edit.made in unnamed else sentence(edit),
        )
        for edit in stories.edits
    ]


def sentence(edit: Edit) -> str:
    named = _some([f"#{story}" for story in edit.stories]) or "a story that is gone"
    if edit.action == "merge":
        return f"Merged {named}"
    if edit.action == "hide":
        return f"Hid {named}"
    if edit.action == "exclude":
        return f"Excluded {counted(len(edit.ids), 'post')}"
    if edit.action == "split":
        strands = f"strand{'s' * (len(edit.strands) > 1)} {_some(edit.strands) or 'that is gone'}"
        return f"Split off {strands} as #{edit.made}"
    ways = [f"match “{edit.query}”"] * (edit.query is not None)
    ways += [f"are like {counted(len(edit.ids), 'example')}"] * bool(edit.ids)
    return f"Defined “{edit.label}” as the posts that {' or '.join(ways)}"


def _touched(stories: Stories, edit: Edit) -> list[int]:
    tables, chains = stories.session.tables, [*edit.stories, edit.made]
    if edit.strands:
        chains += tables.read("strand_counts", strand=edit.strands)["chain"].to_list()
    homes = {stories.story_of(chain) for chain in chains if chain}
    if edit.action == "exclude":
        rows = tables.read("assigned", post=edit.posts).drop("post")
        homes.update(stories.with_home(rows)["story"].drop_nulls())
        for other in stories.edits:
            earlier = other.made in stories.defined and other.edit < edit.edit
            if earlier and set(stories.session.edits.matches(other.edit)[1]) & set(edit.posts):
                homes.add(other.made)
    return sorted(story for story in homes if story in stories)


def _some(items: list[str] | list[int]) -> str:
    shown = [str(item) for item in items[:_LISTED]]
    shown += [f"{len(items) - _LISTED:,} more"] * (len(items) > _LISTED)
    return joined(shown)
