"""A slot's documents as weighted terms, and what a group of them has in common."""

from functools import cached_property

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums, row_of_entries, top_columns, unit_rows, with_values
from topictide.records import KEYWORDS
from topictide.text.corpus import SlotTerms


class Vectors:
    """Groups are numbered from 0, and a document of group -1 is in none."""

    def __init__(self, slot: SlotTerms, rarity: np.ndarray) -> None:
        """`rarity` weighs each of the slot's terms by how unusual it is in the stream so far."""
        weights = slot.corpus.counts().astype(float)
        # A term without features is a stop word that a preset has kept for LDA.
        rarity = rarity * (np.diff(slot.features.of_terms.indptr) > 0)
        weights.data = (1 + np.log(weights.data)) * rarity[weights.indices]
        weights.eliminate_zeros()
        self.units = unit_rows(weights)
        self.copies = slot.copies
        # Repeats count, but far less than their number: one viral text is not the whole story.
        self.popularity = 1 + np.log(self.copies)
        self.first_posts = np.unique(slot.document_of_post, return_index=True)[1]
        self._slot = slot
        self.vocabulary = np.array(slot.corpus.vocabulary, object)
        self.stem_of_term = slot.features.stem_of_term
        self._n_stems = int(self.stem_of_term.max(initial=0)) + 1
        popularity = self.popularity[row_of_entries(self.units)]
        self._counted = with_values(self.units, self.units.data * popularity)
        self._holds_stem = self.by_stem(self.units)
        self._holds_stem.data[:] = 1
        self._sums: dict[bytes, sparse.csr_array] = {}

    def wordings(self, document: int) -> list[int]:
        """Return a post for each of a document's texts, such as a whole one and its cut copies."""
        documents, posts = self._wordings
        start, end = documents.searchsorted([document, document + 1])
        return posts[start:end].tolist()

    @cached_property
    def _wordings(self) -> tuple[np.ndarray, np.ndarray]:
        texts, documents = self._slot.text_of_post, self._slot.document_of_post
        posts = np.unique(documents * np.int64(len(texts)) + texts, return_index=True)[1]
        return documents[posts], posts

    def sums(self, groups: np.ndarray) -> sparse.csr_array:
        """Those of the chains are asked for again, to set their strands apart."""
        if (key := groups.tobytes()) not in self._sums:
            self._sums[key] = group_sums(self._counted, groups, int(groups.max(initial=-1)) + 1)
        return self._sums[key]

    def by_stem(self, terms: sparse.csr_array) -> sparse.csr_array:
        stems = sparse.csr_array(
            (terms.data, self.stem_of_term[terms.indices], terms.indptr),
            (terms.shape[0], self._n_stems),
            copy=True,
        )
        stems.sum_duplicates()
        return stems

    def shares(self, sums: sparse.csr_array) -> sparse.csr_array:
        """Return each row's shares of weight, with a word's forms pooled under its heaviest."""
        sums.sort_indices()
        rows = row_of_entries(sums)
        words = rows * self._n_stems + self.stem_of_term[sums.indices]
        order = np.argsort(words, kind="stable")
        starts = np.flatnonzero(np.diff(words[order], prepend=-1))
        entries = order[first_largest(sums.data[order], starts)]
        shares = np.add.reduceat(sums.data[order], starts) / sums.sum(axis=1)[rows[entries]]
        back = np.argsort(entries)
        kept = entries[back]
        edges = kept.searchsorted(sums.indptr)
        return sparse.csr_array((shares[back], sums.indices[kept], edges), sums.shape)

    def typicality(self, sums: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
        """Say from 0 to 1 how like its group each document is."""
        return np.minimum(products(self.units, unit_rows(sums), groups), 1.0)

    def merit(
        self, top_terms: sparse.csr_array, typicality: np.ndarray, groups: np.ndarray
    ) -> np.ndarray:
        """Say how well each document stands for its group: above all, by holding its keywords."""
        keywords = self.by_stem(top_columns(top_terms, KEYWORDS))
        coverage = products(self._holds_stem, keywords, groups)
        return coverage * np.sqrt(typicality) * self.popularity**0.25


def products(vectors: sparse.csr_array, centres: sparse.csr_array, own: np.ndarray) -> np.ndarray:
    """Multiply each vector with its own centre. That of group -1 is zero."""
    rows = row_of_entries(vectors)
    inside = own[rows] >= 0
    found = values_at(centres, own[rows[inside]], vectors.indices[inside])
    return np.bincount(rows[inside], vectors.data[inside] * found, len(own)).astype(float)


def values_at(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """SciPy's own indexing spends longer on its checks than a slot's look-ups take."""
    if not matrix.nnz:
        return np.zeros(len(rows))
    matrix.sort_indices()
    width = np.int64(matrix.shape[1])
    cells, wanted = row_of_entries(matrix) * width + matrix.indices, rows * width + columns
    places = np.minimum(cells.searchsorted(wanted), len(cells) - 1)
    return np.where(cells[places] == wanted, matrix.data[places], 0.0)


def first_largest(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return where the largest value of each stretch first stands. No stretch is empty."""
    sizes = np.concatenate([starts[1:], [len(values)]]) - starts
    (places,) = (values == np.maximum.reduceat(values, starts).repeat(sizes)).nonzero()
    return places[places.searchsorted(starts)]
