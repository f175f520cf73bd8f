"""Sparse rows as three plain arrays. A slot makes hundreds, and SciPy checks each at length."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.topics.kernels import kernel


class Rows(NamedTuple):
    starts: np.ndarray  # int64
    columns: np.ndarray  # uint32, which spares Numba's test for negative indices
    values: np.ndarray  # float32

    @property
    def lengths(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    def select(self, rows: np.ndarray) -> "Rows":
        firsts = self.starts[rows]
        return self.pieces(firsts, self.starts[rows + 1] - firsts)

    def pieces(self, firsts: np.ndarray, lengths: np.ndarray) -> "Rows":
        """Return a row for each stretch of entries."""
        starts = np.zeros(len(firsts) + 1, np.int64)
        lengths.cumsum(out=starts[1:])
        pieces = Rows(starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32))
        _copy(self.columns, self.values, firsts, *pieces)
        return pieces

    def room(self, n_rows: int) -> "Rows":
        """Return space for a kernel to write these entries, or fewer, as so many rows."""
        starts = np.zeros(n_rows + 1, np.int64)
        return Rows(starts, np.empty_like(self.columns), np.empty_like(self.values))

    def trimmed(self) -> "Rows":
        """Leave out the space that was not written."""
        end = self.starts[-1]
        return Rows(self.starts, self.columns[:end], self.values[:end])

    def masked(self, keep: np.ndarray) -> "Rows":
        """Return every row with only the marked entries."""
        kept = np.flatnonzero(keep)
        return Rows(np.searchsorted(kept, self.starts), self.columns[kept], self.values[kept])

    def narrowed(self, is_used: np.ndarray) -> "Rows":
        """Number the marked columns from 0. No other may have an entry."""
        (used,), numbers = is_used.nonzero(), np.empty(len(is_used), np.uint32)
        numbers[used] = np.arange(len(used), dtype=np.uint32)
        return Rows(self.starts, numbers.take(self.columns), self.values)

    def used(self, width: int) -> np.ndarray:
        is_used = np.zeros(width, bool)
        is_used[self.columns.astype(np.intp)] = True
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


@kernel
def _copy(
    columns: np.ndarray,
    values: np.ndarray,
    firsts: np.ndarray,
    starts: np.ndarray,
    new_columns: np.ndarray,
    new_values: np.ndarray,
) -> None:
    for row in range(len(firsts)):
        shift = firsts[row] - starts[row]
        for entry in range(starts[row], starts[row + 1]):
            source, at = np.uint64(entry + shift), np.uint64(entry)
            new_columns[at], new_values[at] = columns[source], values[source]


def summed(rows: Rows, groups: np.ndarray, n_groups: int, width: int) -> Rows:
    """Add up the rows of each group. A row in group -1 belongs to none."""
    order, sums = groups.argsort(kind="stable"), rows.room(n_groups)
    firsts = groups[order].searchsorted(np.arange(n_groups + 1))
    _add_up(rows, order, firsts, np.zeros(width, np.uint32), sums)
    return sums.trimmed()


@kernel
def _add_up(
    rows: Rows, order: np.ndarray, firsts: np.ndarray, ends: np.ndarray, sums: Rows
) -> None:
    """`ends` points just past each column's latest entry."""
    starts, columns, values = sums
    end = 0
    for group in range(len(firsts) - 1):
        is_alone = firsts[group + 1] - firsts[group] == 1
        for place in range(firsts[group], firsts[group + 1]):
            row = order[place]
            for entry in range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])):
                column, at = rows.columns[entry], np.uint64(end)
                if is_alone:
                    columns[at], values[at], end = column, rows.values[entry], end + 1
                elif ends[column] > starts[group]:
                    values[ends[column] - 1] += rows.values[entry]
                else:
                    columns[at], values[at] = column, rows.values[entry]
                    ends[column] = end = end + 1
        starts[group + 1] = end


def cut(rows: Rows, most: int) -> Rows:
    """Keep each row's `most` largest values, as `bring_forward` does. It spoils the rows given."""
    firsts, lengths, bits = rows.starts[:-1], rows.lengths, rows.values.view(np.int32)
    bring_forward(firsts, lengths, rows.columns, bits, np.empty_like(rows.columns), most)
    return rows.pieces(firsts, lengths)


@kernel
def bring_forward(
    firsts: np.ndarray,
    lengths: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    tags: np.ndarray,
    most: int,
) -> None:
    """Shorten each stretch, in place, to its `most` largest values; of equal ones, the later.

    `values` has the bits of floats that are not negative. They are in the same order, so the
    least to keep is found a bit at a time, with no sort.
    """
    for row in range(len(firsts)):
        if lengths[row] <= most:
            continue
        first, last = np.uint64(firsts[row]), np.uint64(firsts[row] + lengths[row])
        least, reaching, bit = np.int32(0), lengths[row], 1 << 30
        while bit and reaching > most:
            trial, count = np.int32(least | bit), np.int32(0)
            for entry in range(first, last):
                count = np.int32(count + (values[entry] >= trial))
            if count >= most:
                least, reaching = trial, count
            bit >>= 1
        end, spare, lengths[row] = firsts[row], reaching - most, most
        for entry in range(first, last):
            value, at = values[entry], np.uint64(end)
            columns[at], values[at], tags[at] = columns[entry], value, tags[entry]
            spare -= value == least
            end += (value > least) | ((value == least) & (spare < 0))
