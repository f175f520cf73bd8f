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
        stories = list(dict.fromkeys(self.leaders.get(id, id) for id in edit.stories))
        if edit.action == "merge" and stories:
            self._merge(stories[0], stories[1:])
        elif edit.action == "hide":
            self.hidden.update(stories)
        elif edit.action == "exclude":
            self.excluded += edit.posts
        elif edit.action == "split":
            self.part_of_strand |= dict.fromkeys(edit.strands, edit.made)
        elif edit.action == "define":
            self.definitions[edit.made] = edit

    def _merge(self, leader: int, others: list[int]) -> None:
        if not self.hidden.issuperset(others):
            self.hidden.discard(leader)
        self.hidden.difference_update(others)
        joining = [chain for other in others for chain in (other, *self.followers.pop(other, ()))]
        self.leaders |= dict.fromkeys(joining, leader)
        self.followers[leader] = sorted([*self.followers.get(leader, ()), *joining])

    def lay_over(self, session: Session) -> None:
        """Make the store's edited views."""
        defined = {story: self._members(session, edit) for story, edit in self.definitions.items()}
        session.overlay.lay(self.excluded, self.part_of_strand, defined)
        if (self.excluded or self.part_of_strand or defined) and (
            untold := session.overlay.untold()
        ):
            from topictide.pipeline.describe.parts import retell  # SciPy is slow to import.

            retell(session, *untold)

    def _members(self, session: Session, definition: Edit) -> list[int]:
        """A post is excluded from the stories that there were, and may be in a later one."""
        from topictide.results.defined import matches

        later = (edit for edit in self.edits if edit.edit > definition.edit)
        gone = {post for edit in later if edit.action == "exclude" for post in edit.posts}
        return sorted({*definition.posts, *matches(session, definition)} - gone)
