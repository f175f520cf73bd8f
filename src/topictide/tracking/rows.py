"""Sparse rows as three plain arrays. A slot makes hundreds, and SciPy checks each at length."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse


class Rows(NamedTuple):
    starts: np.ndarray  # int64
    columns: np.ndarray  # uint32, which spares Numba's test for negative indices
    values: np.ndarray  # float32


def from_matrix(matrix: sparse.csr_array) -> Rows:
    return Rows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.uint32),
        matrix.data.astype(np.float32),
    )


def stacked(upper: Rows, lower: Rows) -> Rows:
    return Rows(
        np.concatenate([upper.starts, lower.starts[1:] + upper.starts[-1]]),
        np.concatenate([upper.columns, lower.columns]),
        np.concatenate([upper.values, lower.values]),
    )


@njit(cache=True, nogil=True)
def by_group(groups: np.ndarray, n_groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Return where each group starts in the order of its members, and that order."""
    starts = np.zeros(n_groups + 2, np.int64)
    for group in groups:
        if group >= 0:
            starts[group + 2] += 1
    starts = np.cumsum(starts)
    order = np.empty(starts[-1], np.int64)
    for member, group in enumerate(groups):
        if group >= 0:
            order[starts[group + 1]] = member
            starts[group + 1] += 1
    return starts[:-1], order


@njit(cache=True, nogil=True)
def summed(rows: Rows, groups: np.ndarray, n_groups: int, width: int) -> Rows:
    """Add up the rows of each group. A row in group -1 belongs to none."""
    firsts, order = by_group(groups, n_groups)
    starts = np.zeros(n_groups + 1, np.int64)
    columns, values = np.empty_like(rows.columns), np.empty_like(rows.values)
    place = np.full(width, -1, np.int64)
    end = 0
    for group in range(n_groups):
        for row in order[firsts[group] : firsts[group + 1]]:
            for entry in range(rows.starts[row], rows.starts[row + 1]):
                column = rows.columns[entry]
                if place[column] >= starts[group]:
                    values[place[column]] += rows.values[entry]
                else:
                    place[column], columns[end], values[end] = end, column, rows.values[entry]
                    end += 1
        starts[group + 1] = end
    return Rows(starts, columns[:end], values[:end])


@njit(cache=True, nogil=True)
def inverted(rows: Rows, wanted: np.ndarray, merits: np.ndarray, longest: int) -> tuple[Rows, np.ndarray]:
    """Return the wanted columns as rows, each cut to its `longest` entries of most merit.

    The cut keeps a search linear in the number of documents. Also returns each entry's old place.
    """
    starts = np.zeros(len(wanted) + 2, np.int64)
    for entry, column in enumerate(rows.columns):
        starts[column + 2] += wanted[column] and merits[entry] > 0
    starts = np.cumsum(starts)
    owners, places = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.int64)
    for row in range(len(rows.starts) - 1):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            column = rows.columns[entry]
            if wanted[column] and merits[entry] > 0:
                owners[starts[column + 1]], places[starts[column + 1]] = row, entry
                starts[column + 1] += 1
    cut = np.zeros(len(wanted) + 1, np.int64)
    end = 0
    for column in range(len(wanted)):
        first, last = starts[column], starts[column + 1]
        least = 0.0
        if last - first > longest:
            least = -np.partition(-merits[places[first:last]], longest - 1)[longest - 1]
        ties = longest
        if least:
            for entry in range(first, last):
                ties -= merits[places[entry]] > least
        for entry in range(first, last):
            if least:
                merit = merits[places[entry]]
                ties -= merit == least
                if merit < least or (merit == least and ties < 0):
                    continue
            owners[end], places[end] = owners[entry], places[entry]
            end += 1
        cut[column + 1] = end
    return Rows(cut, owners[:end], rows.values[places[:end]]), places[:end]


@njit(cache=True, nogil=True)
def nearest(
    queries: Rows, asked: np.ndarray, index: Rows, n_targets: int, count: int, skip_self: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return each asked row's `count` targets with the largest products, and those products."""
    found = np.zeros((len(asked), count), np.int64)
    products = np.zeros((len(asked), count), np.float32)
    sums, touched = np.zeros(n_targets, np.float32), np.empty(n_targets + 1, np.uint32)
    for place, row in enumerate(asked):
        n_touched = 0
        for entry in range(queries.starts[row], queries.starts[row + 1]):
            column, value = queries.columns[entry], queries.values[entry]
            if value <= 0:
                continue
            for posting in range(np.uint64(index.starts[column]), np.uint64(index.starts[column + 1])):
                target = index.columns[posting]
                touched[n_touched] = target
                n_touched += sums[target] == 0
                sums[target] += value * index.values[posting]
        if skip_self:
            sums[row] = 0
        least = np.float32(0)
        for target in touched[:n_touched]:
            product, sums[target] = sums[target], 0
            if product > least:
                rank = count - 1
                while rank and products[place, rank - 1] < product:
                    products[place, rank] = products[place, rank - 1]
                    found[place, rank] = found[place, rank - 1]
                    rank -= 1
                products[place, rank], found[place, rank] = product, target
                least = products[place, count - 1]
    return found, products
