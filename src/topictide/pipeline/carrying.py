"""Carry the analyst's edits and samples to the groups that now have much the same posts."""

import logging
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property

from msgspec.structs import replace

from topictide.pipeline.subjects import take_subject_ids
from topictide.store.database import Database
from topictide.store.draws import Draw, fingerprint
from topictide.store.edits import MADE_STORIES, Edit
from topictide.store.session import Session
from topictide.view.grouping import Grouping, edits_in_force
from topictide.view.refresh import refresh
from topictide.wording import tag

# Dice's overlap when a group is split into three equal parts, or joins two others of its size.
_LEAST_OVERLAP = 0.5
_LISTED = 10

_Groups = dict[int, int | None]  # of each post, by its stored key
_Keys = Callable[[list[int]], dict[int, int]]  # the new key of each old one that still has a post


class Work:
    """What the analyst has added to a run, with the groups that it speaks of as they stand."""

    def __init__(self, session: Session) -> None:
        self.edits, self.draws = session.edits.in_force(), session.draws.with_estimates()
        self.grouping, self.leaders = Grouping.of_edits(session), session.edits.leaders()
        has_ids = any(edit.stories or edit.strands for edit in self.edits)
        self.chains: _Groups = dict(session.texts.groups("chain")) if has_ids else {}
        self.parts: _Groups = dict(session.texts.groups("part")) if has_ids else {}
        self.strands: _Groups = dict(session.texts.groups("strand")) if has_ids else {}
        hides = (edit for edit in edits_in_force(session) if edit.action == "hide")
        self.hidden = {edit.edit: self.grouping.hidden_by(session, edit) for edit in hides}

    def __bool__(self) -> bool:
        return bool(self.edits or self.draws)


def carry_over(old: Session, new: Database) -> None:
    """Give another run the work of `old`. The caller holds the lock of `new`."""
    if not (work := Work(old)):
        return
    with new.writing() as session, session.transaction():
        # The same command again must not undo what was done since.
        if session.edits.ever_made() or session.draws.count():
            return

        def keys(wanted: list[int]) -> dict[int, int]:
            return old.texts.same_posts(session.texts, wanted)

        take_subject_ids(old, session, keys)
        transfer = _Transfer(work, session, keys)
        transfer.carry()
        is_whole = old.posts.fingerprint() == session.posts.fingerprint()
        for number, draw, estimate in work.draws:
            members = work.grouping.posts_of(old, work.grouping.story_of(draw.story))
            if carried := _carried_draw(draw, keys, members if is_whole else set()):
                session.draws.put(number, carried, estimate)
                for coder, codes in old.draws.codes(number).items():
                    for place, fits in codes.items():
                        session.draws.keep_code(number, coder, place, fits)
            else:
                transfer.unplaced.append(f"the coding sample of {tag(draw.story)}")
        refresh(session)
    transfer.warn(str(new))


def carry_within(work: Work, session: Session, start: int, name: str) -> None:
    """Mend the work of a run that is settled again, and modelled again from `start` on."""
    if work.chains:
        same_ids = session.results.highest_ids(start)
        transfer = _Transfer(work, session, lambda keys: {key: key for key in keys}, same_ids)
        transfer.carry()
        transfer.warn(name)


def keep_hidden(
    session: Session, hidden: dict[int, set[int]], known: Container[int] | None = None
) -> None:
    """Widen each of these edits so that it still hides these posts, whose stories have changed.

    A story is hidden if most of its posts, or of its `known` ones, are among them. The others are
    never quoted where they now are.
    """
    for edit in (edit for edit in session.edits.in_force() if edit.edit in hidden):
        now = Grouping.of_edits(session)
        if not (loose := hidden[edit.edit] - now.hidden_by(session, edit) - set(now.excluded)):
            continue
        strands = dict(session.texts.groups("strand"))
        homes = {
            key: now.story_of(now.part_of(key, chain or 0, strands[key]))
            for key, chain in session.texts.groups("part")
            if now.part_of(key, chain or 0, strands[key]) and (known is None or key in known)
        }
        more = _mostly_of(loose, homes)
        rest = [key for key in sorted(loose) if homes.get(key) not in more]
        wider = replace(edit, stories=[*edit.stories, *more], posts=edit.posts + rest)
        session.edits.update(session.edits.pinned(wider))


