"""Give documents their parts of stories, between one settling and the next."""

from collections import Counter
from math import isqrt

import numpy as np

from topictide import tracking
from topictide.store.posts import END
from topictide.store.session import Session
from topictide.store.settled import Extent
from topictide.tracking import settling
from topictide.tracking.documents import Documents
from topictide.tracking.identity import renamed


def fewest_posts(posts: int, p: tracking.Parameters) -> int:
    """In a handful of posts, a few are a story."""
    return max(min(p.fewest, isqrt(posts)), 1)


class Placer:
    """Gives documents their parts, by the stored profiles and the chains that are stories since."""

    def __init__(self, session: Session, extent: Extent, before: int = END) -> None:
        p = tracking.parameters_for(session.settings.granularity)
        profiles = settling.Profiles.from_arrays(session.settled.profiles())
        self._assigner, self._extent = settling.Assigner(profiles, p), extent
        self._fewest = fewest_posts(sum(session.results.sizes().values()), p)
        self._merges, self._leaders = session.edits.merged_into(), session.edits.leaders()
        self._stories = set(renamed(profiles.stories, self._leaders).tolist())
        self._new: set[int] = set()
        self.unplaced = Counter[int]()  # posts of the chains that were born since
        for chain, kept, lost in (
            session.settled.parts_since(extent.end) if before > extent.end else ()
        ):
            if (leader := self._leaders.get(chain, chain)) not in self._stories:
                self._new.update([leader] * bool(kept))
                self.unplaced[leader] += lost

    def parts(self, documents: Documents, *, may_begin: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return each document's part or 0, and how well it fits that from 0 to 1."""
        own, leaders = documents.chains, renamed(documents.chains, self._leaders)
        documents = documents._replace(chains=renamed(own, self._merges))
        stories, fits = self._assigner.assign(documents)
        is_free = (own > 0) & ~np.isin(leaders, [*self._stories])
        if may_begin:
            chains = np.where(is_free, leaders, -1)
            self._new.update(self._assigner.news(chains, stories, documents.copies, self._fewest))
        stays = (renamed(stories, self._leaders) == leaders) | np.isin(leaders, [*self._new])
        parts = np.where(stays, own, stories).clip(0)
        if may_begin:
            self.unplaced.update(
                np.repeat(leaders, documents.copies * is_free * (parts == 0)).tolist()
            )
        return parts, -np.expm1(-fits)

    def grown(self) -> list[int]:
        """Return the young chains that have gathered enough posts which no story has claimed."""
        able = {
            leader
            for leader, posts in self.unplaced.items()
            if posts
            and (
                leader in self._new or (leader > self._extent.last_chain and posts >= self._fewest)
            )
        }
        return [*able, *(chain for chain, leader in self._leaders.items() if leader in able)]
