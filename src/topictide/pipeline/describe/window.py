"""Which chain each topic and theme points to: the one that its window's posts are in."""

import numpy as np

from topictide.settings import Settings, preset_of
from topictide.slots import Calendar
from topictide.store.session import Session

# The chain of each post in a window's other slots, or -1, and the merges that were made there.
Earlier = tuple[np.ndarray, dict[int, int]]


class RecentSlots:
    """The chains of a window's slots. It begins with those that are stored, so that it is the same
    however the posts arrived."""

    def __init__(self, session: Session, settings: Settings) -> None:
        self._session, self._calendar = session, Calendar(settings.slot, settings.timezone)
        # Where chains are made of topics, the slot's own posts say which chain a topic is in.
        self._reach = 0 if preset_of(settings).chains_of_topics else settings.window - 1
        self._slots: dict[int, Earlier] | None = None

    def add(self, start: int, chain_of_post: np.ndarray, merges: dict[int, int]) -> Earlier:
        """Take the next slot, and return what its window has before it."""
        oldest = self._calendar.before(start, self._reach)
        known = self._stored(oldest, start) if self._slots is None else self._slots
        earlier = {begins: slot for begins, slot in known.items() if begins >= oldest}
        self._slots = earlier | {start: (chain_of_post, merges)}
        return (
            np.concatenate([np.empty(0, int), *(chains for chains, _ in earlier.values())]),
            {chain: host for _, made in earlier.values() for chain, host in made.items()},
        )

    def _stored(self, cursor: int, end: int) -> dict[int, Earlier]:
        slots, results = {}, self._session.results
        while (time := self._session.posts.next_time(cursor)) is not None and time < end:
            start, cursor = self._calendar.bounds(time)
            chains = [chain for chain, _ in results.groups_of_posts(start, cursor)]
            slots[start] = np.array(chains, int), results.merges(start, cursor)
        return slots


def window_chains(earlier: Earlier, latest: np.ndarray, merges: dict[int, int]) -> np.ndarray:
    """Return the chain of each of the window's posts, or the one that it has merged into."""
    chains, merges = np.concatenate([earlier[0], latest]), earlier[1] | merges
    distinct, places = np.unique(chains, return_inverse=True)
    leaders: dict[int, int] = {}
    for chain in sorted(merges):  # A chain merges into an older one, whose leader is known by then.
        leaders[chain] = leaders.get(merges[chain], merges[chain])
    return np.array([leaders.get(chain, chain) for chain in distinct.tolist()], int)[places]


def holders(groups: np.ndarray, n_groups: int, chains: np.ndarray) -> list[int | None]:
    """Return for each group of posts the chain with most of them, if that is at least half."""
    voting, width = (groups >= 0) & (chains >= 0), int(chains.max(initial=0)) + 1
    pairs, votes = np.unique(
        groups[voting].astype(int) * width + chains[voting], return_counts=True
    )
    winners = pairs[2 * votes >= np.bincount(groups + 1)[pairs // width + 1]]
    # Of two chains with half each, the older wins.
    held, firsts = np.unique(winners // width, return_index=True)
    found = np.full(n_groups, None)
    found[held] = winners[firsts] % width
    return found.tolist()
