"""What the two Gibbs kernels have in common."""

from typing import NamedTuple, Protocol

import numpy as np

from topictide.topics.lda.exchange import Pools


class Conditions(NamedTuple):
    """What a kernel is given besides its tokens. Arrays over topics are padded with zeros."""

    n_topics: int
    alpha: np.ndarray  # float32
    beta: np.float32
    beta_sum: np.float32  # Over the whole vocabulary, which a partition may hold only part of.
    others: Pools  # The tokens of the other partitions.
    sizes: np.ndarray  # int32: tokens per topic in all partitions. The kernel keeps it up to date.


class Sampler(Protocol):
    """Documents laid out for one kernel. It keeps no state between calls."""

    def sweep(self, topics: np.ndarray, given: Conditions, seeds: np.ndarray) -> np.ndarray:
        """Return the tokens' uint16 topics after one sweep for each uint64 seed."""
