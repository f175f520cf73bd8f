"""Fit a topic model by exact collapsed Gibbs sampling."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from topictide.lda.model import TopicModel


def fit_topics(
    tokens: np.ndarray,
    offsets: np.ndarray,
    n_terms: int,
    *,
    n_topics: int,
    alpha: float,
    beta: float,
    sweeps: int,
    seed: Sequence[int],
    partitions: int = 1,
) -> TopicModel:
    """Sample a topic for every token, `sweeps` times over."""
    rng = np.random.default_rng([*seed, 0])
    topics = rng.integers(n_topics, size=len(tokens), dtype=np.int32)
    term_topic = np.zeros((n_terms, n_topics), np.int32)
    np.add.at(term_topic, (tokens, topics), 1)
    sizes = term_topic.sum(axis=0)
    for _ in range(sweeps):
        _sweep(tokens, offsets, topics, term_topic, sizes, alpha, beta, rng.random(len(tokens)))
    return TopicModel(topics, csr_array(term_topic.T), alpha, beta)


@njit(cache=True, nogil=True, fastmath=True)
def _sweep(
    tokens: np.ndarray,
    offsets: np.ndarray,
    topics: np.ndarray,
    term_topic: np.ndarray,
    sizes: np.ndarray,
    alpha: float,
    beta: float,
    draws: np.ndarray,
) -> None:
    n_terms, n_topics = term_topic.shape
    inverse = 1 / (sizes + n_terms * beta)
    weights = np.empty(n_topics)
    in_doc = np.empty(n_topics)
    for doc in range(len(offsets) - 1):
        in_doc[:] = alpha
        for i in range(offsets[doc], offsets[doc + 1]):
            in_doc[topics[i]] += 1
        for i in range(offsets[doc], offsets[doc + 1]):
            counts, topic = term_topic[tokens[i]], topics[i]
            counts[topic] -= 1
            in_doc[topic] -= 1
            sizes[topic] -= 1
            inverse[topic] = 1 / (sizes[topic] + n_terms * beta)
            total = 0.0
            for k in range(n_topics):
                weights[k] = in_doc[k] * (counts[k] + beta) * inverse[k]
                total += weights[k]
            rest = draws[i] * total - weights[topic]
            if rest >= 0:
                weights[topic] = 0
                for topic in range(n_topics):
                    rest -= weights[topic]
                    if rest < 0:
                        break
            topics[i] = topic
            counts[topic] += 1
            in_doc[topic] += 1
            sizes[topic] += 1
            inverse[topic] = 1 / (sizes[topic] + n_terms * beta)
