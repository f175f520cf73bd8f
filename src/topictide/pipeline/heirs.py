"""Carry the analyst's names and edits into a rebuilt run, to groups with much the same posts."""

import logging
from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from topictide.store.database import Database
from topictide.store.edits import MADE_STORIES, Edit
from topictide.store.session import Session

# Dice's overlap when a group is split into three equal parts, or joins two others of its size.
_LEAST_OVERLAP = 0.5
_LISTED = 10

_Groups = dict[int, int]  # of each post, by its stored key


def carry_over(old: Session, new: Database) -> None:
    """Warn of what finds no place. The caller holds the lock of `new`."""
    names, edits = old.names.read(), old.edits.in_force()
    if not (names or edits):
        return
    with new.writing() as session, session.transaction():
        # The same command again must not undo what was done since.
        if session.names.ever_written() or session.edits.ever_made():
            return
        heirs = _Heirs(old, session)
        unplaced = [
            f"edit {edit.edit} ({edit.action} {_some(lost)})"
            for edit in edits
            if (lost := _carry(edit, heirs, session))
        ]
        chains = heirs.of_chains(list(names))
        session.names.write({heir: names[chain] for chain, heir in chains.items()})
    warn = logging.getLogger("topictide").warning
    if lost := [f'#{chain} "{name}"' for chain, name in names.items() if chain not in chains]:
        warn(
            f"no settled chain of {new} has much the same posts as {', '.join(lost)}; "
            "give these names again with `topictide rename`"
        )
    if unplaced:
        warn(
            f"could not place {'; '.join(unplaced)}: nothing in {new} has much the same posts; "
            "make these edits again with `topictide edit`"
        )


def _some(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more


def _carry(edit: Edit, heirs: "_Heirs", new: Session) -> list[str]:
    """Store as much of the edit as has heirs, under its old number. Return the rest."""
    if edit.action in ("exclude", "define"):
        keys = heirs.of_posts(edit.posts)
        ids = dict(zip(edit.posts, edit.ids, strict=False))
        carried = replace(edit, posts=list(keys.values()), ids=[ids[key] for key in keys])
        if edit.action == "define":  # What was learnt from its examples needs them no more.
            new.edits.add(replace(carried, ids=edit.ids))
            return []
        if keys:
            new.edits.add(carried)
        return [f"post {id}" for key, id in ids.items() if key not in keys]
    if edit.action == "split":
        found = heirs.of_strands(edit.strands)
        carried = replace(edit, strands=sorted(set(found.values())))
        lost = [f"strand {id}" for id in edit.strands if id not in found]
    else:
        found = heirs.of_stories(edit.stories, together=edit.action == "merge")
        carried = replace(edit, stories=list(dict.fromkeys(found.values())))
        lost = [f"#{id}" for id in edit.stories if id not in found]
    if carried.strands or len(carried.stories) > (edit.action == "merge"):
        new.edits.add(new.edits.pinned(carried))
    return lost


class _Heirs:
    def __init__(self, old: Session, new: Session) -> None:
        self._old, self._new = old, new

    def of_posts(self, keys: list[int]) -> dict[int, int]:
        return self._old.texts.namesakes(self._new.texts, keys)

    def of_chains(self, chains: list[int]) -> dict[int, int]:
        """Pair old chains with settled new ones, the closest pair first."""
        provisional, heirs = self._new.names.provisional(), self._made(chains)
        for chain, heir in self._pairs(self._chains[0], self._chains[1], chains):
            if not provisional[heir] and chain not in heirs and heir not in heirs.values():
                heirs[chain] = heir
        return heirs

    def of_stories(self, stories: list[int], *, together: bool) -> dict[int, int]:
        """Those that were merged may well be one story now."""
        (old, leaders), (new, _) = map(_stories, (self._old, self._new), self._chains)
        now = {story: leaders.get(story, story) for story in stories}
        found = dict(self._pairs(old, new, list(now.values()), together=together)[::-1])
        found |= self._made(stories)
        return {story: found[now[story]] for story in stories if now[story] in found}

    def of_strands(self, strands: list[int]) -> dict[int, int]:
        old, new = (dict(run.texts.groups("strand")) for run in (self._old, self._new))
        return dict(self._pairs(old, new, strands, together=True)[::-1])

    @cached_property
    def _chains(self) -> list[_Groups]:
        return [dict(run.texts.groups("chain")) for run in (self._old, self._new)]

    def _made(self, ids: list[int]) -> dict[int, int]:
        made = {edit.made for edit in self._new.edits.in_force()}
        return {id: id for id in ids if id > MADE_STORIES and id in made}

    def _pairs(
        self, old: _Groups, new: _Groups, ids: list[int], *, together: bool = False
    ) -> list[tuple[int, int]]:
        """Return the old and new groups that overlap enough, the closest first.

        If the old ones belong `together`, a new one may be made of several of them.
        """
        wanted = set(ids)
        keys = self.of_posts([post for post, group in old.items() if group in wanted])
        shared = Counter((old[post], new.get(key)) for post, key in keys.items())
        own, sizes = Counter(old[post] for post in keys), Counter(new.values())
        taken = Counter(new.get(key) for key in keys.values())
        overlaps = [
            (2 * count / (own[id] + sizes[heir] - together * (taken[heir] - count)), id, heir)
            for (id, heir), count in shared.items()
            if heir is not None
        ]
        return [pair[1:] for pair in sorted(overlaps, reverse=True) if pair[0] >= _LEAST_OVERLAP]


def _stories(session: Session, chains: _Groups) -> tuple[_Groups, dict[int, int]]:
    leaders = session.edits.merged_into()
    return {post: leaders.get(chain, chain) for post, chain in chains.items()}, leaders
