"""Groups of documents as vectors, whose products say how alike they are."""

from typing import NamedTuple

import numpy as np
from numba import njit

from topictide.tracking.evidence import Evidence
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.rows import Rows


class Space(NamedTuple):
    """How one level sees some features."""

    weights: np.ndarray
    usual: np.ndarray  # the share of a group's documents that may have it and say nothing
    padding: float
    tightness: float


def language_rarity(features: np.ndarray, p: Parameters) -> np.ndarray:
    """From near 0 for the commonest words to 1 for rare and unknown ones."""
    gap = p.commonest_zipf - np.maximum(features["zipf"], p.rarest_zipf)
    return np.maximum(gap, 0.1) / (p.commonest_zipf - p.rarest_zipf)


def space_of(features: np.ndarray, evidence: Evidence, level: Level, p: Parameters) -> Space:
    found, total_ = np.maximum(features["found"], 1), evidence.total + level.prior
    is_name = features["name_votes"] >= 0
    weights = (
        (np.log(total_ / found) / np.log(total_)) ** level.stream_power
        * language_rarity(features, p) ** level.language_power
        * (found / (found + level.unseen))
        * np.where(features["is_meaning"], level.meaning, 1)
    )
    shares = features["chosen"] / total_
    usual = (level.centring + level.common * ~is_name) * shares
    # A story that fills the stream must keep its words. What nearly every post has is no story's.
    most = level.most_usual / evidence.sameness**3
    usual = np.minimum(usual, np.maximum(most, (shares**2) ** 2))
    shape = level.padding, level.tightness
    return Space(weights.astype(np.float32), usual.astype(np.float32), *shape)


@njit(inline="always")
def _value(count: float, size: float, column: int, space: Space) -> float:
    return max(count - size * space.usual[column], 0.0) * space.weights[column]


@njit(cache=True, nogil=True, error_model="numpy")
def profiles(counts: Rows, sizes: np.ndarray, space: Space) -> tuple[Rows, np.ndarray]:
    """Return each group's vector, and the scale that it was given.

    The product of two is their cosine, but the looser a group is, the shorter its vector.
    """
    values, scales = np.empty_like(counts.values), np.zeros(len(sizes))
    for row, size in enumerate(sizes):
        first, last = np.uint64(counts.starts[row]), np.uint64(counts.starts[row + 1])
        square = apart = 0.0
        for entry in range(first, last):
            count = counts.values[entry]
            value = values[entry] = _value(count, size, counts.columns[entry], space)
            square += value * value
            apart += value * value / count
        if square:
            padding = space.padding * size
            square += padding
            tight = square / (size * (apart + padding))
            scales[row] = tight ** (space.tightness / 2) / np.sqrt(square)
        for entry in range(first, last):
            values[entry] *= scales[row]
    return Rows(counts.starts, counts.columns, values), scales


@njit(cache=True, nogil=True, error_model="numpy")
def seen_through(
    counts: Rows, sizes: np.ndarray, scales: np.ndarray, places: np.ndarray, space: Space
) -> Rows:
    """Return vectors of known scales, over only the columns that have a place in `space`."""
    starts = np.zeros(len(counts.starts), np.int64)
    columns, values = np.empty_like(counts.columns), np.empty_like(counts.values)
    end = 0
    for row, size in enumerate(sizes):
        for entry in range(np.uint64(counts.starts[row]), np.uint64(counts.starts[row + 1])):
            place = places[counts.columns[entry]]
            if place >= 0:
                columns[end] = place
                values[end] = _value(counts.values[entry], size, place, space) * scales[row]
                end += 1
        starts[row + 1] = end
    return Rows(starts, columns[:end], values[:end])


@njit(cache=True, nogil=True, error_model="numpy")
def weighted_means(vectors: Rows, of_columns: np.ndarray) -> np.ndarray:
    """Return each row's mean of these values, weighed by the squares of its own."""
    means = np.zeros(len(vectors.starts) - 1)
    for row in range(len(means)):
        total = weight = 0.0
        for entry in range(vectors.starts[row], vectors.starts[row + 1]):
            square = vectors.values[entry] ** 2
            total, weight = total + square * of_columns[vectors.columns[entry]], weight + square
        means[row] = total / weight if weight else 0.0
    return means


@njit(cache=True, nogil=True, error_model="numpy")
def _closeness(
    groups: Rows, documents: Rows, own: np.ndarray, order: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    cosines, counts = np.zeros(len(own)), np.zeros(len(weights))
    group, square = -1, 0.0
    for document in order:
        if own[document] != group:
            group, square = own[document], 0.0
            for entry in range(groups.starts[group], groups.starts[group + 1]):
                counts[groups.columns[entry]] = groups.values[entry]
                square += (groups.values[entry] * weights[groups.columns[entry]]) ** 2
        product = alone = 0.0
        for column in documents.columns[
            documents.starts[document] : documents.starts[document + 1]
        ]:
            product += (counts[column] - 1) * weights[column] ** 2
            alone += weights[column] ** 2
        cosines[document] = product / np.sqrt(max((square - 2 * product - alone) * alone, 1e-6))
    return cosines


def closeness(groups: Rows, documents: Rows, own: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the cosine of each document with the rest of its own group."""
    return _closeness(groups, documents, own, np.argsort(own, kind="stable"), weights)
