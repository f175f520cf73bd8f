"""What each chain is about in one slot: its terms, its headline and its typical posts."""

import dataclasses

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums, row_of_entries, top_columns, unit_rows, with_values
from topictide.pipeline.describe.examples import FrontPage, shortlists, varied
from topictide.records import KEYWORDS, SlotPosts
from topictide.text.corpus import SlotTerms

TOP_TERMS = 20


@dataclasses.dataclass(frozen=True)
class Story:
    terms: list[str]  # heaviest first
    weights: list[float]
    headline: str
    typical: list[int]  # posts, by their place in the slot; the first is behind the headline


def describe_stories(
    posts: SlotPosts, slot: SlotTerms, story_of_document: np.ndarray, rarity: np.ndarray
) -> tuple[list[Story], np.ndarray]:
    """Describe stories 0, 1, ..., and say from 0 to 1 how typical each document is of its own.

    `rarity` weighs each of the slot's terms by how unusual it is in the stream so far.
    """
    n_stories = int(story_of_document.max(initial=-1)) + 1
    vectors = slot.corpus.counts().astype(float)
    # A term without features is a stop word that a preset has kept for LDA.
    rarity = rarity * (np.diff(slot.features.of_terms.indptr) > 0)
    vectors.data = (1 + np.log(vectors.data)) * rarity[vectors.indices]
    vectors.eliminate_zeros()
    vectors = unit_rows(vectors)
    # Repeats count, but far less than their number: one viral text is not the whole story.
    popularity = 1 + np.log(slot.copies)
    sums = group_sums(vectors.multiply(popularity[:, None]).tocsr(), story_of_document, n_stories)
    typicality = np.minimum(_products(vectors, unit_rows(sums), story_of_document), 1.0)

    top_terms = _top_terms(sums, slot.features.stem_of_term)
    coverage = _coverage(vectors, top_terms, story_of_document, slot.features.stem_of_term)
    merit = coverage * np.sqrt(typicality) * popularity**0.25
    documents, merits = shortlists(merit, story_of_document, n_stories)
    places = np.unique(slot.document_of_post, return_index=True)[1][documents]

    page, lines, leads = FrontPage(posts), [""] * n_stories, np.zeros(n_stories, int)
    sizes = np.bincount(story_of_document + 1, slot.copies)[1:]
    # Of two stories that want one headline, the larger gets it.
    for story in np.argsort(-sizes, kind="stable").tolist():
        lines[story], leads[story] = page.add(places[story].tolist(), merits[story].tolist())
    stories = []
    for story, chosen in enumerate(varied(vectors, documents, merits, leads)):
        row = slice(*top_terms.indptr[story : story + 2])
        terms = [slot.corpus.vocabulary[term] for term in top_terms.indices[row].tolist()]
        line = lines[story] or " ".join(terms[:KEYWORDS])
        typical = places[story, chosen].tolist()
        stories.append(Story(terms, top_terms.data[row].tolist(), line, typical))
    return stories, typicality


def _coverage(
    vectors: sparse.csr_array, top_terms: sparse.csr_array, own: np.ndarray, stems: np.ndarray
) -> np.ndarray:
    """Return how much of its story's keywords each document holds, the first counting most."""

    def by_stem(matrix: sparse.csr_array) -> sparse.csr_array:
        shape = matrix.shape[0], int(stems.max(initial=0)) + 1
        pooled = sparse.csr_array(
            (matrix.data, stems[matrix.indices], matrix.indptr), shape, copy=True
        )
        pooled.sum_duplicates()
        return pooled

    held, keywords = by_stem(vectors), top_columns(top_terms, KEYWORDS)
    return _products(with_values(held, np.ones(held.nnz)), by_stem(keywords), own)


def _products(vectors: sparse.csr_array, centres: sparse.csr_array, own: np.ndarray) -> np.ndarray:
    """Multiply each vector with its own centre. That of story -1 is zero."""
    rows = row_of_entries(vectors)
    inside = own[rows] >= 0
    if not inside.any():
        return np.zeros(len(own))
    centres.sort_indices()
    products = vectors.data[inside] * centres[own[rows[inside]], vectors.indices[inside]]
    return np.bincount(rows[inside], products, len(own))


def _top_terms(sums: sparse.csr_array, stem_of_term: np.ndarray) -> sparse.csr_array:
    """Return each story's shares of weight, with the forms of a word pooled under its heaviest."""
    rows = row_of_entries(sums)
    order = np.lexsort((sums.indices, -sums.data))
    pairs = (rows * (int(stem_of_term.max(initial=0)) + 1) + stem_of_term[sums.indices])[order]
    _, heaviest, pool = np.unique(pairs, return_index=True, return_inverse=True)
    entries = order[heaviest]
    shares = np.bincount(pool, sums.data[order], len(entries)) / sums.sum(axis=1)[rows[entries]]
    pooled = sparse.csr_array((shares, (rows[entries], sums.indices[entries])), sums.shape)
    return top_columns(pooled, TOP_TERMS)
