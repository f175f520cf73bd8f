"""The tracker's state, as plain data: all that it knows of the slots so far."""

import dataclasses

import numpy as np


@dataclasses.dataclass
class Tally:
    clock: int = 0  # slots with posts
    next_chain: int = 1
    documents: int = 0
    chosen: int = 0  # features, summed over the documents
    # By how long a chain had been away: how often there was one, and how often it then appeared.
    waited: list[int] = dataclasses.field(default_factory=list)
    appeared: list[int] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Background:
    """Per feature: the documents that have it, those that it was chosen for, and its name votes."""

    keys: np.ndarray = dataclasses.field(default_factory=lambda: np.empty(0, np.int64))  # sorted
    counts: np.ndarray = dataclasses.field(default_factory=lambda: np.empty((0, 3), np.int64))

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        places, known = self._find(keys)
        counts = np.zeros((len(keys), 3), np.int64)
        counts[known] = self.counts[places[known]]
        return counts

    def put(self, keys: np.ndarray, counts: np.ndarray) -> None:
        """Set the counts of these sorted keys."""
        places, known = self._find(keys)
        self.counts[places[known]] = counts[known]
        self.keys = np.insert(self.keys, places[~known], keys[~known])
        self.counts = np.insert(self.counts, places[~known], counts[~known], axis=0)

    def keep_commonest(self, size: int) -> np.ndarray:
        """Forget all other features, and return their keys."""
        keep = np.zeros(len(self.keys), bool)
        keep[np.argsort(-self.counts[:, 0], kind="stable")[:size]] = True
        forgotten = self.keys[~keep]
        self.keys, self.counts = self.keys[keep], self.counts[keep]
        return forgotten

    def _find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = np.searchsorted(self.keys, keys)
        known = places < len(self.keys)
        known[known] = self.keys[places[known]] == keys[known]
        return places, known


@dataclasses.dataclass(frozen=True)
class ChainMemory:
    features: np.ndarray  # int64 keys, sorted
    counts: np.ndarray  # float32: the documents with each feature, the old ones faded
    documents: float  # faded alike
    activity: float  # its recent share of documents, as of its last slot
    course: np.ndarray  # int64, a row for each of its latest slots: the clock, and its documents

    @property
    def last_seen(self) -> int:
        return int(self.course[-1, 0])


@dataclasses.dataclass
class TrackerState:
    tally: Tally = dataclasses.field(default_factory=Tally)
    background: Background = dataclasses.field(default_factory=Background)
    chains: dict[int, ChainMemory] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True)
class Changes:
    """What one slot changed in the state, so that only that needs storing."""

    features: np.ndarray
    forgotten_features: np.ndarray
    chains: list[int]  # changed, or no longer remembered
