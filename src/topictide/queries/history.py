"""How the stories came to be as they are: the analyst's edits, and the model's splits."""

from typing import Any

import polars as pl

from topictide.answers import Change, Link
from topictide.store.edits import Edit
from topictide.view.grouping import edits_in_force
from topictide.view.reader import View
from topictide.wording import counted, joined, tag

_IDS = pl.List(pl.Int64)
_SCHEMA = pl.Schema(
    {"edit": pl.Int64(), "action": pl.String(), "stories": _IDS, "strands": _IDS}
    | {"posts": pl.List(pl.String), "label": pl.String(), "query": pl.String()}
    | {"like": pl.List(pl.String), "suggested": pl.List(pl.String), "story": pl.Int64()}
)
_LISTED = 6


def table(view: View) -> pl.DataFrame:
    """Return the public table of edits."""
    rows = [
        (
            *(edit.edit, edit.action, edit.stories, edit.strands),
            edit.ids if edit.action in ("exclude", "move") else [],
            *(edit.label, edit.query),
            edit.ids if edit.action == "define" else [],
            *(edit.suggested, edit.made or None),
        )
        for edit in edits_in_force(view.session)
        if edit.edit > 0
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def changes(view: View, *, to_send_on: bool = False) -> list[Change]:
    """Tell the edits, but for mere names. What is sent on doesn't say what is hidden."""
    unnamed = view.hidden & view.defined if to_send_on else ()
    return [
        Change(
            edit.edit,
            _touched(view, edit),
            f"Defined #{edit.made}" if edit.made in unnamed else sentence(edit),
            edit.suggested,
        )
        for edit in view.edits
    ]


def sentence(edit: Edit) -> str:
    named = _some([*map(tag, edit.stories)]) or "a story that is gone"
    if edit.action == "merge":
        return f"Merged {named}"
    if edit.action == "hide":
        return f"Hid {named}"
    if edit.action == "rename":
        return f"Named {named} “{edit.label}”" if edit.label else f"Removed the name of {named}"
    if edit.action == "exclude":
        return f"Excluded {counted(len(edit.ids), 'post')}"
    if edit.action == "move":
        return f"Moved {counted(len(edit.ids), 'post')} to {named}"
    if edit.action == "split" and edit.query is not None:
        return f"Split the posts that match “{edit.query}” off {named} as {tag(edit.made)}"
    if edit.action == "split":
        strands = "strands" if len(edit.strands) > 1 else "strand"
        return f"Split off {strands} {_some(edit.strands) or 'that is gone'} as #{edit.made}"
    ways = [] if edit.query is None else [f"match “{edit.query}”"]
    if edit.ids:
        ways.append(f"are like {counted(len(edit.ids), 'example')}")
    return f"Defined “{edit.label}” as the posts that {' or '.join(ways)}"


def splits(view: View, chains: list[int] | None = None) -> list[Link]:
    """Return where a strand of one story grew into another, in time order."""
    among: list[dict[str, Any]] = [{"chain": chains}, {"split_from": chains}] if chains else [{}]
    found = pl.concat(view.session.tables.read("split_parts", **own) for own in among)
    rows = view.placed(found.sort("slot", "chain", maintain_order=True))
    born = dict(view.facts("first_slot", rows["chain"].unique()).rows())
    # Settling may have found it to be older, or its strand never to have been in the other.
    links = [
        Link(place, new, view.story_of(old))
        for place, slot, new, old, part in rows[
            "place", "slot", "chain", "split_from", "part"
        ].rows()
        if born.get(new) == slot and new != view.story_of(old) == view.story_of(part)
    ]
    return [*dict.fromkeys(links)]


def _touched(view: View, edit: Edit) -> list[int]:
    tables, chains = view.session.tables, [*edit.stories, edit.made]
    if edit.strands:
        chains += tables.read("strand_rows", strand=edit.strands)["part"].to_list()
    homes = {view.story_of(chain) for chain in chains if chain}
    if edit.action in ("exclude", "move"):
        rows = tables.read("assigned", post=edit.posts).drop("post")
        homes.update(view.with_home(rows)["story"].drop_nulls())
        for other in view.edits:
            earlier = (
                other.made in view.defined and other.edit < edit.edit and edit.action == "exclude"
            )
            if earlier and set(view.session.edits.matches(other.edit)[1]) & set(edit.posts):
                homes.add(other.made)
    return view.among(homes)


def _some(items: list[str] | list[int]) -> str:
    shown = [str(item) for item in items[:_LISTED]]
    if len(items) > _LISTED:
        shown.append(f"{len(items) - _LISTED:,} more")
    return joined(shown)
