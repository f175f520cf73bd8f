"""What an edit would change, before it is made."""

from collections import Counter
from typing import Any, NamedTuple

from topictide.pipeline import edits
from topictide.store.edits import Edit
from topictide.view.reader import View


class Forecast(NamedTuple):
    edit: Edit
    posts: list[int]  # the keys of those that it moves, hides, excludes or gathers
    changes: dict[int, int]  # in each story's or subject's posts
    made: int | None = None  # the posts of the one that it makes
    overlaps: dict[int, int] = {}  # noqa: RUF012  (stories that share posts with a defined one)


def foresee(view: View, action: str, *arguments: Any) -> Forecast:
    edit, matches = edits.prepared(view, action, *arguments)

    def homes(keys: list[int], *, subjects: bool = False) -> Counter[int]:
        return Counter(view.of_posts(keys, subjects=subjects)["story"])

    def losses(keys: list[int]) -> dict[int, int]:
        return {id: -posts for id, posts in homes(keys).items() if id not in view.defined}

    if action in ("merge", "hide"):
        gone = edit.stories[action == "merge" :]
        changes = {id: -view.posts_in(id) for id in gone}
        gains = {edit.stories[0]: -sum(changes.values())} if action == "merge" else {}
        return Forecast(edit, view.keys_of(*gone), gains | changes)
    if action == "exclude":
        every = homes(edit.posts) + homes(edit.posts, subjects=True)
        return Forecast(edit, edit.posts, {id: -posts for id, posts in every.items()})
    if action == "move":
        changes, target = losses(edit.posts), edit.stories[0]
        return Forecast(
            edit, edit.posts, {target: len(edit.posts) + changes.pop(target, 0)} | changes
        )
    if action == "split" and matches:
        keys = sorted(set(view.keys_of(*edit.stories)).intersection(matches[1]))
        return Forecast(edit, keys, {edit.stories[0]: -len(keys)}, len(keys))
    if action == "split":
        stay = {*view.grouping.excluded, *view.grouping.moved}
        keys = sorted(set(view.session.members.of_strands(edit.strands)) - stay)
        return Forecast(edit, keys, losses(keys), len(keys))
    if matches:
        wanted = sorted({*edit.posts, *matches[1]})
        keys = view.session.tables.read("assigned", post=wanted)["post"].to_list()
        return Forecast(edit, keys, {}, len(keys), dict(homes(keys).most_common()))
    return Forecast(edit, [], {})
