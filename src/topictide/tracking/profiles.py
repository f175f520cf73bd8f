"""Groups of documents as vectors, whose products say how alike they are."""

import math
from typing import NamedTuple

import numpy as np

from topictide.topics.kernels import inlined, kernel
from topictide.tracking.evidence import Evidence
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.rows import Rows

_FEW = 128


class Space(NamedTuple):
    """How one level sees some features."""

    weights: np.ndarray
    usual: np.ndarray  # the share of a group's documents that may have it and say nothing
    padding: float
    tightness: float


def zipf_of(features: np.ndarray, p: Parameters) -> np.ndarray:
    """In float64, since NumPy's float32 powers and logarithms differ between processors."""
    return np.maximum(features["zipf"].astype(float), p.rarest_zipf)


def language_rarity(features: np.ndarray, p: Parameters) -> np.ndarray:
    """From near 0 for the commonest words to 1 for rare and unknown ones."""
    gap = p.commonest_zipf - zipf_of(features, p)
    return np.maximum(gap, 0.1) / (p.commonest_zipf - p.rarest_zipf)


def space_of(features: np.ndarray, evidence: Evidence, level: Level, p: Parameters) -> Space:
    found, total = np.maximum(features["found"], 1), evidence.total + level.prior
    weights = (
        _stream_rarity(found, total, level.stream_power)
        * language_rarity(features, p) ** level.language_power
        * (found / (found + level.unseen))
    )
    usual = np.minimum(p.centring * features["chosen"] / total, level.most_usual)
    return Space(weights.astype(np.float32), usual.astype(np.float32), p.padding, level.tightness)


def _stream_rarity(found: np.ndarray, total: float, power: float) -> np.ndarray:
    """Most features are found in few documents, and a table is quicker than their powers."""
    (common,) = (found >= _FEW).nonzero()
    counts = np.concatenate([np.arange(_FEW).clip(1, total), found[common]])
    table = (np.log(total / counts) / np.log(total)) ** power
    rarity = table[:_FEW].take(found, mode="clip")
    rarity[common] = table[_FEW:]
    return rarity


@inlined
def _value(count: float, size: float, column: int, space: Space) -> float:
    excess = count - size * space.usual[column]
    return (excess if excess > 0 else 0.0) * space.weights[column]


def profiles(counts: Rows, sizes: np.ndarray, space: Space) -> tuple[Rows, np.ndarray]:
    """Return each group's vector, and the scale that it was given.

    The product of two is their cosine, but the looser a group is, the shorter its vector.
    """
    values, scales = np.empty_like(counts.values), np.zeros(len(sizes))
    _weigh(counts, sizes, space, values, scales)
    return Rows(counts.starts, counts.columns, values), scales


@kernel
def _weigh(
    counts: Rows, sizes: np.ndarray, space: Space, values: np.ndarray, scales: np.ndarray
) -> None:
    for row in range(len(sizes)):
        first, last = np.uint64(counts.starts[row]), np.uint64(counts.starts[row + 1])
        size, square, apart = sizes[row], 0.0, 0.0
        for entry in range(first, last):
            count = counts.values[entry]
            value = values[entry] = _value(count, size, counts.columns[entry], space)
            square += value * value
            apart += value * value / count
        if square:
            padding = space.padding * size
            square += padding
            tight = square / (size * (apart + padding))
            scales[row] = tight ** (space.tightness / 2) / math.sqrt(square)
        scale = scales[row]
        for entry in range(first, last):
            values[entry] *= scale


def seen_through(
    counts: Rows, sizes: np.ndarray, scales: np.ndarray, places: np.ndarray, space: Space
) -> Rows:
    """Return vectors of known scales, over only the columns that have a place in `space`."""
    vectors = counts.room(len(sizes))
    _narrow(counts, sizes, scales, places, space, vectors)
    return vectors.trimmed()


@kernel
def _narrow(
    counts: Rows,
    sizes: np.ndarray,
    scales: np.ndarray,
    places: np.ndarray,
    space: Space,
    vectors: Rows,
) -> None:
    starts, columns, values = vectors
    end = 0
    for row in range(len(sizes)):
        for entry in range(np.uint64(counts.starts[row]), np.uint64(counts.starts[row + 1])):
            place, count = places[counts.columns[entry]], counts.values[entry]
            columns[np.uint64(end)], values[np.uint64(end)] = place, count
            end += place >= 0
        starts[row + 1] = end
        for entry in range(np.uint64(starts[row]), np.uint64(end)):
            values[entry] = _value(values[entry], sizes[row], columns[entry], space) * scales[row]
