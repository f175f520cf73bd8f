"""Which chains, strands and posts make up each story, after settling and the edits."""

from functools import cached_property

import msgspec

from topictide.records import SUBJECTS
from topictide.store.edits import MADE_STORIES, MADE_SUBJECTS, Edit
from topictide.store.session import Session


def edits_in_force(session: Session) -> list[Edit]:
    """Leave out of each edit the stories that an undone one had made."""
    edits = session.edits.in_force()
    made = {edit.made for edit in edits}
    return [
        msgspec.structs.replace(
            edit, stories=[id for id in edit.stories if id in made or not _is_made(id)]
        )
        for edit in edits
    ]


def _is_made(id: int) -> bool:
    return MADE_STORIES < id < SUBJECTS or id > MADE_SUBJECTS


class Grouping(msgspec.Struct, dict=True):
    """The view stores the one that it was made by, so a refresh can tell what has changed."""

    leaders: dict[int, int] = {}  # the story of each part that does not lead its own
    hidden: set[int] = set()
    hidden_posts: list[int] = []  # whatever stories they are in
    excluded: list[int] = []
    part_of_strand: dict[int, int] = {}  # for those that were split off
    moved: dict[int, int] = {}  # posts, and the parts that they were put in
    definitions: dict[int, str] = {}  # the label that each defined story was made with
    names: dict[int, str] = {}  # by chain
    written: dict[int, tuple[str, str]] = {}  # a language model's label, and that model
    fitted: list[int] = []  # subjects
    codes: dict[int, str] = {}  # their names in the codebook
    subject_splits: dict[
        int, list[int]
    ] = {}  # each subject that was split off, and from what parts

    @classmethod
    def stored(cls, session: Session) -> "Grouping":
        return session.meta.get_as("grouping", cls) or cls()

    @classmethod
    def of_edits(cls, session: Session) -> "Grouping":
        fit = session.subjects.fit()
        grouping = cls(session.edits.leaders(), fitted=sorted(fit.ids), codes=fit.codes)
        for edit in edits_in_force(session):
            grouping._apply(edit)
        grouping.names = {chain: name for chain, name in grouping.names.items() if name}
        grouping.written = grouping._standing_labels(session)
        return grouping

    def _standing_labels(self, session: Session) -> dict[int, tuple[str, str]]:
        """A model's label gives way to the user's names, and holds while its posts bear it out.

        It may repeat any post that the model was shown, so it goes if one of them is withheld.
        """
        if not (labels := session.written.stored()):
            return {}
        given, homes = self.given_names, dict[int, set[int]]()
        taken = {name.casefold() for name in given.values()}
        moved = {(key, subject): part for key, subject, part in self.moved_shares(session)}
        keys = sorted({key for label in labels for key in label.posts})
        for key, part, strand, main in session.written.places(keys):
            own = self.part_of(key, part or 0, strand), moved.get((key, main or 0), main or 0)
            homes[key] = set(map(self.story_of, own))
        withheld = {key for key, own in homes.items() if not self.hidden.isdisjoint(own)}
        withheld.update(self.excluded, self.hidden_posts)
        return {
            id: (label, model)
            for id, label, model, posts in labels
            if id not in given
            and label.casefold() not in taken
            and withheld.isdisjoint(posts)
            and 2 * sum(id in homes.get(key, ()) for key in posts) >= len(posts)
        }

    def _apply(self, edit: Edit) -> None:
        stories = list(dict.fromkeys(map(self.story_of, edit.stories)))
        if edit.action == "merge" and stories:
            self._merge(stories[0], stories[1:])
        elif edit.action == "hide":
            self.hidden.update(stories)
            self.hidden_posts += edit.posts
        elif edit.action == "exclude":
            self.excluded += edit.posts
        elif edit.action == "move" and stories:
            self.moved |= dict.fromkeys(edit.posts, stories[0])
        elif edit.action == "split" and edit.query is not None:
            if stories:
                self.subject_splits[edit.made] = self.chains_of(*stories)
        elif edit.action == "split":
            self.part_of_strand |= dict.fromkeys(edit.strands, edit.made)
        elif edit.action == "define":
            self.definitions[edit.made] = edit.label or ""
        elif edit.action == "rename":
            self.names |= dict.fromkeys(edit.stories, edit.label or "")

    def _merge(self, leader: int, others: list[int]) -> None:
        """What holds a hidden story is hidden."""
        if not self.hidden.isdisjoint(others):
            self.hidden = self.hidden.difference(others) | {leader}
        followers = self._followers
        joining = [chain for other in others for chain in (other, *followers.pop(other, ()))]
        self.leaders |= dict.fromkeys(joining, leader)
        followers[leader] = sorted([*followers.get(leader, ()), *joining])

    @cached_property
    def _followers(self) -> dict[int, list[int]]:
        followers: dict[int, list[int]] = {}
        for chain, leader in sorted(self.leaders.items()):
            followers.setdefault(leader, []).append(chain)
        return followers

    def story_of(self, chain: int) -> int:
        return self.leaders.get(chain, chain)

    def chains_of(self, *stories: int) -> list[int]:
        """Return the parts of these stories, each one's leader first."""
        return [chain for story in stories for chain in (story, *self._followers.get(story, ()))]

    def part_of(self, post: int, chain: int, strand: int | None) -> int:
        return self.moved.get(post) or self.part_of_strand.get(strand or 0, chain)

    @property
    def given_names(self) -> dict[int, str]:
        """A name outlives a merge, whichever of the chains it was given to. The leader's wins."""
        names = self.definitions | self.codes | self.names
        order = sorted(names, key=lambda chain: (chain == self.story_of(chain), -chain))
        written = {id: label for id, (label, _) in self.written.items()}
        return written | {self.story_of(chain): names[chain] for chain in order}

    @property
    def subjects(self) -> list[int]:
        return [id for id in (*self.fitted, *self.subject_splits) if id not in self.leaders]

    # These read the record, so they also hold while the view is out of date.

    def posts_of(self, session: Session, story: int) -> set[int]:
        """Return a story's keys. A defined one has those that its stored matches give."""
        if story in self.definitions:
            return defined_posts(session)[story]
        parts = set(self.chains_of(story))
        if story > SUBJECTS:
            moved = {(key, subject): part for key, subject, part in self.moved_shares(session)}
            own = {key for key, id in session.subjects.mains() if moved.get((key, id), id) in parts}
            return own.difference(self.excluded)
        strands = [strand for strand, part in self.part_of_strand.items() if part in parts]
        found = session.texts.in_groups(list(parts), strands)
        own = {key for key, chain, strand in found if self.part_of(key, chain, strand) in parts}
        own.update(key for key, part in self.moved.items() if part in parts)
        return own.difference(self.excluded)

    def moved_shares(self, session: Session) -> set[tuple[int, int, int]]:
        """Return the key and the subject of each share that a split has moved, and its new one."""
        moved: dict[tuple[int, int], int] = {}
        for made, parts in self.subject_splits.items():
            for share in session.subjects.of_posts(session.edits.matches(made - MADE_SUBJECTS)[1]):
                if moved.get(share, share[1]) in parts:
                    moved[share] = made
        return {(*share, part) for share, part in moved.items()}

    def hidden_by(self, session: Session, hide: Edit) -> set[int]:
        """Return the keys of the posts of the found stories that this edit hides."""
        stories = set(map(self.story_of, hide.stories)) - self.definitions.keys()
        return set(hide.posts).union(*(self.posts_of(session, story) for story in stories))


def defined_posts(session: Session) -> dict[int, set[int]]:
    """A post is excluded from the stories that there were, and may be in a later one."""
    found: dict[int, set[int]] = {}
    for edit in session.edits.stored():
        if edit.action == "define":
            found[edit.made] = {*edit.posts, *session.edits.matches(edit.edit)[1]}
        elif edit.action == "exclude":
            found = {story: keys.difference(edit.posts) for story, keys in found.items()}
    return found
