"""The tracker's state, as plain arrays: all that it knows of the slots so far."""

import dataclasses

import numpy as np
from scipy import sparse

FEATURE = np.dtype(
    [
        ("key", "<i8"),
        ("found", "<i8"),  # the documents that have it
        ("chosen", "<i8"),  # those of them that kept it
        ("name_votes", "<i8"),  # not negative for a name or a hashtag
        ("zipf", "<f4"),
    ]
)
GROUP = np.dtype(
    [
        ("id", "<i8"),  # 0 for a lone document that waits for company
        ("chain", "<i8"),  # of a strand, in its latest slot
        ("documents", "<f8"),
        ("born", "<i8"),
        ("last_seen", "<i8"),
        ("activity", "<f8"),  # its recent share of the documents, as of `last_seen`
        ("scale", "<f8"),  # gives its weighted counts their length in a search
    ]
)


@dataclasses.dataclass(frozen=True)
class Memory:
    """The remembered groups of one level."""

    groups: np.ndarray = dataclasses.field(default_factory=lambda: np.empty(0, GROUP))
    # Groups x the state's features: the documents that have each.
    counts: sparse.csr_array = dataclasses.field(
        default_factory=lambda: sparse.csr_array((0, 0), dtype=np.float32)
    )
    next_id: int = 1


@dataclasses.dataclass(frozen=True)
class TrackerState:
    clock: int = 0  # slots with posts
    documents: int = 0
    features: np.ndarray = dataclasses.field(default_factory=lambda: np.empty(0, FEATURE))
    strands: Memory = dataclasses.field(default_factory=Memory)
    chains: Memory = dataclasses.field(default_factory=Memory)
