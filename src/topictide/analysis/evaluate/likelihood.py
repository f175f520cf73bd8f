"""How well topics predict texts that they were not fitted to, by document completion."""

import numpy as np

from topictide import text
from topictide.text.corpus import Corpus
from topictide.topics.lda import TopicModel
from topictide.topics.lda.heldout import FixedTopics, HeldOut

HELD_OUT_ONE_IN = 10
MAX_SCORED_DOCUMENTS = 2_000


def split(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """Return training and held-out documents, over the terms of the former."""
    different, copy_of = text.distinct(_as_bags(corpus))
    scorable = np.flatnonzero(different.lengths > 1)
    size = min(len(scorable) // HELD_OUT_ONE_IN, MAX_SCORED_DOCUMENTS)
    # Not the run's seed: runs that differ in it are scored on the same texts.
    chosen = np.sort(np.random.default_rng(0).choice(scorable, size, replace=False))
    training = corpus.select(np.flatnonzero(~np.isin(copy_of, chosen)))
    training = training.masked(np.ones(len(training.tokens), bool))
    return training, over(training.vocabulary, different.select(chosen))


def unseen(later: Corpus, training: Corpus) -> Corpus:
    """Return the documents of `later`, over the training terms, that repeat no other."""
    both = _as_bags(text.join([training, over(training.vocabulary, later)]))
    different, copy_of = text.distinct(both)
    new = np.setdiff1d(np.flatnonzero(different.lengths > 1), copy_of[: len(training)])
    return text.sample(different.select(new), MAX_SCORED_DOCUMENTS)


def over(vocabulary: list[str], corpus: Corpus) -> Corpus:
    """Renumber the documents' terms by `vocabulary`, and drop those that it lacks."""
    places = {term: place for place, term in enumerate(vocabulary)}
    tokens = np.array([places.get(term, -1) for term in corpus.vocabulary], np.int32)[corpus.tokens]
    known = tokens >= 0
    return Corpus(vocabulary, tokens[known], np.concatenate([[0], known.cumsum()])[corpus.offsets])


def complete(model: TopicModel, documents: Corpus) -> HeldOut:
    topics = FixedTopics(model.topic_term, model.alpha, model.beta)
    return topics.complete_documents(documents.tokens, documents.offsets)


def _as_bags(corpus: Corpus) -> Corpus:
    """Sort each document, since to LDA the same terms in another order are a copy."""
    document_of_token = np.repeat(np.arange(len(corpus)), corpus.lengths)
    order = np.lexsort((corpus.tokens, document_of_token))
    return Corpus(corpus.vocabulary, corpus.tokens[order], corpus.offsets)
