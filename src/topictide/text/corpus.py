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

    def regrouped(self, owners: np.ndarray, n_documents: int) -> "Corpus":
        """Return new documents, each the tokens of those that it owns here, in their order."""
        tokens = self.select(np.argsort(owners, kind="stable")).tokens
        lengths = np.bincount(owners, self.lengths, n_documents).astype(np.int64)
        return Corpus(self.vocabulary, tokens, np.concatenate([[0], np.cumsum(lengths)]))

    def masked(self, keep: np.ndarray) -> "Corpus":
        """Return every document with only the marked tokens, over the terms that are left."""
        tokens = self.tokens[keep]
        used = np.bincount(tokens, minlength=len(self.vocabulary)) > 0
        return Corpus(
            [self.vocabulary[term] for term in np.flatnonzero(used).tolist()],
            (np.cumsum(used, dtype=np.int32) - 1)[tokens],
            np.concatenate([[0], np.cumsum(keep)])[self.offsets],
        )


@dataclasses.dataclass(frozen=True)
class Features:
    """What a slot's terms say about stories: their stems, and those inside tags and compounds."""

    keys: np.ndarray  # int64, sorted: a hash that is the same in every slot
    of_terms: sparse.csr_array  # terms x features
    stem_of_term: np.ndarray  # the feature that stands for the whole term
    names: list[str]  # the stem behind each key
    zipf: np.ndarray  # float32: log10 of the stem's uses in a billion words; 0 if rare or unknown


_NONE = np.empty(0, np.int64)
_NO_FEATURES = Features(_NONE, sparse.csr_array((0, 0)), _NONE, [], _NONE)


@dataclasses.dataclass(frozen=True)
class SlotTerms:
    """A slot's posts as terms. Posts with the same sequence of terms are one document."""

    corpus: Corpus
    features: Features
    document_of_post: np.ndarray
    text_of_post: np.ndarray  # numbers the distinct texts
    # Per document, only if the settings ask. Posts that differ in sentiment are never one document.
    sentiment: np.ndarray | None = None  # places in `records.SENTIMENTS`
    hashtags: Corpus | None = None
    # The segments that were left out, as written, with the number of posts that had each.
    boilerplate: dict[str, int] = dataclasses.field(default_factory=dict)
    trimmed: dict[int, str] = dataclasses.field(default_factory=dict)  # what is left, by text
    embeddings: np.ndarray | None = None  # float32, documents x dimensions, of length one or zero

    def for_topics(self) -> "SlotTerms":
        """Leave out all that a fit of topics does not read, as it may have to be sent somewhere."""
        return dataclasses.replace(self, features=_NO_FEATURES, boilerplate={}, trimmed={})

    @property
    def copies(self) -> np.ndarray:
        """The number of posts behind each document."""
        return np.bincount(self.document_of_post, minlength=len(self.corpus))
