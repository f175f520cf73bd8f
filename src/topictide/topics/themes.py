"""Agglomerate topics: cosine similarity, in a latent or the term space, and average linkage."""

import numpy as np
import scipy  # It imports `cluster` on use, which is slow, and may be left to other processes.
from scipy import sparse

from topictide.matrices import unit_rows
from topictide.topics import nmf

LATENT_FACTORS = 30


def similarities(top_terms: sparse.csr_array, space: str, rng: np.random.Generator) -> np.ndarray:
    """Return the cosine of every pair of topics, given the weights of their top terms.

    The latent space is the SNOW paper's, where a term is only in a topic or not.
    """
    vectors = unit_rows(top_terms if space == "terms" else top_terms.sign())
    if space == "terms" or not vectors.nnz:
        return (vectors @ vectors.T).toarray()
    factors, _ = nmf.factorize(vectors[:, np.unique(vectors.indices)], LATENT_FACTORS, rng)
    factors /= np.maximum(np.linalg.norm(factors, axis=1, keepdims=True), 1e-30)
    return factors @ factors.T


def link(similarity: np.ndarray) -> np.ndarray:
    """Return SciPy's linkage matrix at distance 1 - similarity; empty for under two topics."""
    if len(similarity) < 2:
        return np.empty((0, 4))
    distances = np.clip(1.0 - scipy.spatial.distance.squareform(similarity, checks=False), 0.0, 1.0)
    return scipy.cluster.hierarchy.linkage(distances, method="average")


def cut(linkage: np.ndarray, n_topics: int, height: float) -> np.ndarray:
    """Return each topic's theme. Themes are numbered in the order of their first topics."""
    if n_topics < 2:
        return np.zeros(n_topics, np.int32)
    clusters = scipy.cluster.hierarchy.fcluster(linkage, height, criterion="distance")
    _, first_topics, themes = np.unique(clusters, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_topics)).astype(np.int32)[themes]
