"""Groups of documents as vectors, whose products say how alike they are."""

from typing import NamedTuple

import numpy as np
from numba import njit

from topictide.tracking.evidence import weights_of
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.rows import Rows


class Space(NamedTuple):
    weights: np.ndarray  # per feature
    usual: np.ndarray  # per feature: the share of any group's documents that says nothing
    padding: float
    noise: float
    tightness: float
    flatten: float


def space_of(features: np.ndarray, total: int, level: Level, p: Parameters) -> Space:
    usual = (level.centring + level.common * (features["name_votes"] < 0)) * features["chosen"] / (total + level.prior)
    weights = weights_of(features, total, level, p)
    return Space(weights, usual.astype(np.float32), level.padding / 50, float(level.noise), float(level.tightness), float(level.flatten))


@njit(cache=True, nogil=True, error_model="numpy")
def profiles(counts: Rows, sizes: np.ndarray, space: Space, bursts: np.ndarray) -> tuple[Rows, np.ndarray, np.ndarray]:
    """Return each group's vector, the scale that it was given, and its mean of `bursts`."""
    values = np.empty_like(counts.values)
    scales, means = np.zeros(len(sizes)), np.zeros(len(sizes))
    for row, size in enumerate(sizes):
        first, last = counts.starts[row], counts.starts[row + 1]
        square = apart = burst = 0.0
        for entry in range(first, last):
            column, count = counts.columns[entry], counts.values[entry]
            weight = space.weights[column]
            value = values[entry] = max(count - size * space.usual[column], 0) * weight * (1 + space.flatten) / (1 + space.flatten * count / size)
            square += value * value
            apart += value * value / count
            burst += value * value * bursts[column]
        if square:
            means[row] = burst / square
            padding = space.padding * size
            square += padding - space.noise * apart
            tight = square / (size * (apart + padding))
            scales[row] = tight ** (space.tightness / 2) / np.sqrt(square)
        values[first:last] *= np.float32(scales[row])
    return Rows(counts.starts, counts.columns, values), scales, means
