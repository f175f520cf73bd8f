"""The stored view: which posts are whose, and what each story is called."""

import operator
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import polars as pl

from topictide.answers import Period
from topictide.errors import TopictideError
from topictide.records import SUBJECTS
from topictide.settings import NO_SUBJECTS
from topictide.store.edits import Edit
from topictide.store.session import Session
from topictide.view.grouping import Grouping, edits_in_force
from topictide.view.periods import Periods
from topictide.wording import called


def _asked(rows: pl.DataFrame, stories: object) -> pl.DataFrame:
    """Subjects are read as stories are, but only when they are named."""
    return rows.filter(pl.col("story") < SUBJECTS) if stories is None else rows


class View(Periods):
    """Good while its session is open. It reads only what it is asked for."""

    def __init__(self, session: Session, name: str = "") -> None:
        super().__init__(session, name)
        self.session, self.grouping = session, Grouping.stored(session)
        self.story_of, self.chains_of = self.grouping.story_of, self.grouping.chains_of
        self.defined = set(self.grouping.definitions)

    # In the view's tables, a `chain` may also be the id of a story that an edit has made.

    def with_story(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the story of each row's chain."""
        return rows.with_columns(story=pl.col("chain").replace(self.grouping.leaders))

    def with_home(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Put the story in place of each row's `part`, by its `strand` and any `post`."""
        split, excluded = self.grouping.part_of_strand, self.grouping.excluded
        part = pl.col("part")
        if split:
            part = pl.col("strand").replace_strict(split, default=part, return_dtype=pl.Int64)
        if self.grouping.moved and "post" in rows.columns:
            part = pl.col("post").replace_strict(
                self.grouping.moved, default=part, return_dtype=pl.Int64
            )
        homes = rows.with_columns(story=part.replace(self.grouping.leaders)).drop("part")
        if "post" in rows.columns:
            is_in = ~pl.col("post").is_in(excluded)
        else:
            is_in = pl.col("story").is_in(self.among(homes["story"].drop_nulls().unique()))
        return homes.with_columns(pl.when(is_in).then("story"))

    def read(
        self, table: str, stories: list[int] | None, period: Period = None, columns: str = "*"
    ) -> pl.DataFrame:
        """Return the rows of these stories, or of all, in a table of chains, with their `story`."""
        among: dict[str, Any] = {} if stories is None else {"chain": self.chains_of(*stories)}
        rows = self.with_story(self.session.tables.read(table, columns, **among | self._in(period)))
        return _asked(rows, stories)

    @staticmethod
    def speakers_first(rows: pl.DataFrame) -> pl.DataFrame:
        """In a slot, a story's largest chain speaks for it, unless that has no post to quote."""
        return rows.sort(pl.col("headline") == "", "slot", "rank", "chain")

    def of_posts(self, keys: list[int], *, subjects: bool = False) -> pl.DataFrame:
        """Return the `slot`, `chain`, `strand` and `story` of each stored `post` in a story."""
        rows = self.session.tables.read("members", "post slot chain strand", post=keys)
        return self.with_story(rows.filter((pl.col("chain") > SUBJECTS) == subjects))

    def subjects(self) -> list[int]:
        return self.session.tables.read("stories", "story", story=range(SUBJECTS, 2**62))[
            "story"
        ].to_list()

    def keys_of(self, *stories: int) -> list[int]:
        """Return the stored keys of these stories' posts."""
        return self.read("members", [*stories], columns="post chain")["post"].sort().to_list()

    def facts(self, columns: str, stories: Iterable[int] | None = None) -> pl.DataFrame:
        """Return each `story`, or each of these that there is, with these stored columns."""
        among: dict[str, Any] = {} if stories is None else {"story": [*stories]}
        return _asked(self.session.tables.read("stories", f"story {columns}", **among), stories)

    def story_slots(
        self, columns: str, stories: list[int] | None = None, period: Period = None
    ) -> pl.DataFrame:
        """Return these stored columns for each `story` in each `slot`, with the slot's `place`."""
        among: dict[str, Any] = {} if stories is None else {"story": stories}
        among |= self._in(period)
        rows = self.session.tables.read("story_slots", f"slot story {columns}", **among)
        return self.placed(_asked(rows, stories))

    def _in(self, period: Period) -> dict[str, Any]:
        if period is None:
            return {}
        return {"slot": self.slots["slot"][period[0] : period[1] + 1].cast(pl.Int64).to_list()}

    def among(self, ids: Iterable[int]) -> list[int]:
        """Return those of these ids that are stories: they have posts, and lead their chains."""
        return self.facts("", ids)["story"].to_list()

    def __contains__(self, story: int) -> bool:
        return 0 < story < 2**63 and bool(self.among([story]))

    def posts_in(self, story: int) -> int:
        return self.facts("posts", [story])["posts"].item()

    def kinds(self, stories: Iterable[int]) -> dict[int, str]:
        return dict(self.facts("kind", stories).rows())

    # Edits

    @cached_property
    def edits(self) -> list[Edit]:
        """Those that have changed which posts are whose, or what is shown."""
        return [edit for edit in edits_in_force(self.session) if edit.action != "rename"]

    @cached_property
    def given_names(self) -> dict[int, str]:
        names = self.grouping.given_names
        return {story: names[story] for story in self.among(names)}

    @cached_property
    def hidden(self) -> set[int]:
        return set(self.among(self.grouping.hidden))

    @cached_property
    def withheld(self) -> pl.Series:
        """The keys of the hidden and the excluded posts, which nothing that is sent on quotes."""
        return self.session.tables.read("withheld")["post"]

    def shown(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Leave out the rows of hidden stories."""
        return rows.filter(~pl.col("story").is_in(self.hidden))

    def require_shown(self, story: int) -> int:
        if story in self.hidden:
            hides = (edit for edit in self.edits if edit.action == "hide")
            edit = next(edit.edit for edit in hides if story in map(self.story_of, edit.stories))
            raise TopictideError(
                f"{called(story)} is hidden; take that back with `topictide edit RUN undo {edit}`"
            )
        return story

    # What the user names

    def find(self, wanted: Any) -> int:
        """Return the story with this exact label or id, or the one that holds this chain."""
        if isinstance(wanted, str):
            number = wanted.strip().removeprefix("#")
            if (
                short := re.fullmatch(r"[Ss]([0-9]{1,9})", number)
            ) and wanted not in self.given_names.values():
                number = str(SUBJECTS + int(short[1]))
            is_id = number.isascii() and number.isdigit() and len(number) < 19
            if not is_id:
                return self._labelled(wanted)
            if self.story_of(int(number)) not in self:
                if wanted in self.given_names.values():
                    return self._labelled(wanted)
                raise self._absent(f"story {number}", int(number))
            wanted = int(number)
        if isinstance(wanted, bool) or not hasattr(wanted, "__index__"):
            raise TopictideError(f"a story is given by its id or its label, not {wanted!r}")
        if (story := self.story_of(operator.index(wanted))) not in self:
            is_a_chain = 0 < story < 2**63 and self.session.edits.is_provisional(story) is not None
            raise self._absent(f"{'story that holds ' * is_a_chain}chain {wanted}", story)
        return story

    def find_subject(self, wanted: Any) -> int:
        """Here a subject's number will do too."""
        labels = dict(self.facts("label", self.require_subjects())["label", "story"].rows())
        if isinstance(wanted, str) and wanted in labels:
            return labels[wanted]
        if number := re.fullmatch(r"[#Ss]?([0-9]{1,18})", str(wanted).strip()):
            return self.find(int(number[1]) % SUBJECTS + SUBJECTS)
        raise self._no_subject(f"{wanted!r:.60}")

    def require_subjects(self) -> list[int]:
        if not (ids := self.subjects()):
            way = "`topictide refresh RUN --subjects auto` finds them"
            if self.settings.subjects != NO_SUBJECTS and self.session.subjects.fit().number:
                way = "its posts have too few words in common"
            raise TopictideError(f"{self.name} has no subjects; {way}")
        return ids

    def _no_subject(self, what: str) -> TopictideError:
        way = "list them with `topictide export RUN subjects`"
        return TopictideError(f"{self.name} has no subject {what}; {way}")

    def _labelled(self, label: str) -> int:
        readable = label.encode(errors="replace").decode()
        found = self.session.tables.read("stories", "story", label=[readable])["story"].to_list()
        if not found and any(edit.label == label for edit in self.edits):
            raise TopictideError(f"the story {label!r} has no posts yet")
        if len(found) > 1:
            ids = ", ".join(map(str, found[:10]))
            raise TopictideError(f"{len(found)} stories are called {label!r}; give an id: {ids}")
        if not found:
            raise self._absent(f"story {label!r}")
        return found[0]

    def _absent(self, what: str, id: int = 0) -> TopictideError:
        if SUBJECTS <= id < 2**31:
            return self._no_subject(f"S{id - SUBJECTS}")
        return TopictideError(
            f"{self.name} has no {what}; find one with `topictide show RUN --search WORD`, "
            "or list them with `topictide export RUN stories`"
        )

    def require_strands(self, ids: list[int]) -> None:
        known = [id for id in ids if 0 <= id < 2**63]
        found = self.session.tables.read("strands", "strand", strand=known)["strand"]
        if absent := sorted(set(ids) - set(found)):
            raise TopictideError(
                f"{self.name} has no strand {absent[0]}; `topictide show RUN --story ID` lists "
                "a story's, and `topictide export RUN strands` all"
            )
