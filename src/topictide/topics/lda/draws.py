"""Random numbers for the kernels: a hash of a counter, so that the state is one register."""

import numpy as np

from topictide.topics.kernels import inlined

_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)
_UNIT = np.float32(2.0**-24)


@inlined
def two_uniforms(state: np.uint64) -> tuple[np.uint64, np.float32, np.float32]:
    """Return the next state of SplitMix64, and two numbers in [0, 1) cut from its output."""
    state += _STEP
    bits = (state ^ (state >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    bits ^= bits >> np.uint64(31)
    high, low = np.int32(bits >> np.uint64(40)), np.int32(bits & np.uint64(0xFFFFFF))
    return state, np.float32(high) * _UNIT, np.float32(low) * _UNIT


@inlined
def fill_uniforms(state: np.uint64, uniforms: np.ndarray) -> np.uint64:
    """Fill an array of even length and return the next state. This loop runs on vectors."""
    for pair in range(len(uniforms) // 2):
        state, uniforms[2 * pair], uniforms[2 * pair + 1] = two_uniforms(state)
    return state
