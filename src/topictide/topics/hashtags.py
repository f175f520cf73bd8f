"""Hashtag completion: a post gains the commonest hashtags of its nearest posts in an NMF space."""

import numpy as np
from scipy import sparse

from topictide import text
from topictide.matrices import row_of_entries, top_columns, unit_rows, with_values
from topictide.text.corpus import Corpus
from topictide.topics import nmf
from topictide.topics.neighbours import nearest

NEIGHBOURS = 5
MOST_FACTORS = 64
MOST_TAGS = 2
_ROUNDS = 2
_DOCUMENTS_PER_FACTOR = 10
_MAX_FACTORED = 20_000


def predict_tags(
    corpus: Corpus, tags: Corpus, rng: np.random.Generator, *, as_published: bool = False
) -> Corpus:
    """Return the tags to add to each document, the likeliest first, given those that it has."""
    votes = tag_votes(corpus, tags, rng, as_published=as_published)
    # Where every neighbour has tags, two of them often agree by chance.
    fewest = 2 if as_published else 3
    rows = row_of_entries(votes)
    # The votes' fractions only break ties.
    is_commonest = votes.data >= np.maximum(np.floor(votes.data[votes.indptr[rows]]), fewest)
    predicted = Corpus(tags.vocabulary, votes.indices.astype(np.int32), votes.indptr.astype(int))
    is_held = _is_in(predicted, tags) | _is_in(predicted, corpus)
    return predicted.masked(is_commonest & ~is_held)


def with_tags(corpus: Corpus, tags: Corpus) -> Corpus:
    """Append each document's tags to it, as terms."""
    return text.join([corpus, tags]).regrouped(np.tile(np.arange(len(corpus)), 2), len(corpus))


def tag_votes(
    corpus: Corpus, tags: Corpus, rng: np.random.Generator, *, as_published: bool = False
) -> sparse.csr_array:
    """Count each document's top tags among its neighbours, largest first; nearer ones win ties.

    In the paper any document can be a neighbour, and its tags are among its terms. Both keep a
    document that lacks a tag away from those that have it, so by default neither holds.
    """
    if not as_published:
        corpus = corpus.masked(~_is_in(corpus, tags))
    if not len(tags.tokens) or not len(corpus.tokens):
        return sparse.csr_array((len(corpus), len(tags.vocabulary)))
    is_candidate = (tags.lengths > 0) | as_published
    neighbours = nearest(_latent(corpus, rng), is_candidate, NEIGHBOURS, rng)
    documents, ranks = np.nonzero(neighbours >= 0)
    graph = sparse.csr_array(
        (1 + 0.5 ** (ranks + 1), (documents, neighbours[documents, ranks])), (len(corpus),) * 2
    )
    return top_columns(graph @ tags.counts().sign(), MOST_TAGS)


def _latent(corpus: Corpus, rng: np.random.Generator) -> np.ndarray:
    """Return each document's tf-idf vector as NMF factors, scaled to length one."""
    counts = corpus.counts()
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((1 + len(corpus)) / (1 + documents)) + 1
    vectors = unit_rows(with_values(counts, (1 + np.log(counts.data)) * rarity[counts.indices]))
    sample = vectors[rng.permutation(len(corpus))[:_MAX_FACTORED]]
    n_factors = min(2 + len(corpus) // _DOCUMENTS_PER_FACTOR, MOST_FACTORS)
    _, terms = nmf.factorize(sample, n_factors, rng, _ROUNDS)
    factors = nmf.project(vectors, terms)
    return factors / np.maximum(np.linalg.norm(factors, axis=1, keepdims=True), 1e-30)


def _is_in(corpus: Corpus, other: Corpus) -> np.ndarray:
    """Mark the tokens whose term the same document has in `other` too."""
    places = {term: place for place, term in enumerate(other.vocabulary)}
    terms = np.array([places.get(term, -1) for term in corpus.vocabulary], int)[corpus.tokens]
    firsts = np.arange(len(corpus)) * len(places)
    held = np.repeat(firsts, other.lengths) + other.tokens
    return (terms >= 0) & np.isin(np.repeat(firsts, corpus.lengths) + terms, held)
