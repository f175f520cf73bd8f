"""The log of the analyst's edits, and the posts that defined stories were found to hold."""

import msgspec

from topictide.records import SUBJECTS, UNLED_STORIES
from topictide.store.meta import LISTED, Queries, to_json

# A story that an edit makes has this id plus the edit's number, which no chain will ever have.
MADE_STORIES = 1_000_000_000
MADE_SUBJECTS = SUBJECTS + 100_000
_PINS = 25


class Profile(msgspec.Struct, frozen=True):
    """What some posts have in common. A text is like them if its score reaches `least`."""

    weights: dict[str, float]  # by stem
    least: float = 0.0


class Pins(msgspec.Struct, frozen=True):
    """Ids that were born in an open slot may change, so they are kept as their typical posts."""

    first_id: int  # of those born in the open slots
    posts: dict[int, list[int]]


class Edit(msgspec.Struct, frozen=True, omit_defaults=True):
    action: str  # merge, split, hide, exclude, move, define or rename
    stories: list[int] = []
    strands: list[int] = []
    # The stored keys of those that are excluded, moved, examples, or hidden wherever they go.
    posts: list[int] = []
    ids: list[str] = []  # their ids
    label: str | None = None
    query: str | None = None
    suggested: list[str] = []  # terms that would widen the query
    profile: Profile | None = None
    pins: Pins | None = None
    edit: int = 0  # negative for a name that was given before names were edits

    @property
    def has_matches(self) -> bool:
        return self.action == "define" or self.query is not None

    @property
    def made(self) -> int:
        """The id of the story or the subject that it makes, or 0."""
        if self.action == "split" and self.query is not None:
            return MADE_SUBJECTS + self.edit
        return MADE_STORIES + self.edit if self.action in ("split", "define") else 0


class Edits(Queries):
    def in_force(self) -> list[Edit]:
        """Return the edits, oldest first, with the ids that their chains and strands now have."""
        return [self._unpinned(edit) for edit in self.stored()]

    def add(self, edit: Edit) -> Edit:
        """Store the edit, under its own number or one that was never used."""
        made = self._meta.get("edits_made", 0)
        edit = msgspec.structs.replace(edit, edit=edit.edit or made + 1)
        self._connection.execute("INSERT INTO edits VALUES (?, ?)", (edit.edit, to_json(edit)))
        self._meta.put("edits_made", max(made, edit.edit))
        return edit

    def stored(self) -> list[Edit]:
        """Return them with the ids that they were made with, and their pins."""
        edits = self._column("SELECT arguments FROM edits ORDER BY edit")
        return [msgspec.json.decode(edit, type=Edit) for edit in edits]

    def update(self, edit: Edit) -> None:
        self._connection.execute("REPLACE INTO edits VALUES (?, ?)", (edit.edit, to_json(edit)))

    def remove(self, edit: int) -> None:
        for table in ("edits", "matches"):
            self._connection.execute(f"DELETE FROM {table} WHERE edit = ?", (edit,))

    def merged_into(self) -> dict[int, int]:
        """Return the leading chain of each that the model has merged."""
        leaders: dict[int, int] = {}
        # A chain merges into an older one, whose own story is therefore known by then.
        for chain, older in self._rows("SELECT chain, merged_into FROM merges ORDER BY chain"):
            leaders[chain] = leaders.get(older, older)
        return leaders

    def leaders(self) -> dict[int, int]:
        """Return the story of each chain that does not lead its own. Edits start from these."""
        leaders = dict(self._rows("SELECT chain, story FROM homes"))

        def story_of(chain: int) -> int:
            while chain in leaders:
                chain = leaders[chain]
            return chain

        for chain, older in self._rows("SELECT chain, merged_into FROM merges ORDER BY chain"):
            if story_of(chain) != story_of(older):
                leaders[story_of(chain)] = story_of(older)
        return {chain: story_of(chain) for chain in leaders}

    def ever_made(self) -> bool:
        return self._meta.get("edits_made") is not None

    def is_provisional(self, chain: int) -> bool | None:
        """Say if a chain was born in an open slot, so that its id may change. None: no chain."""
        if chain > SUBJECTS:
            return False if self._value("SELECT 1 FROM stories WHERE story = ?", chain) else None
        if chain > UNLED_STORIES:
            return False if self._value("SELECT 1 FROM members WHERE chain = ?", chain) else None
        query = "SELECT min(partial) FROM timeline JOIN slots USING (slot) WHERE chain = ?"
        return None if (flag := self._value(query, chain)) is None else bool(flag)

    def matches(self, edit: int) -> tuple[int, list[int]]:
        """Return the key of the last post that was looked at, and the keys of those that match."""
        rows = self._rows("SELECT until_post, keys FROM matches WHERE edit = ?", edit)
        return (rows[0][0], msgspec.json.decode(rows[0][1])) if rows else (0, [])

    def keep_matches(self, edit: int, until: int, keys: list[int]) -> None:
        self._connection.execute(
            "REPLACE INTO matches SELECT edit, ?, ? FROM edits WHERE edit = ?",
            (until, to_json(keys), edit),
        )

    def pinned(self, edit: Edit) -> Edit:
        level, table = ("strand", "strand_timeline") if edit.strands else ("chain", "timeline")
        settled = f"SELECT max({level}) FROM {table} JOIN slots USING (slot) WHERE NOT partial"
        first_id = (self._value(settled) or 0) + 1
        typical = (
            f"SELECT post FROM assignments WHERE {level} = ? ORDER BY score DESC, post LIMIT ?"
        )
        posts = {
            id: [post for (post,) in self._rows(typical, id, _PINS)]
            for id in edit.strands or edit.stories
            if first_id <= id < UNLED_STORIES
        }
        return msgspec.structs.replace(edit, pins=Pins(first_id, posts) if posts else None)

    def _unpinned(self, edit: Edit) -> Edit:
        """An id lapses if most of its posts are now in no one group, or in an older one."""
        if edit.pins is None:
            return edit
        level, field = ("strand", "strands") if edit.strands else ("chain", "stories")
        holder = f"""
            SELECT {level} FROM assignments
            WHERE post IN {LISTED} AND {level} >= ?
            GROUP BY 1 HAVING 2 * count(*) >= ? ORDER BY count(*) DESC, 1"""
        now = {
            id: self._value(holder, to_json(posts), edit.pins.first_id, len(posts))
            for id, posts in edit.pins.posts.items()
        }
        ids = filter(None, (now.get(id, id) for id in getattr(edit, field)))
        return msgspec.structs.replace(edit, pins=None, **{field: list(ids)})
