"""Documents as flat arrays of term ids."""

import dataclasses

import numpy as np
from scipy import sparse


@dataclasses.dataclass(frozen=True)
class Corpus:
    """Document `d` is `tokens[offsets[d] : offsets[d + 1]]`, as places in `vocabulary`."""

    vocabulary: list[str]  # sorted
    tokens: np.ndarray  # int32
    offsets: np.ndarray  # int64

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def counts(self) -> sparse.csr_array:
        """Return the documents x terms matrix."""
        matrix = sparse.csr_array(
            (np.ones(len(self.tokens), np.int32), self.tokens, self.offsets),
            shape=(len(self), len(self.vocabulary)),
            copy=True,
        )
        matrix.sum_duplicates()
        return matrix

    def select(self, documents: np.ndarray) -> "Corpus":
        """Return these documents, over the same vocabulary."""
        lengths = self.lengths[documents]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        shifts = np.repeat(self.offsets[documents] - offsets[:-1], lengths)
        return Corpus(self.vocabulary, self.tokens[np.arange(offsets[-1]) + shifts], offsets)

    def keeping(self, keep: np.ndarray) -> "Corpus":
        """Return every document with only the marked tokens, over the terms that are left."""
        tokens = self.tokens[keep]
        used = np.bincount(tokens, minlength=len(self.vocabulary)) > 0
        return Corpus(
            [self.vocabulary[term] for term in np.flatnonzero(used).tolist()],
            (np.cumsum(used, dtype=np.int32) - 1)[tokens],
            np.concatenate([[0], np.cumsum(keep)])[self.offsets],
        )


@dataclasses.dataclass(frozen=True)
class SlotTerms:
    """A slot's posts as terms. Posts with the same sequence of terms are one document."""

    corpus: Corpus
    document_of_post: np.ndarray
    text_of_post: np.ndarray  # numbers the distinct texts

    @property
    def copies(self) -> np.ndarray:
        """The number of posts behind each document."""
        return np.bincount(self.document_of_post, minlength=len(self.corpus))


def top_columns(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keep each row's `count` largest values, stored largest first; ties go to the first column."""
    sizes = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(matrix.shape[0]), sizes)
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    order = order[np.arange(len(rows)) - matrix.indptr[rows] < count]
    indptr = np.concatenate([[0], np.cumsum(np.minimum(sizes, count))])
    return sparse.csr_array((matrix.data[order], matrix.indices[order], indptr), matrix.shape)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to length one. Empty rows stay empty."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    norms = np.sqrt(np.bincount(rows, matrix.data.astype(float) ** 2, matrix.shape[0]))
    data = matrix.data / np.maximum(norms, 1e-30)[rows]
    return sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def group_sums(matrix: sparse.csr_array, groups: np.ndarray, n_groups: int) -> sparse.csr_array:
    """Add up the rows of each group. A row in group -1 belongs to none."""
    members = np.flatnonzero(groups >= 0)
    indicator = sparse.csr_array(
        (np.ones(len(members), matrix.dtype), (groups[members], members)),
        shape=(n_groups, matrix.shape[0]),
    )
    return indicator @ matrix
