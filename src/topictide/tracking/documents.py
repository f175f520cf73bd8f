"""A slot's documents as settling reads them."""

from typing import NamedTuple

import numpy as np

from topictide.matrices import with_values
from topictide.text.corpus import SlotTerms
from topictide.tracking import rows
from topictide.tracking.rows import Rows
from topictide.vectors import narrowed


class Documents(NamedTuple):
    """A slot's documents as sets of words."""

    slot: int
    keys: np.ndarray  # of the columns, sorted
    zipf: np.ndarray
    words: Rows
    copies: np.ndarray
    chains: np.ndarray  # the live ones, after their merges; -1 for none
    vectors: np.ndarray  # their embeddings as they are stored; no columns without any

    @classmethod
    def of(cls, slot: int, terms: SlotTerms, chains: np.ndarray) -> "Documents":
        found = terms.corpus.counts() @ terms.features.of_terms
        found.sort_indices()  # so that no sum depends on the other documents
        words = rows.from_matrix(with_values(found, np.ones(found.nnz)))
        vectors = narrowed(
            np.empty((len(terms.corpus), 0)) if terms.embeddings is None else terms.embeddings
        )
        return cls(
            slot, terms.features.keys, terms.features.zipf, words, terms.copies, chains, vectors
        )

    @classmethod
    def of_posts(cls, slot: int, terms: SlotTerms, chains: np.ndarray) -> "Documents":
        """Make each post a document of its own. `chains` are the posts'."""
        distinct, ones = cls.of(slot, terms, chains), np.ones(len(chains), int)
        words, vectors = (
            distinct.words.select(terms.document_of_post),
            distinct.vectors[terms.document_of_post],
        )
        return distinct._replace(words=words, copies=ones, vectors=vectors)

    def sample(self, share: float) -> "Documents":
        """Choose by a hash of the words, so that the order of the posts doesn't matter."""
        if share >= 1:
            return self
        sums = np.append(0, self.keys[self.words.columns].cumsum())
        (chosen,) = (np.diff(sums[self.words.starts]) % 2**20 < share * 2**20).nonzero()
        words = self.words.select(chosen)
        used = words.used(len(self.keys))
        own = words.narrowed(used), self.copies[chosen], self.chains[chosen], self.vectors[chosen]
        return Documents(self.slot, self.keys[used], self.zipf[used], *own)

    def among(self, keys: np.ndarray) -> Rows:
        """Return their words as places in these sorted keys. Unknown ones share the next place."""
        places = np.searchsorted(keys, self.keys)
        places[np.append(keys, 0)[places] != self.keys] = len(keys)
        return self.words._replace(columns=places[self.words.columns].astype(np.uint32))
