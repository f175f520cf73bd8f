"""Find the rows with the largest products, by an inverted index."""

import numpy as np
from numba import njit

from topictide.tracking.rows import Rows, cut


@njit(cache=True, nogil=True)
def inverted(rows: Rows, wanted: np.ndarray, longest: int) -> tuple[Rows, np.ndarray]:
    """Return the wanted columns' positive entries as rows, and where each entry was.

    Each is cut to its `longest` largest, which keeps a search linear in the size of the slot.
    """
    # Entries that are not wanted go to a spare last column, since a branch would be hard to guess.
    spare = len(wanted)
    homes, starts = np.empty_like(rows.columns), np.zeros(spare + 3, np.int64)
    for entry, column in enumerate(rows.columns):
        homes[entry] = column if wanted[column] & (rows.values[entry] > 0) else spare
        starts[homes[entry] + 2] += 1
    for column in range(spare + 1):
        starts[column + 2] += starts[column + 1]
    owners, places = np.empty_like(homes), np.empty_like(homes)
    values = np.empty_like(rows.values)
    for row in range(len(rows.starts) - 1):
        for entry in range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])):
            place = np.uint64(starts[homes[entry] + 1])
            owners[place], values[place], places[place] = row, rows.values[entry], entry
            starts[homes[entry] + 1] += 1
    index = Rows(starts[: spare + 1], owners, values)
    index = cut(index, places, longest)
    return index, places[: len(index.values)]


def nearest(
    queries: Rows, targets: Rows, width: int, count: int, longest: int, own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each query's `count` best targets and its products with them, padded with zeros.

    `own` has the target that each query passes over, or -1.
    """
    index = inverted(targets, queries.used(width), longest)[0]
    return _nearest(queries, index, len(targets.starts) - 1, count, own)


@njit(cache=True, nogil=True)
def _nearest(
    queries: Rows, index: Rows, n_targets: int, count: int, own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    found = np.zeros((len(own), count), np.int64)
    products = np.zeros((len(own), count), np.float32)
    sums, touched = np.zeros(n_targets + 1, np.float32), np.empty(n_targets + 1, np.uint32)
    for query in range(len(own)):
        n_touched = 0
        for entry in range(queries.starts[query], queries.starts[query + 1]):
            column, value = queries.columns[entry], queries.values[entry]
            if value <= 0:
                continue
            first, last = np.uint64(index.starts[column]), np.uint64(index.starts[column + 1])
            for posting in range(first, last):
                target = touched[n_touched] = index.columns[posting]
                n_touched += sums[target] == 0
                sums[target] += value * index.values[posting]
        sums[own[query]] = least = np.float32(0)
        for target in touched[:n_touched]:
            product, sums[target] = sums[target], 0
            if product > least:
                rank = count - 1
                while rank and products[query, rank - 1] < product:
                    products[query, rank] = products[query, rank - 1]
                    found[query, rank] = found[query, rank - 1]
                    rank -= 1
                products[query, rank], found[query, rank] = product, target
                least = products[query, count - 1]
    return found, products
