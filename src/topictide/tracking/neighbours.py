"""Find the rows with the largest products, by an inverted index."""

from typing import Any, NamedTuple

import numpy as np

from topictide.topics.kernels import inlined, kernel
from topictide.tracking.rows import Rows, bring_forward

# A search reads so many postings before it writes, as a read may have to wait for any write.
_BLOCK = 4


class Index(NamedTuple):
    """For each column, a stretch of postings: the rows that have a positive value there.

    Zeros for a spare last row fill it up to whole blocks.
    """

    firsts: np.ndarray
    lengths: np.ndarray
    rows: np.ndarray
    values: np.ndarray
    places: np.ndarray  # where each entry was


def inverted(rows: Rows, wanted: np.ndarray, longest: int) -> Index:
    """Index the wanted columns, each cut to its `longest` largest entries, in whole blocks.

    The cut keeps a search linear in the size of the slot.
    """
    size = len(rows.columns) + (_BLOCK - 1) * np.count_nonzero(wanted)
    index = Index(
        np.empty(len(wanted), np.int64),
        np.zeros(len(wanted), np.int64),
        np.full(size, len(rows.starts) - 1, np.uint32),
        np.zeros(size, np.float32),
        np.empty(size, np.uint32),
    )
    _deal(rows, wanted, np.empty(len(rows.columns), np.uint64), index)
    bits, most = index.values.view(np.int32), longest + -longest % _BLOCK
    bring_forward(index.firsts, index.lengths, index.rows, bits, index.places, most)
    return index


@kernel
def _deal(rows: Rows, wanted: np.ndarray, taken: np.ndarray, index: Index) -> None:
    starts, columns, values = rows
    firsts, lengths = index.firsts, index.lengths
    # The wanted entries are listed first, each with its row, as a branch would be hard to guess.
    n_taken = 0
    for row in range(len(starts) - 1):
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            taken[np.uint64(n_taken)] = np.uint64(row << 32) | entry
            n_taken += wanted[columns[entry]] & (values[entry] > 0)
    for place in range(n_taken):
        lengths[columns[np.uint32(taken[place])]] += 1
    end = 0
    for column in range(len(firsts)):
        firsts[column] = end
        end, lengths[column] = end + (lengths[column] + _BLOCK - 1 & -_BLOCK), 0
    for place in range(n_taken):
        owner, source = taken[place] >> np.uint64(32), np.uint32(taken[place])
        column, value = columns[source], values[source]
        at = np.uint64(firsts[column] + lengths[column])
        lengths[column] += 1
        index.rows[at], index.values[at], index.places[at] = owner, value, source


def nearest(
    queries: Rows, targets: Rows, width: int, count: int, longest: int, own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each query's `count` best targets and its products with them, padded with zeros.

    `own` has the target that each query passes over, or -1.
    """
    index = inverted(targets, queries.used(width), longest)
    found, products = np.zeros((len(own), count), np.int64), np.zeros((len(own), count), np.float32)
    _search(queries, index, own, np.zeros(len(targets.starts), np.float32), found, products)
    return found, products


@kernel
def _search(
    queries: Rows,
    index: Index,
    own: np.ndarray,
    sums: np.ndarray,
    found: np.ndarray,
    products: np.ndarray,
) -> None:
    """Go through a query's postings twice: to add up its products, and to take them out."""
    starts, columns, values = queries
    firsts, lengths, rows, weights, _ = index
    for query in range(len(own)):
        first, last = np.uint64(starts[query]), np.uint64(starts[query + 1])
        for entry in range(first, last):
            at, value = firsts[columns[entry]], values[entry]
            end = at + lengths[columns[entry]] * (value > 0)
            while at < end:
                (a, b, c, d), (u, v, w, x) = _block(rows, at), _block(weights, at)
                u, v = sums[a] + value * u, sums[b] + value * v
                w, x = sums[c] + value * w, sums[d] + value * x
                sums[a], sums[b], sums[c], sums[d], at = u, v, w, x, at + _BLOCK
        sums[own[query]] = least = np.float32(0)
        for entry in range(first, last):
            at = firsts[columns[entry]]
            end = at + lengths[columns[entry]] * (values[entry] > 0)
            while at < end:
                a, b, c, d = _block(rows, at)
                if (sums[a] > least) | (sums[b] > least) | (sums[c] > least) | (sums[d] > least):
                    for posting in range(at, at + _BLOCK):
                        target = rows[np.uint64(posting)]
                        if sums[target] > least:
                            least = _insert(found, products, query, target, sums[target])
                sums[a], sums[b], sums[c], sums[d], at = 0, 0, 0, 0, at + _BLOCK


@inlined
def _block(array: np.ndarray, first: int) -> tuple[Any, ...]:
    at = np.uint64
    return array[at(first)], array[at(first + 1)], array[at(first + 2)], array[at(first + 3)]


@inlined
def _insert(
    found: np.ndarray, products: np.ndarray, query: int, target: int, product: float
) -> np.float32:
    """Put a target among a query's best, after its equals. Return the least product of those."""
    rank = last = found.shape[1] - 1
    while rank and products[query, rank - 1] < product:
        found[query, rank], products[query, rank] = (
            found[query, rank - 1],
            products[query, rank - 1],
        )
        rank -= 1
    found[query, rank], products[query, rank] = target, product
    return products[query, last]
