"""Which chains, strands and posts make up each story, after the model's merges and the edits."""

import msgspec

from topictide.store.edits import MADE_STORIES, Edit
from topictide.store.session import Session


class Arrangement:
    def __init__(self, session: Session) -> None:
        edits = session.edits.in_force()
        self.merged_into = session.edits.merged_into()  # by the model alone
        self.leaders = dict(self.merged_into)
        self.followers: dict[int, list[int]] = {}
        for chain, leader in self.leaders.items():
            self.followers.setdefault(leader, []).append(chain)
        self.hidden: set[int] = set()
        self.hidden_posts: list[int] = []  # whatever stories they are in
        self.part_of_strand: dict[int, int] = {}
        self.excluded: list[int] = []
        self.definitions: dict[int, Edit] = {}
        made = {edit.made for edit in edits}
        self.edits = [
            # A story that an undone edit had made is gone.
            msgspec.structs.replace(
                edit, stories=[id for id in edit.stories if id < MADE_STORIES or id in made]
            )
            for edit in edits
        ]
        for edit in self.edits:
            self._apply(edit)

    def _apply(self, edit: Edit) -> None:
        stories = list(dict.fromkeys(map(self.story_of, edit.stories)))
        if edit.action == "merge" and stories:
            self._merge(stories[0], stories[1:])
        elif edit.action == "hide":
            self.hidden.update(stories)
            self.hidden_posts += edit.posts
        elif edit.action == "exclude":
            self.excluded += edit.posts
        elif edit.action == "split":
            self.part_of_strand |= dict.fromkeys(edit.strands, edit.made)
        elif edit.action == "define":
            self.definitions[edit.made] = edit

    def _merge(self, leader: int, others: list[int]) -> None:
        """What holds a hidden story is hidden."""
        if not self.hidden.isdisjoint(others):
            self.hidden = self.hidden.difference(others) | {leader}
        joining = [chain for other in others for chain in (other, *self.followers.pop(other, ()))]
        self.leaders |= dict.fromkeys(joining, leader)
        self.followers[leader] = sorted([*self.followers.get(leader, ()), *joining])

    def story_of(self, chain: int) -> int:
        return self.leaders.get(chain, chain)

    def chains_of(self, story: int) -> list[int]:
        return [story, *self.followers.get(story, ())]

    def posts_of(self, session: Session, story: int) -> set[int]:
        """Return a story's keys. A defined one has those that its stored matches give."""
        if definition := self.definitions.get(story):
            return self.defined_posts(definition, session.edits.matches(definition.edit)[1])
        parts = set(self.chains_of(story))
        strands = [strand for strand, part in self.part_of_strand.items() if part in parts]
        found = session.texts.in_groups(list(parts), strands)
        own = {key for key, chain, strand in found if self.part_of(chain, strand) in parts}
        return own.difference(self.excluded)

    def part_of(self, chain: int, strand: int | None) -> int:
        return self.part_of_strand.get(strand or 0, chain)

    def defined_posts(self, definition: Edit, matches: list[int]) -> set[int]:
        """A post is excluded from the stories that there were, and may be in a later one."""
        later = (edit for edit in self.edits if edit.edit > definition.edit)
        gone = {post for edit in later if edit.action == "exclude" for post in edit.posts}
        return {*definition.posts, *matches} - gone

    def hidden_by(self, session: Session, hide: Edit) -> set[int]:
        """Return the keys of the posts of the found stories that this edit hides."""
        stories = set(map(self.story_of, hide.stories)) - self.definitions.keys()
        return set(hide.posts).union(*(self.posts_of(session, story) for story in stories))
