"""What each chain is about in one slot: its terms, and its most typical post."""

import dataclasses

import numpy as np
import polars as pl
from scipy import sparse

from topictide.corpus import SlotTerms
from topictide.describe.headlines import headline
from topictide.matrices import group_sums, row_of_entries, top_columns, unit_rows
from topictide.records import SlotPosts
from topictide.text import stems

TOP_TERMS = 20
KEYWORDS = 10
_HEADLINE_CANDIDATES = 6


@dataclasses.dataclass(frozen=True)
class Story:
    terms: list[str]  # heaviest first
    weights: list[float]
    headline: str
    example: int  # the post behind the headline, by its place in the slot


def describe_stories(
    posts: SlotPosts, slot: SlotTerms, story_of_document: np.ndarray, rarity: np.ndarray
) -> tuple[list[Story], np.ndarray]:
    """Describe stories 0, 1, ..., and say from 0 to 1 how typical each document is of its own.

    `rarity` weighs each of the slot's terms by how unusual it is in the stream so far.
    """
    n_stories = int(story_of_document.max(initial=-1)) + 1
    vectors = slot.corpus.counts().astype(float)
    vectors.data = (1 + np.log(vectors.data)) * rarity[vectors.indices]
    vectors = unit_rows(vectors)
    # Repeats count, but far less than their number: one viral text is not the whole story.
    popularity = 1 + np.log(slot.copies)
    sums = group_sums(vectors.multiply(popularity[:, None]).tocsr(), story_of_document, n_stories)
    typicality = _cosines(vectors, unit_rows(sums), story_of_document)

    first_post = np.unique(slot.document_of_post, return_index=True)[1]
    merit = typicality * popularity**0.25
    members = np.flatnonzero(story_of_document >= 0)
    candidates = top_columns(
        sparse.csr_array(
            (merit[members], (story_of_document[members], members)), (n_stories, len(merit))
        ),
        _HEADLINE_CANDIDATES,
    )
    top_terms = _top_terms(sums, slot.features.stem_of_term)
    stories = []
    for story in range(n_stories):
        row = slice(*top_terms.indptr[story : story + 2])
        terms = [slot.corpus.vocabulary[term] for term in top_terms.indices[row].tolist()]
        documents = candidates.indices[slice(*candidates.indptr[story : story + 2])]
        line, example = _best_headline(posts, first_post[documents], merit[documents])
        weights = top_terms.data[row].tolist()
        stories.append(Story(terms, weights, line or " ".join(terms[:KEYWORDS]), example))
    return stories, typicality


def _cosines(vectors: sparse.csr_array, centres: sparse.csr_array, own: np.ndarray) -> np.ndarray:
    rows = row_of_entries(vectors)
    inside = own[rows] >= 0
    if not inside.any():
        return np.zeros(len(own))
    centres.sort_indices()
    products = vectors.data[inside] * centres[own[rows[inside]], vectors.indices[inside]]
    return np.minimum(np.bincount(rows[inside], products, len(own)), 1.0)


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


def _best_headline(posts: SlotPosts, places: np.ndarray, merits: np.ndarray) -> tuple[str, int]:
    best, best_merit = ("", int(places[0])), -1.0
    for place, merit in zip(places.tolist(), merits.tolist(), strict=True):
        if merit <= best_merit:
            break
        line, quality = headline(posts.titles[place], posts.texts[place])
        if merit * quality > best_merit:
            best, best_merit = (line, place), merit * quality
    return best


def chain_keywords(terms: pl.DataFrame) -> pl.DataFrame:
    """Reduce the `weight` of each `term` over the whole of each `chain` to its `keywords`."""
    return (
        terms.with_columns(stem=stems(terms["term"]))
        .sort("weight", "term", descending=[True, False])
        .group_by("chain", "stem", maintain_order=True)
        .agg(pl.col("term").first(), pl.col("weight").sum())
        .sort("weight", "term", descending=[True, False])
        .group_by("chain")
        .agg(keywords=pl.col("term").head(KEYWORDS))
    )
