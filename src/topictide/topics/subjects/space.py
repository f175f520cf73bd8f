"""Passages as vectors, which are near if their words keep the same company in this run."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.matrices import row_of_entries, top_columns, unit_rows, with_values
from topictide.text.corpus import SlotTerms

_DIMENSIONS = 64
_POWER_STEPS = 3
_PAIRED = 20  # words of a passage, so that pairs grow no faster than the text
_FEWEST = 3  # passages have a word that is used
_RELIABLE = 3  # passages have a word that gets half its weight
_COMMONEST, _RAREST = 6.6, 2.7  # Zipf values: of a word that says nothing, and of a rare one


class Passages(NamedTuple):
    counts: sparse.csr_array  # passages x keys
    keys: np.ndarray  # of stems, sorted
    zipf: np.ndarray
    embeddings: np.ndarray | None = None  # shorter than one if they are of more than the passage

    @classmethod
    def of(cls, terms: SlotTerms) -> "Passages":
        """One for each distinct document."""
        counts = sparse.csr_array(terms.corpus.counts() @ terms.features.of_terms)
        counts.sort_indices()  # so that no sum depends on the other passages
        return cls(counts, terms.features.keys, terms.features.zipf, terms.embeddings)

    def tf_idf(self, keys: np.ndarray, weights: np.ndarray) -> sparse.csr_array:
        """Return unit rows over these sorted keys."""
        places = np.searchsorted(keys, self.keys)
        (known,) = (np.append(keys, 0)[places] == self.keys).nonzero()
        own = self.counts[:, known]
        columns = places[known][own.indices]
        values = (1 + np.log(own.data.astype(float))) * weights[columns]
        return unit_rows(sparse.csr_array((values, columns, own.indptr), (own.shape[0], len(keys))))


def vocabulary(sample: Passages, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the keys of the words to use, `wanted` ones too, and their weights.

    Also say from 0 to 1 how well the sample knows a word of its own. Thin data has to lean on a
    model's embeddings, if there are any.
    """
    found = np.bincount(sample.counts.indices, minlength=len(sample.keys))
    rarity = np.maximum(_COMMONEST - np.maximum(sample.zipf.astype(float), _RAREST), 0.1)
    size, reliability = sample.counts.shape[0], found / (found + _RELIABLE)
    weights = np.log((size + 1) / np.maximum(found, 1)) * rarity**0.25 * reliability
    is_used = (found >= _FEWEST) | (np.isin(sample.keys, wanted) & (found > 0))
    return sample.keys[is_used], weights[is_used], float(found @ reliability / max(found.sum(), 1))


def by_company(words: sparse.csr_array, keys: np.ndarray, seed: int) -> np.ndarray:
    """Return each passage's mean of word vectors, from an SVD of positive PMI. They are centred."""
    paired = top_columns(words, _PAIRED)
    paired = with_values(paired, np.ones(paired.nnz))
    pairs = sparse.csr_array(paired.T @ paired)
    rows = row_of_entries(pairs)
    # A word is its own company only if it has no other.
    counts = pairs.data * ((rows != pairs.indices) | (np.diff(pairs.indptr) == 1)[rows])
    totals = np.bincount(rows, counts, len(keys))
    contexts = totals**0.75 / max((totals**0.75).sum(), 1)
    # One is added to both, since most pairs are seen once, and may be chance.
    pmi = with_values(
        pairs, np.log((counts + 1) / (totals[rows] * contexts[pairs.indices] + 1)).clip(0)
    )
    pmi.eliminate_zeros()
    basis = signs(keys, _DIMENSIONS + 10, seed)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(pmi @ (pmi.T @ basis))[0]
    directions, squares = _principal(pmi.T @ basis)
    return centred(words @ (basis @ directions * squares**0.25))


def by_meaning(embeddings: np.ndarray) -> np.ndarray:
    """Return a model's vectors, centred and in as few dimensions as the words have."""
    vectors = centred(embeddings.astype(float))
    directions, squares = _principal(vectors)
    vectors = vectors @ directions * (squares > 0)
    # A model's first few directions are mostly of style, so the main ones are made to weigh alike.
    variances = (vectors**2).sum(axis=0)
    return unit(vectors / np.sqrt(variances + variances.mean() / 3 + 1e-9)) * lengths(embeddings)


def _principal(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the main directions, with squared singular values that taper to none.

    So it matters little which direction is the last to be kept.
    """
    squares, directions = np.linalg.eigh(rows.T @ rows)
    least = max(squares[:-_DIMENSIONS].max(initial=0), 1e-9 * squares.max(initial=0))
    return directions[:, -_DIMENSIONS:], (squares[-_DIMENSIONS:] - least).clip(0)


def signs(keys: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Return random signs for each key, which don't depend on what other keys there are."""
    odd = np.random.default_rng(seed).integers(2**63, size=count, dtype=np.uint64) | np.uint64(1)
    return (keys.astype(np.uint64)[:, None] * odd >> np.uint64(63)) * 2.0 - 1


def lengths(rows: np.ndarray) -> np.ndarray:
    return np.linalg.norm(rows, axis=1, keepdims=True).round(4)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-6)[:, None]


def centred(rows: np.ndarray) -> np.ndarray:
    """Rows of zeros stay so."""
    rows, is_there = unit(rows), rows.any(axis=1, keepdims=True)
    return unit((rows - rows.sum(axis=0) / max(is_there.sum(), 1)) * is_there)
