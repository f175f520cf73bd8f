"""Sparse term-topic counts."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csc_array, csr_array

from topictide.topics.kernels import kernel


class Counts(NamedTuple):
    """Cells of a term x topic table."""

    terms: np.ndarray  # int32
    topics: np.ndarray  # uint16
    amounts: np.ndarray  # int32

    @classmethod
    def of_tokens(cls, terms: np.ndarray, topics: np.ndarray) -> Self:
        return cls(terms, topics, np.ones(len(terms), np.int32))

    def topic_sizes(self, n_topics: int) -> np.ndarray:
        return np.bincount(self.topics, self.amounts, n_topics).astype(np.int32)

    def as_topic_term(self, n_topics: int, n_terms: int) -> csr_array:
        """Return the table as topics x terms. The cells must come from `add_counts`."""
        starts = group_starts(self.terms, n_terms)
        return csc_array((self.amounts, self.topics, starts), shape=(n_topics, n_terms)).tocsr()


def add_counts(*parts: Counts) -> Counts:
    """Return the sum, ordered by term, with each cell once and no zeros."""
    terms, topics, amounts = (np.concatenate(column) for column in zip(*parts, strict=True))
    starts = group_starts(terms, 0)
    total = Counts(np.empty_like(terms), np.empty_like(topics), np.empty_like(amounts))
    scratch = np.zeros(int(topics.max(initial=0)) + 1, np.int32)
    n_cells = _merge(topics, amounts, group_order(terms, starts), starts, scratch, total)
    return Counts(*(column[:n_cells].copy() for column in total))


def group_starts(keys: np.ndarray, n_groups: int) -> np.ndarray:
    """Return where each key would start, and the last end, if the keys were sorted."""
    return np.concatenate([[0], np.bincount(keys, minlength=n_groups).cumsum()])


def group_order(keys: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return the stable order of int32 keys in linear time, given their `group_starts`."""
    order = np.empty(len(keys), np.uint32)
    _place(keys, starts.copy(), order)
    return order


@kernel
def _place(keys: np.ndarray, next_free: np.ndarray, order: np.ndarray) -> None:
    for index in range(len(keys)):
        order[next_free[keys[index]]] = index
        next_free[keys[index]] += 1


@kernel
def _merge(
    topics: np.ndarray,
    amounts: np.ndarray,
    order: np.ndarray,
    starts: np.ndarray,
    sums: np.ndarray,
    total: Counts,
) -> int:
    out_terms, out_topics, out_amounts = total
    n_cells = 0
    for term in range(len(starts) - 1):
        for i in range(starts[term], starts[term + 1]):
            sums[topics[order[i]]] += amounts[order[i]]
        for i in range(starts[term], starts[term + 1]):
            topic = topics[order[i]]
            out_terms[n_cells], out_topics[n_cells], out_amounts[n_cells] = term, topic, sums[topic]
            n_cells += sums[topic] != 0
            sums[topic] = 0
    return n_cells
