"""Hashtag completion: a post gains the commonest hashtags of its nearest posts in an NMF space."""

import numpy as np
from scipy import sparse

from topictide import nmf, text
from topictide.corpus import Corpus
from topictide.enrich.neighbours import nearest
from topictide.matrices import row_of_entries, top_columns, unit_rows, with_values

NEIGHBOURS = 5
MOST_FACTORS = 64
MOST_TAGS = 2
FEWEST_VOTES = 2
_ROUNDS = 2
_DOCUMENTS_PER_FACTOR = 10
_MAX_FACTORED = 20_000


def predict_tags(corpus: Corpus, tags: Corpus, rng: np.random.Generator) -> Corpus:
    """Return the tags to add to each document, the likeliest first, given those that it has."""
    votes = tag_votes(corpus, tags, rng)
    rows = row_of_entries(votes)
    # The votes' fractions only break ties.
    is_commonest = votes.data >= np.maximum(np.floor(votes.data[votes.indptr[rows]]), FEWEST_VOTES)
    predicted = Corpus(tags.vocabulary, votes.indices.astype(np.int32), votes.indptr.astype(int))
    held = np.concatenate([_pairs(tags, tags.vocabulary), _pairs(corpus, tags.vocabulary)])
    return predicted.keeping(is_commonest & ~np.isin(_pairs(predicted, tags.vocabulary), held))


def with_tags(corpus: Corpus, tags: Corpus) -> Corpus:
    """Append each document's tags to it, as terms."""
    return text.join([corpus, tags]).regrouped(np.tile(np.arange(len(corpus)), 2), len(corpus))


def tag_votes(corpus: Corpus, tags: Corpus, rng: np.random.Generator) -> sparse.csr_array:
    """Count each document's top tags among its neighbours, largest first; nearer ones win ties."""
    if not len(tags.tokens) or not len(corpus.tokens):
        return sparse.csr_array((len(corpus), len(tags.vocabulary)))
    neighbours = nearest(_latent(corpus, rng), NEIGHBOURS, rng)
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


def _pairs(corpus: Corpus, tags: list[str]) -> np.ndarray:
    """Number each token that is one of `tags` by its document and its tag."""
    places = {tag: place for place, tag in enumerate(tags)}
    tokens = np.array([places.get(term, -1) for term in corpus.vocabulary], int)[corpus.tokens]
    documents = np.repeat(np.arange(len(corpus)), corpus.lengths)
    return (documents * len(tags) + tokens)[tokens >= 0]