def _mostly_of(keys: Iterable[int], groups: Mapping[int, int | None]) -> list[int]:
    """Return the groups of which these posts are over a half."""
    sizes, own = Counter(groups.values()), Counter(map(groups.get, keys))
    return sorted(id for id, count in own.items() if id and 2 * count > sizes[id])


def _carried_draw(draw: Draw, keys: _Keys, members: set[int]) -> Draw | None:
    """Its story counts as unchanged only if that has the very `members` that were sampled."""
    if not (found := keys(draw.posts)):
        return None
    signs = [draw.fingerprint[0], -1]
    if fingerprint(members) == draw.fingerprint:
        signs = fingerprint(keys(list(members)).values())
    return replace(draw, posts=[found.get(key, 0) for key in draw.posts], fingerprint=signs)


class _Transfer:
    def __init__(
        self, work: Work, new: Session, keys: _Keys, same_ids: tuple[int, int] | None = None
    ) -> None:
        """Within one run, the chains and strands up to `same_ids` are the old ones."""
        self._work, self._new, self._keys, self._same_ids = work, new, keys, same_ids
        self.unplaced: list[str] = []
        self._unnamed: list[str] = []

    def carry(self) -> None:
        work, new = self._work, self._new
        for edit in (edit for edit in work.edits if edit.action != "rename"):
            carried, lost = self._edit(edit)
            if lost:
                self.unplaced.append(f"edit {edit.edit} ({edit.action} {_some(lost)})")
            if self._same_ids:
                new.edits.update(new.edits.pinned(carried))
            elif _has_effect(carried) or self._keys(list(work.hidden.get(edit.edit, ()))):
                new.edits.add(new.edits.pinned(carried))
        hidden = {edit: set(self._keys([*keys]).values()) for edit, keys in work.hidden.items()}
        keep_hidden(new, hidden, self._chains[0])
        names = work.grouping.names
        chains = self._of_names(list(names))
        self._unnamed = [f'{tag(id)} "{name}"' for id, name in names.items() if id not in chains]
        for edit in (edit for edit in work.edits if edit.action == "rename"):
            new.edits.remove(edit.edit)
            if chain := chains.get(edit.stories[0]):
                new.edits.add(replace(edit, stories=[chain]))

    def warn(self, run: str) -> None:
        warn = logging.getLogger("topictide").warning
        if self._unnamed:
            warn(
                f"nothing lasting in {run} has much the same posts as {', '.join(self._unnamed)}; "
                "give these names again with `topictide rename`"
            )
        if self.unplaced:
            warn(
                f"could not place {'; '.join(self.unplaced)}: nothing in {run} has much the same "
                "posts; make these edits again with `topictide edit`"
            )

    def _edit(self, edit: Edit) -> tuple[Edit, list[str]]:
        """Return as much of the edit as has a place, and the rest in words."""
        keys = self._keys(edit.posts)
        carried = replace(edit, posts=list(keys.values()))
        if edit.action == "define":  # What was learnt from its examples needs them no more.
            return carried, []
        lost = []
        if edit.action in ("exclude", "move"):
            ids = dict(zip(edit.posts, edit.ids, strict=False))
            lost = [f"post {id}" for key, id in ids.items() if key not in keys]
            carried = replace(carried, ids=[ids[key] for key in keys])
        if edit.action == "exclude":
            return carried, lost
        if edit.action == "split" and edit.query is None:
            found, parts = self._of_strands(edit.strands)
            lost = [f"strand {id}" for id in edit.strands if id not in found]
            return replace(carried, strands=sorted({*found.values(), *parts})), lost
        found = self._of_stories(
            edit.stories, together=edit.action != "hide" and edit.query is None
        )
        lost += [tag(id) for id in edit.stories if id not in found]
        return replace(carried, stories=list(dict.fromkeys(found.values()))), lost

    def _of_names(self, chains: list[int]) -> dict[int, int]:
        """Pair the named chains with settled new ones, the closest pair first.

        A name is first of all its story's, unless another of the story's chains has one too.
        """
        leaders, now = self._work.leaders, self._new.edits.leaders()
        named = Counter(leaders.get(chain, chain) for chain in chains)
        sole = {story: c for c in chains if named[story := leaders.get(c, c)] == 1}
        pairs = [(sole[old], new) for old, new in _pairs(*self._stories, list(sole))]
        same = self._unchanged(chains, "chain")
        pairs = [(old, old if old in same and now.get(old) == new else new) for old, new in pairs]
        pairs += _pairs(*self._chains, chains)
        pairs += same.items()
        found = self._made(chains)
        for old, new in pairs:
            is_settled = self._new.edits.is_provisional(new) is False
            if is_settled and old not in found and new not in found.values():
                found[old] = new
        return found

    def _of_stories(self, stories: list[int], *, together: bool) -> dict[int, int]:
        """Those that were merged may well be one story now."""
        leaders = self._work.leaders
        now = {story: leaders.get(story, story) for story in stories}
        found = self._unchanged(list(now.values()), "chain") | self._made(stories)
        if not together:  # To hide a story is not to hide a larger one that it dissolves in.
            found = {id: id for id in found.keys() - self._new.edits.leaders().keys()}
        found |= _pairs(*self._stories, list(now.values()), together=together)[::-1]
        return {story: found[now[story]] for story in stories if now[story] in found}

    def _of_strands(self, strands: list[int]) -> tuple[dict[int, int], list[int]]:
        """Also return the smaller new strands that these have fallen into."""
        old, new = self._both("strand", self._work.strands)
        pairs = _pairs(old, new, strands, together=True)[::-1]
        parts = _mostly_of((key for key, strand in old.items() if strand in strands), new)
        in_parts = {old[key]: strand for key, strand in new.items() if strand in parts}
        found = {id: part for id, part in in_parts.items() if id in strands and id and part}
        return self._unchanged(strands, "strand") | found | dict(pairs), parts

    def _unchanged(self, ids: list[int], level: str) -> dict[int, int]:
        highest = self._same_ids[level == "strand"] if self._same_ids else 0
        return {id: id for id in ids if id <= highest}

    def _made(self, ids: list[int]) -> dict[int, int]:
        """Subjects have kept their ids too, if there are any like them."""
        made = {edit.made for edit in self._new.edits.in_force()} | {*self._new.subjects.fit().ids}
        return {id: id for id in ids if id > MADE_STORIES and id in made}

    def _both(self, level: str, old: _Groups) -> tuple[_Groups, _Groups]:
        """Return the old and the new groups of the posts that had a place then, by new key."""
        keys, new = self._keys(list(old)), dict(self._new.texts.groups(level))
        return {keys[key]: old[key] for key in keys}, {key: new.get(key) for key in keys.values()}

    @cached_property
    def _chains(self) -> tuple[_Groups, _Groups]:
        return self._both("chain", self._work.chains)

    @cached_property
    def _stories(self) -> tuple[_Groups, _Groups]:
        leaders = self._work.leaders, self._new.edits.leaders()
        old, new = (
            {key: chain and own.get(chain, chain) for key, chain in chains.items()}
            for own, chains in zip(leaders, self._both("part", self._work.parts), strict=True)
        )
        return old, new


def _pairs(
    old: _Groups, new: _Groups, ids: list[int], *, together: bool = False
) -> list[tuple[int, int]]:
    """Return the old and new groups that overlap enough, the closest first.

    If the old ones belong `together`, a new one may be made of several of them.
    """
    wanted = set(ids)
    shared = Counter((group, new[key]) for key, group in old.items() if group in wanted)
    old_sizes, sizes, taken = Counter(old.values()), Counter(new.values()), Counter[int | None]()
    for (_, other), count in shared.items():
        taken[other] += count if together else 0
    overlaps = [
        (2 * count / (old_sizes[id] + sizes[other] - max(taken[other] - count, 0)), id, other)
        for (id, other), count in shared.items()
        if id and other
    ]
    return [pair[1:] for pair in sorted(overlaps, reverse=True) if pair[0] >= _LEAST_OVERLAP]


def _has_effect(edit: Edit) -> bool:
    if edit.action == "move":
        return bool(edit.stories and edit.posts)
    has_stories = len(edit.stories) > (edit.action == "merge")
    return edit.action == "define" or has_stories or bool(edit.strands or edit.posts)


def _some(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
