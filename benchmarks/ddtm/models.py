"""Each model, trained on some slots, as the topics with which it predicts the next one."""

import dataclasses
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

import topictide
from benchmarks.ddtm.cases import Case, Slot
from topictide import text
from topictide.matrices import top_columns
from topictide.settings import Settings
from topictide.text.corpus import Corpus
from topictide.topics.lda import TopicModel
from topictide.topics.window import fit_lda

N_TOPICS = 30
ALPHA = 0.1
BETA = 0.01
_UNSMOOTHED = 1e-30  # for topics that come as probabilities
_MAX_EM_STEPS = 60
_SWEEPS_PER_CHECK = 100
_MAX_SWEEPS = 3_000
_SETTLED = 0.005
# On the tweets, the best of 0.01 (the default), 0.1 and 0.5 by next-slot likelihood.
_STEP_SIZE = 0.1


class Fit(NamedTuple):
    topic_term: np.ndarray  # over the shared vocabulary
    beta: float
    seconds: float
    note: str = ""


def chains(slots: list[Slot], vocabulary: list[str], case: Case) -> Fit:
    """Run the preset on these slots alone, and add up the topics of each chain.

    Topics without a chain are the model's background, and make one more sum.
    """
    start = time.process_time()
    posts = [post for slot in slots for post in slot.posts]
    with topictide.track(posts, workers=1, **case.options) as run:
        seconds = time.process_time() - start
        topics = run.topics().join(run.themes().drop("keywords"), on=["slot", "theme"])
    pooled: dict[int | None, np.ndarray] = {}
    for slot in slots:
        # A run stores only a topic's keywords. The same seed gives its counts again.
        model = fit_lda(slot.modelled, slot.start, run.settings)
        stored = topics.filter(topics["slot"].cast(int) == slot.start)
        chain_of = {tuple(words): chain for words, chain in stored["keywords", "chain"].rows()}
        top = top_columns(model.topic_term, max(map(len, chain_of)))
        ranked = np.split(top.indices, top.indptr[1:-1])
        for terms, counts in zip(ranked, _widened(model, slot.modelled, vocabulary), strict=True):
            keywords = tuple(slot.modelled.vocabulary[term] for term in terms)
            if keywords:
                chain = chain_of[keywords]
                pooled[chain] = pooled.get(chain, 0) + counts
    # The tables give a topic's chain only if it is the main topic of some post.
    chained = topics["chain"].drop_nulls()
    note = f"{chained.n_unique()} chains, of {len(chained)} of the {len(topics)} topics"
    return Fit(np.array(list(pooled.values())), BETA, seconds, note)


def last_topics(slots: list[Slot], vocabulary: list[str], case: Case) -> Fit:
    return _lda(slots[-1].modelled, slots[-1].start, vocabulary, case, N_TOPICS)


def static_lda(slots: list[Slot], vocabulary: list[str], case: Case) -> Fit:
    return _lda(text.join([slot.modelled for slot in slots]), 0, vocabulary, case, N_TOPICS)


def term_frequencies(slots: list[Slot], vocabulary: list[str], case: Case) -> Fit:
    return _lda(text.join([slot.modelled for slot in slots]), 0, vocabulary, case, 1)


def topica_dtm(slots: list[Slot], vocabulary: list[str], _: Case) -> Fit:
    """Blei and Lafferty's variational algorithm, until its own test of the bound stops it."""
    import topica

    documents, times = map(list, zip(*_documents(slots), strict=True))
    bounds: dict[int, float] = {}
    start = time.process_time()
    model = topica.DTM(N_TOPICS, alpha=ALPHA)
    model.fit(
        documents,
        times,
        iters=_MAX_EM_STEPS,
        progress=lambda step, _, info: bounds.update({step: info["ll"]}),
    )
    seconds = time.process_time() - start
    *_, before, last = bounds.values()
    gain = (last - before) / sum(map(len, documents))
    note = _progress(len(bounds), _MAX_EM_STEPS, "EM steps", f"bound {gain:+.4f} a token")
    topics = np.array(model.topic_word(len(slots) - 1))
    return Fit(_reordered(topics, list(model.vocabulary), vocabulary), _UNSMOOTHED, seconds, note)


def tomotopy_dtm(slots: list[Slot], vocabulary: list[str], _: Case) -> Fit:
    """A stochastic-gradient sampler, until its training likelihood settles."""
    import tomotopy

    start = time.process_time()
    model = tomotopy.DTModel(k=N_TOPICS, t=len(slots), lr_a=_STEP_SIZE, seed=1)
    for words, place in _documents(slots):
        model.add_doc(words, place)
    model.train(_SWEEPS_PER_CHECK, workers=1)
    gain = np.inf
    while abs(gain) > _SETTLED and model.global_step < _MAX_SWEEPS:
        before = model.ll_per_word
        model.train(_SWEEPS_PER_CHECK, workers=1)
        gain = 1 - model.ll_per_word / before
    seconds = time.process_time() - start
    change = f"likelihood {gain:+.2%} in {_SWEEPS_PER_CHECK}"
    note = _progress(model.global_step, _MAX_SWEEPS, "sweeps", change)
    topics = np.array([model.get_topic_word_dist(k, len(slots) - 1) for k in range(N_TOPICS)])
    return Fit(_reordered(topics, list(model.used_vocabs), vocabulary), _UNSMOOTHED, seconds, note)


def _progress(steps: int, limit: int, unit: str, change: str) -> str:
    return f"{steps} {unit}, last {change}" + (", NOT CONVERGED" if steps >= limit else "")


def _lda(corpus: Corpus, slot: int, vocabulary: list[str], case: Case, n_topics: int) -> Fit:
    settings = dataclasses.replace(Settings().updated(case.options), topics=n_topics)
    start = time.process_time()
    model = fit_lda(corpus, slot, settings)
    seconds = time.process_time() - start
    return Fit(_widened(model, corpus, vocabulary), BETA, seconds)


def _widened(model: TopicModel, corpus: Corpus, vocabulary: list[str]) -> np.ndarray:
    return _reordered(model.topic_term.toarray(), corpus.vocabulary, vocabulary)


def _reordered(topics: np.ndarray, terms: list[str], vocabulary: list[str]) -> np.ndarray:
    places = {term: place for place, term in enumerate(vocabulary)}
    table = np.zeros((len(topics), len(vocabulary)))
    table[:, [places[term] for term in terms]] = topics
    return table


def _documents(slots: list[Slot]) -> Iterator[tuple[list[str], int]]:
    for place, slot in enumerate(slots):
        corpus = slot.modelled
        for tokens in np.split(corpus.tokens, corpus.offsets[1:-1]):
            if len(tokens):
                yield [corpus.vocabulary[term] for term in tokens], place


# name: (its row in the table, the function)
MODELS: dict[str, tuple[str, Callable[[list[Slot], list[str], Case], Fit]]] = {
    "chains": ("dDTM: its chains", chains),
    "last": ("dDTM: the last slot's topics", last_topics),
    "topica": ("DTM, topica", topica_dtm),
    "tomotopy": ("DTM, tomotopy", tomotopy_dtm),
    "lda": ("One LDA over all slots", static_lda),
    "frequencies": ("Term frequencies", term_frequencies),
}
PEERS = ("topica", "tomotopy")
