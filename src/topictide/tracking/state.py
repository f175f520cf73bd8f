"""The tracker's state, as plain arrays: all that it knows of the slots so far."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from topictide.tracking.rows import Rows, no_rows

FEATURE = np.dtype(
    [
        ("key", "<i8"),
        ("found", "<i8"),  # the documents that have it
        ("chosen", "<i8"),  # those of them that kept it
        ("zipf", "<f4"),
        ("spare", "<i4"),  # so that the next record's keys are aligned
    ]
)
GROUP = np.dtype(
    [
        ("id", "<i8"),  # 0 for a lone document that waits for company
        ("chain", "<i8"),  # in its latest slot
        ("documents", "<f8"),
        ("born", "<i8"),
        ("last_seen", "<i8"),
        ("activity", "<f8"),  # its recent share of the documents, as of `last_seen`
        ("scale", "<f8"),  # of its profile, likewise
    ]
)
_LEVELS = ("strands", "chains")


def joined(*records: np.ndarray) -> np.ndarray:
    """Return these in one new array. NumPy by itself would copy them a field at a time."""
    return np.concatenate([part.view(np.uint8) for part in records]).view(records[0].dtype)


@dataclasses.dataclass(frozen=True)
class Memory:
    """The remembered groups of one level."""

    groups: np.ndarray = dataclasses.field(default_factory=lambda: np.empty(0, GROUP))
    counts: Rows = dataclasses.field(default_factory=no_rows)  # the documents with each feature
    next_id: int = 1
    # With embeddings, as `meaning` sums them, but divided by the documents so as to fit float16.
    vectors: np.ndarray = dataclasses.field(default_factory=lambda: np.empty((0, 0), np.float16))

    def sums(self, groups: np.ndarray) -> np.ndarray:
        return self.vectors[groups] * self.groups["documents"][groups, None].astype(np.float32)


@dataclasses.dataclass(frozen=True)
class TrackerState:
    clock: int = 0  # slots with posts
    documents: int = 0
    size: int = 1  # the documents of the latest slot,
    length: float = 1.0  # and how many short posts a typical one was worth
    features: np.ndarray = dataclasses.field(default_factory=lambda: np.empty(0, FEATURE))
    strands: Memory = dataclasses.field(default_factory=Memory)
    chains: Memory = dataclasses.field(default_factory=Memory)
    # With embeddings: the sum of the documents' vectors, and then their number.
    vector_sums: np.ndarray = dataclasses.field(default_factory=lambda: np.empty(0))

    def to_arrays(self) -> dict[str, np.ndarray]:
        tally = np.array([self.clock, self.documents, self.size, self.length], float)
        arrays = {"tally": tally, "features": self.features, "vector_sums": self.vector_sums}
        for level in _LEVELS:
            memory = getattr(self, level)
            parts = {"groups": memory.groups, "next_id": np.array(memory.next_id)}
            parts |= memory.counts._asdict() | {"vectors": memory.vectors}
            arrays |= {f"{level}.{name}": part for name, part in parts.items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "TrackerState":
        strands, chains = (
            Memory(
                arrays[f"{level}.groups"],
                Rows(*(arrays[f"{level}.{name}"] for name in Rows._fields)),
                int(arrays[f"{level}.next_id"]),
                arrays[f"{level}.vectors"],
            )
            for level in _LEVELS
        )
        clock, documents, size, length = arrays["tally"].tolist()
        tally = int(clock), int(documents), int(size), length
        return cls(*tally, arrays["features"], strands, chains, arrays["vector_sums"])
