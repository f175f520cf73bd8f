"""Random numbers for the kernels, which `simd.uniforms` draws from 16 generators at once."""

import numpy as np

from topictide.topics.lda.simd import LANES

_WORDS = 4  # of 32 bits, in a generator's state


def generators(seeds: np.ndarray) -> np.ndarray:
    """Return a row of states for each uint64 seed: the first outputs of SplitMix64 from it."""
    steps = np.arange(1, _WORDS * LANES // 2 + 1, dtype=np.uint64)
    bits = seeds[:, None] + steps * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return (bits ^ (bits >> 31)).view(np.uint32)
