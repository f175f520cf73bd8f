"""States to ids, in the order of their births."""

import numpy as np

from topictide.tracking import SlotChains


class Numbering:
    """Takes the slots in order."""

    def __init__(self) -> None:
        self._chains, self._strands = _Ids(), _Ids()

    def name(
        self, chains: np.ndarray, strands: np.ndarray, copies: np.ndarray, rarity: np.ndarray
    ) -> SlotChains:
        """Each document has a state or -1 at either level, and `copies` posts."""
        chains, events = self._chains.next_slot(chains, copies)
        strands, strand_events = self._strands.next_slot(strands, copies)
        return SlotChains(chains, rarity, events, {}, strands, strand_events, {})


class _Ids:
    def __init__(self) -> None:
        self._ids: dict[int, int] = {}
        self._in_last_slot: set[int] = set()

    def next_slot(
        self, states: np.ndarray, copies: np.ndarray
    ) -> tuple[np.ndarray, dict[int, str]]:
        present, places = np.unique(np.append(states, -1), return_inverse=True)
        posts = np.bincount(places[:-1], copies, len(present))[1:]
        events = {}
        for state in present[1:][np.argsort(-posts, kind="stable")].tolist():
            event = "continuing" if state in self._in_last_slot else "back"
            if state not in self._ids:
                self._ids[state], event = len(self._ids) + 1, "born"
            events[self._ids[state]] = event
        self._in_last_slot = set(present.tolist())
        ids = np.array([self._ids.get(state, -1) for state in present.tolist()])
        return ids[places[:-1]], events
