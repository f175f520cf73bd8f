"""Find the subjects of a sample of passages, around those of a codebook."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.topics.subjects import clusters, space
from topictide.topics.subjects.clusters import indicator
from topictide.topics.subjects.model import Model
from topictide.topics.subjects.space import Passages, unit

_USUAL = 36  # subjects, if the sample is large enough
_ALIKE = 0.7  # cosine of two centroids that are one subject, unless the number is given
_LIKE_AN_EXAMPLE = 1 / (2 * _USUAL)  # of the sample: as much as one cluster
_CODED = 1 / 3  # of a cluster's passages bear a code, and it is all that code's
_MEANT = 0.25  # weight of a model's cosine against that of well-known words


class Code(NamedTuple):
    """A subject that the user has asked for."""

    words: Passages  # one for each word or phrase
    examples: Passages


def fit(sample: Passages, count: int | None, codes: Sequence[Code], seed: int) -> Model:
    """The codes' subjects come first, and are among the `count`. None chooses that."""
    wanted = np.concatenate([sample.keys[:0], *(code.words.keys for code in codes)])
    keys, weights, reliability = space.vocabulary(sample, wanted)
    words = sample.tf_idf(keys, weights)
    points = space.by_company(words, keys, seed)
    if sample.embeddings is not None:
        points = unit(np.hstack([reliability * points, space.by_meaning(sample.embeddings)]))
    borne = np.zeros((len(points), len(codes)))
    for place, code in enumerate(codes):
        borne[:, place] = _borne(code, words, points, keys, weights)
    used = np.flatnonzero(points.any(axis=1) | borne.any(axis=1))
    groups = _grouped(points[used], words[used], keys, borne[used], count, seed)
    members = indicator(groups[groups >= 0], max(groups.max(initial=-1) + 1, len(codes)))
    used = used[groups >= 0]
    # The root keeps a subject's few commonest words from being all that counts.
    profiles = unit(np.sqrt((members @ words[used]).toarray()))
    mean, centroids = np.empty(0), np.empty((len(profiles), 0))
    if sample.embeddings is not None and len(used):
        vectors, lengths = unit(sample.embeddings[used]), space.lengths(sample.embeddings[used])
        mean = vectors.sum(axis=0, dtype=float) / max(np.count_nonzero(lengths), 1)
        centroids = _MEANT * unit(members @ (unit(vectors - mean) * lengths)) / reliability
    stored = (each.round(5).astype(np.float32) for each in (weights, profiles.T, mean, centroids.T))
    return Model(keys, *stored)


def _grouped(
    points: np.ndarray,
    words: sparse.csr_array,
    keys: np.ndarray,
    borne: np.ndarray,
    count: int | None,
    seed: int,
) -> np.ndarray:
    if not len(points):
        return np.empty(0, int)
    most, n_codes = count or min(_USUAL, isqrt(len(points))), borne.shape[1]
    # Twice as many are found and then joined, which is both better and steadier.
    starts = space.signs(keys, 2 * most, seed + 1).T @ (words.T @ points)
    fine = clusters.refined(
        points, unit(starts if starts.any() else points[: 2 * most]), from_afar=True
    )
    groups = _coded(points, fine, borne) if n_codes else np.full(len(points), -1)
    room = most - n_codes if count else max(most - n_codes, most // 2)
    if room > 0 and (is_free := groups < 0).any():
        free, alike = points[is_free], 2.0 if count else _ALIKE
        own = clusters.joined(free, clusters.numbered(fine[is_free]), room, alike)
        own = clusters.refined(free, unit(indicator(own) @ free), from_afar=False)
        own = clusters.parted(free, own, room) if count else clusters.joined(free, own, room, alike)
        groups[is_free] = n_codes + own
    return groups


def _borne(
    code: Code, words: sparse.csr_array, points: np.ndarray, keys: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Count the code's phrases that each passage has, and the examples that it is nearest to."""
    phrases = code.words.tf_idf(keys, weights).sign()
    shared, lengths = sparse.coo_array(words.sign() @ phrases.T), np.diff(code.words.counts.indptr)
    borne = np.bincount(shared.row, shared.data == lengths[shared.col], words.shape[0])
    examples = code.examples.tf_idf(keys, weights)
    near = max(round(_LIKE_AN_EXAMPLE * len(borne)), 5)
    for place in range(examples.shape[0]):
        likeness = words @ examples[[place]].toarray()[0]
        # The passages that share most of its words say where it lies among the others.
        likeness += points @ unit((likeness**4 @ points)[None] / max(likeness.max(), 1e-3) ** 4)[0]
        nearest = np.argsort(-likeness.round(6), kind="stable")[:near]
        borne[nearest] += likeness[nearest] > 0
    return borne


def _coded(points: np.ndarray, fine: np.ndarray, borne: np.ndarray) -> np.ndarray:
    """Return each passage's code, or -1: by its own words, or else by its cluster's."""
    is_borne = borne > 0
    codes = unit(is_borne.T @ points)
    cosines = points @ codes.T
    # Of two codes that it bears, a passage takes that whose other passages it is like.
    own = np.where(
        is_borne.any(axis=1), np.where(is_borne, cosines.round(6), -2).argmax(axis=1), -1
    )
    rates = (
        indicator(fine) @ (own[:, None] == np.arange(borne.shape[1])) / np.bincount(fine)[:, None]
    )
    likeness = (unit(indicator(fine) @ points) @ codes.T).round(6)
    of_clusters = np.where(likeness.max(axis=1) >= _ALIKE, likeness.argmax(axis=1), -1)
    of_clusters = np.where(rates.max(axis=1) >= _CODED, rates.argmax(axis=1), of_clusters)
    return np.where(own >= 0, own, of_clusters[fine])
