"""Sparse rows as three plain arrays. A slot makes hundreds, and SciPy checks each at length."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse


class Rows(NamedTuple):
    starts: np.ndarray  # int64
    columns: np.ndarray  # uint32, which spares Numba's test for negative indices
    values: np.ndarray  # float32

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def select(self, rows: np.ndarray) -> "Rows":
        return _selected(self, rows.astype(np.int64))

    def keeping(self, keep: np.ndarray) -> "Rows":
        """Return every row with only the marked entries."""
        kept = np.flatnonzero(keep)
        return Rows(np.searchsorted(kept, self.starts), self.columns[kept], self.values[kept])

    def narrowed(self, is_used: np.ndarray) -> "Rows":
        """Number the marked columns from 0. No other may have an entry."""
        return self._replace(columns=(np.cumsum(is_used, dtype=np.uint32) - 1)[self.columns])

    def used(self, width: int) -> np.ndarray:
        is_used = np.zeros(width, bool)
        is_used[self.columns] = True
        return is_used

    def above(self, lower: "Rows") -> "Rows":
        return Rows(
            np.concatenate([self.starts, lower.starts[1:] + self.starts[-1]]),
            np.concatenate([self.columns, lower.columns]),
            np.concatenate([self.values, lower.values]),
        )

    def to_matrix(self, width: int) -> sparse.csr_array:
        entries = self.values, self.columns.astype(np.int64), self.starts
        return sparse.csr_array(entries, (len(self.starts) - 1, width), copy=True)


def no_rows() -> Rows:
    return Rows(np.zeros(1, np.int64), np.empty(0, np.uint32), np.empty(0, np.float32))


def from_matrix(matrix: sparse.csr_array) -> Rows:
    return Rows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.uint32),
        matrix.data.astype(np.float32),
    )


@njit(cache=True, nogil=True)
def _selected(rows: Rows, chosen: np.ndarray) -> Rows:
    starts = np.zeros(len(chosen) + 1, np.int64)
    for place, row in enumerate(chosen):
        starts[place + 1] = starts[place] + rows.starts[row + 1] - rows.starts[row]
    columns, values = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32)
    for place, row in enumerate(chosen):
        shift = rows.starts[row] - starts[place]
        for entry in range(starts[place], starts[place + 1]):
            columns[entry], values[entry] = rows.columns[entry + shift], rows.values[entry + shift]
    return Rows(starts, columns, values)


def summed(rows: Rows, groups: np.ndarray, n_groups: int, width: int) -> Rows:
    """Add up the rows of each group. A row in group -1 belongs to none."""
    order = np.argsort(groups, kind="stable")
    return _summed(rows, order, np.searchsorted(groups[order], np.arange(n_groups + 1)), width)


@njit(cache=True, nogil=True)
def _summed(rows: Rows, order: np.ndarray, firsts: np.ndarray, width: int) -> Rows:
    starts = np.zeros(len(firsts), np.int64)
    columns, values = np.empty_like(rows.columns), np.empty_like(rows.values)
    ends = np.zeros(width, np.int64)  # just past each column's latest entry
    end = 0
    for group in range(len(firsts) - 1):
        for row in order[firsts[group] : firsts[group + 1]]:
            for entry in range(rows.starts[row], rows.starts[row + 1]):
                column = rows.columns[entry]
                if ends[column] > starts[group]:
                    values[ends[column] - 1] += rows.values[entry]
                else:
                    columns[end], values[end] = column, rows.values[entry]
                    ends[column] = end = end + 1
        starts[group + 1] = end
    return Rows(starts, columns[:end], values[:end])


@njit(cache=True, nogil=True)
def cut(rows: Rows, tags: np.ndarray, most: int) -> Rows:
    """Keep each row's `most` largest values, which are positive; of equal ones, the later.

    It works in place, and moves each entry's tag with it.
    """
    starts, columns, values = rows
    first = end = 0
    for row in range(1, len(starts)):
        least, spare = np.float32(0), 0
        if starts[row] - first > most:
            least, spare = _least_kept(values[first : starts[row]], most)
        for entry in range(np.uint64(first), np.uint64(starts[row])):
            value, at = values[entry], np.uint64(end)
            columns[at], values[at], tags[at] = columns[entry], value, tags[entry]
            spare -= value == least
            end += (value > least) | ((value == least) & (spare < 0))
        first, starts[row] = starts[row], end
    return Rows(starts, columns[:end], values[:end])


@njit(inline="always")
def _least_kept(values: np.ndarray, most: int) -> tuple[np.float32, int]:
    """Return the `most`-th largest value, and how many of its copies there is no room for.

    Positive floats are ordered as their bits are, so it is found a bit at a time, with no sort.
    """
    bits, least, reaching = values.view(np.int32), np.int32(0), len(values)
    for place in range(30, -1, -1):
        trial, count = np.int32(least | 1 << place), np.int32(0)
        for entry in range(len(bits)):
            count = np.int32(count + (bits[entry] >= trial))
        if count >= most:
            least, reaching = trial, int(count)
    return np.int32(least).view(np.float32), reaching - most
