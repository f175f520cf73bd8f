"""The paper's four claims, each as rows of figures."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster
from scipy.special import entr

from benchmarks.snow.cases import CASES, Row, Window, windows
from topictide import text
from topictide.analysis.evaluate import groupings, likelihood, topics
from topictide.matrices import row_of_entries, top_columns
from topictide.settings import Settings
from topictide.text.corpus import Corpus
from topictide.topics import hashtags, themes
from topictide.topics.lda.heldout import FixedTopics, HeldOut
from topictide.topics.window import TOP_TERMS, fit_groups, fit_lda

# On windows this small, exchanging counts among the paper's 20 partitions takes most of the time.
PRESET = {"preset": "snow2014", "partitions": 1}
SETUPS = {"default": Settings(iterations=100), "snow2014": Settings().updated(PRESET)}
TOPICS = (10, 30, 100, 300, 1000)
THEMES = (5, 10, 20, 40, 80, 160, 320)
SEEDS = (0, 1)


def perplexity(corpora: Path) -> Iterator[Row]:
    """Figures 5 and 6: by the number of topics, with and without completed hashtags."""
    for name, case in CASES.items():
        for setup, settings in SETUPS.items():
            found: dict[int, dict[str, list[HeldOut]]] = defaultdict(lambda: defaultdict(list))
            for window in windows(corpora, case, settings):
                for size, model, score in _held_out(window, settings):
                    found[size][model].append(score)
            for size, models in found.items():
                pooled = {m: HeldOut(*np.sum(s, axis=0)).perplexity for m, s in models.items()}
                yield {"corpus": name, "settings": setup, "topics": size, **pooled}


def _held_out(window: Window, settings: Settings) -> Iterator[tuple[int, str, HeldOut]]:
    """All models have one vocabulary, and score the same original tokens of unseen texts."""
    training, test = likelihood.split(window.corpus)
    kept = _places_in(window, training)
    rng, as_published = np.random.default_rng(0), settings.preset == "snow2014"
    predicted = hashtags.predict_tags(
        training, window.tags.select(kept), rng, as_published=as_published
    )
    completed = hashtags.with_tags(training, likelihood.over(training.vocabulary, predicted))
    position = np.arange(len(completed.tokens)) - np.repeat(
        completed.offsets[:-1], completed.lengths
    )
    is_original = position < np.repeat(training.lengths, completed.lengths)
    for size in TOPICS:
        for seed in SEEDS:
            own = settings.updated({"topics": size, "seed": seed})
            yield size, "plain", likelihood.complete(fit_lda(training, window.start, own), test)
            model = fit_lda(completed, window.start, own)
            yield size, "completed", likelihood.complete(model, test)
            # Added tags take probability from real words. This asks only if they guided the fit.
            entries = model.assignments[is_original], completed.tokens[is_original]
            counts = sparse.csr_array((np.ones(is_original.sum()), entries), model.topic_term.shape)
            guided = FixedTopics(counts, model.alpha, model.beta)
            yield size, "guided", guided.complete_documents(test.tokens, test.offsets)


def _places_in(window: Window, part: Corpus) -> np.ndarray:
    """Return where the window has each document of `part`, which keeps the window's order."""
    whole = len(window.corpus)
    _, same = text.distinct(text.join([window.corpus, part]))
    return np.flatnonzero(np.isin(same[:whole], same[whole:]))


def spaces(corpora: Path) -> Iterator[Row]:
    """Figures 2 and 3: the same topics clustered in each space, as AMI of posts with events."""
    for setup, settings in SETUPS.items():
        found: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for window in windows(corpora, CASES["crisis_mix"], settings):
            for seed in SEEDS:
                for size, space, score in _clusterings(window, settings.updated({"seed": seed})):
                    found[size][space].append(score)
        for size, scores in found.items():
            yield {"settings": setup, "themes": size} | {k: np.mean(v) for k, v in scores.items()}


def _clusterings(window: Window, settings: Settings) -> Iterator[tuple[int, str, float]]:
    topic_term, topic_of_document, _ = fit_groups(window.corpus, None, window.start, settings)
    used = np.flatnonzero(np.diff(topic_term.indptr))
    top, rng = top_columns(topic_term[used], TOP_TERMS), np.random.default_rng(settings.seed)
    similarities = {
        "NMF": themes.similarities(top, "latent", rng),
        "binary terms": themes.similarities(top.sign(), "terms", rng),
        "weighted terms": themes.similarities(top, "terms", rng),
    }
    for space, similarity in similarities.items():
        linkage = themes.link(similarity)
        for size in THEMES:
            theme_of_topic = np.zeros(topic_term.shape[0] + 1, int)
            theme_of_topic[used] = fcluster(linkage, size, "maxclust")
            of_post = theme_of_topic[topic_of_document[window.document_of_post]]
            known = window.labels >= 0
            yield size, space, groupings.ami(window.labels[known], of_post[known], "").value


def fineness(corpora: Path) -> Iterator[Row]:
    """Table 2: as many topics without a split, split by sentiment, and split at random."""
    for name, case in CASES.items():
        for setup, settings in SETUPS.items():
            found = defaultdict(list)
            for window in windows(corpora, case, settings):
                shuffled = np.random.default_rng(0).permutation(window.sentiment)
                splits = {"none": None, "sentiment": window.sentiment, "random": shuffled}
                for split, groups in splits.items():
                    found[split] += [
                        _fineness(window, groups, settings.updated({"seed": seed}))
                        for seed in SEEDS
                    ]
            for split, figures in found.items():
                names = "terms a topic", "NPMI", "diversity", "one polarity", "one event"
                row = dict(zip(names, np.mean(figures, axis=0), strict=True))
                row["one event"] = row["one event"] if case.labelled else None
                yield {"corpus": name, "settings": setup, "split": split, **row}


def _fineness(window: Window, groups: np.ndarray | None, settings: Settings) -> list[float]:
    topic_term, topic_of_document, _ = fit_groups(window.corpus, groups, window.start, settings)
    sizes, rows = topic_term.sum(axis=1), row_of_entries(topic_term)
    entropies = np.bincount(rows, entr(topic_term.data / sizes[rows]), len(sizes))
    modelled = topic_of_document[window.document_of_post] >= 0
    documents, labels = window.document_of_post[modelled], window.labels[modelled]
    known = labels >= 0
    return [
        np.exp(np.average(entropies, weights=sizes)),
        topics.npmi(topic_term, window.corpus.counts()).value,
        topics.diversity(topic_term).value,
        groupings.bcubed(window.sentiment[documents], topic_of_document[documents])[0],
        groupings.bcubed(labels[known], topic_of_document[documents[known]])[0]
        if known.any()
        else np.nan,
    ]
