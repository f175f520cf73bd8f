"""One window's posts to its topics and themes, as a pure function."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topictide import text
from topictide.matrices import top_columns
from topictide.settings import Settings, preset_of
from topictide.text.corpus import Corpus, SlotTerms
from topictide.topics import hashtags, lda, themes
from topictide.topics.lda.runners import Runner

MAX_FITTED_DOCUMENTS = 100_000
MAX_FITTED_TOKENS = 5_000_000
TOP_TERMS = 20
_ALPHA_SUM = 5.0
_MAX_ALPHA = 0.1
_BETA = 0.01
_THEME_HEIGHT = {"terms": 0.7, "latent": 0.1}


@dataclasses.dataclass(frozen=True)
class WindowFit:
    """A window's topics, numbered from the largest share of its posts down, and its themes."""

    terms: list[str]  # the columns of `top_terms`
    top_terms: sparse.csr_array  # topics x terms: token counts, largest first
    window_share: np.ndarray  # per topic
    linkage: np.ndarray
    theme_of_topic: np.ndarray
    topic_of_document: np.ndarray  # for the documents of the last slot; -1 for none
    topic_of_post: np.ndarray  # for the posts of all the window's slots, in order
    sentiment_of_topic: np.ndarray | None = None
    predicted_tags: Corpus | None = None  # for the documents of the last slot

    @property
    def theme_of_document(self) -> np.ndarray:
        return np.append(self.theme_of_topic, -1)[self.topic_of_document]

    @property
    def n_themes(self) -> int:
        return int(self.theme_of_topic.max(initial=-1)) + 1


def auto_topics(documents: int) -> int:
    """Enough topics for a small story to get one, and four documents or more to each."""
    root = np.sqrt(documents)
    return int(np.clip(round(np.clip(documents / 4, root, 3 * root)), 1, 1000))


def window_corpus(
    slots: Sequence[SlotTerms], settings: Settings
) -> tuple[Corpus, np.ndarray, np.ndarray]:
    """Return the window's distinct documents, the posts behind each, and where the slots' went."""
    corpus, place = text.distinct(text.join([terms.corpus for terms in slots]))
    copies = np.bincount(place, np.concatenate([terms.copies for terms in slots]))
    if preset_of(settings).terms_start_with_a_letter:
        lettered = np.array([term[0].isalpha() for term in corpus.vocabulary], bool)
        corpus = corpus.masked(lettered[corpus.tokens])
    return _without_rare_terms(corpus, copies, settings.min_count), copies, place


def fit_lda(
    corpus: Corpus, slot: int, settings: Settings, runner: Runner | None = None
) -> lda.TopicModel:
    """Fit the topics of the documents, or of a sample of them if they are too many."""
    fitted = _fitted_documents(corpus)
    n_topics = settings.topics if isinstance(settings.topics, int) else auto_topics(len(fitted))
    return lda.fit_topics(
        fitted.tokens,
        fitted.offsets,
        len(corpus.vocabulary),
        n_topics=n_topics,
        alpha=min(_ALPHA_SUM / n_topics, _MAX_ALPHA),
        beta=_BETA,
        sweeps=settings.iterations,
        seed=_seed(settings, slot),
        partitions=settings.partitions,
        runner=runner,
    )


def fit_groups(
    corpus: Corpus,
    groups: np.ndarray | None,
    slot: int,
    settings: Settings,
    runner: Runner | None = None,
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """Fit an LDA to each group of documents, sharing the topics out by the groups' sizes.

    Returns topics x terms counts, each document's main topic or -1, and each topic's group.
    """
    if groups is None or not len(corpus.tokens):
        model = fit_lda(corpus, slot, settings, runner)
        topics = lda.main_topics(model, corpus.tokens, corpus.offsets)
        return model.topic_term, topics, np.zeros(model.topic_term.shape[0], int)
    present, sizes = np.unique(groups[corpus.lengths > 0], return_counts=True)
    total = settings.topics if isinstance(settings.topics, int) else auto_topics(sizes.sum())
    # Each group has one topic, and a share of the rest.
    spare = np.round(np.cumsum(sizes) / sizes.sum() * max(total - len(sizes), 0))
    shares = 1 + np.diff(spare.astype(int), prepend=0)
    topics, parts = np.full(len(corpus), -1), []
    for group, share, first in zip(
        present, shares.tolist(), np.cumsum(shares) - shares, strict=True
    ):
        members = np.flatnonzero(groups == group)
        own = dataclasses.replace(settings, topics=share)
        counts, found, _ = fit_groups(corpus.select(members), None, slot, own, runner)
        topics[members] = np.where(found < 0, -1, first + found)
        parts.append(counts)
    return sparse.vstack(parts, format="csr"), topics, np.repeat(present, shares)


def fit_window(
    slots: Sequence[SlotTerms], slot: int, settings: Settings, runner: Runner | None = None
) -> WindowFit:
    """Model the window that ends with the slot starting at the instant `slot`.

    `runner` says where the partitions of AD-LDA are sampled, which never changes the result.
    """
    corpus, copies, place = window_corpus(slots, settings)
    sentiment = predicted = None
    if settings.sentiment:
        labels = np.concatenate([terms.sentiment for terms in slots if terms.sentiment is not None])
        documents, sentiment, place = text.by_sentiment(place, labels)
        corpus = corpus.select(documents)
        copies = np.bincount(place, np.concatenate([terms.copies for terms in slots]))
    if settings.complete_tags:
        tags = text.join([terms.hashtags for terms in slots if terms.hashtags is not None])
        rng = np.random.default_rng(_seed(settings, slot))
        tags, as_published = tags.regrouped(place, len(corpus)), preset_of(settings).tags_from_nmf
        predicted = hashtags.predict_tags(corpus, tags, rng, as_published=as_published)
        corpus = hashtags.with_tags(corpus, predicted)
    topic_term, topics, group_of_topic = fit_groups(corpus, sentiment, slot, settings, runner)
    n_topics, latest = topic_term.shape[0], place[len(place) - len(slots[-1].corpus) :]

    posts = np.bincount(topics + 1, copies, n_topics + 1)[1:]
    ranked = np.argsort(-posts, kind="stable")
    ranked = ranked[np.diff(topic_term.indptr)[ranked] > 0]
    rank_of_topic = np.full(n_topics + 1, -1, np.int32)
    rank_of_topic[ranked] = np.arange(len(ranked))
    top_terms = top_columns(topic_term[ranked], TOP_TERMS)
    used, columns = np.unique(top_terms.indices, return_inverse=True)
    top_terms = sparse.csr_array(
        (top_terms.data, columns, top_terms.indptr), (len(ranked), len(used))
    )

    rng = np.random.default_rng(_seed(settings, slot))
    linkage = themes.link(themes.similarities(top_terms, settings.similarity, rng))
    return WindowFit(
        terms=[corpus.vocabulary[term] for term in used.tolist()],
        top_terms=top_terms,
        window_share=posts[ranked] / copies.sum(),
        linkage=linkage,
        theme_of_topic=themes.cut(linkage, len(ranked), _theme_height(settings)),
        topic_of_document=rank_of_topic[topics[latest]],
        topic_of_post=rank_of_topic[topics[place[_documents_of_posts(slots)]]],
        sentiment_of_topic=None if sentiment is None else group_of_topic[ranked],
        predicted_tags=None if predicted is None else predicted.select(latest),
    )


def _documents_of_posts(slots: Sequence[SlotTerms]) -> np.ndarray:
    """Number the documents of all the slots in one row."""
    firsts = np.cumsum([0, *(len(terms.corpus) for terms in slots[:-1])])
    return np.concatenate([t.document_of_post + at for t, at in zip(slots, firsts, strict=True)])


def _theme_height(settings: Settings) -> float:
    if not preset_of(settings).merges_topics:
        return -1.0
    # Finer stories go with finer themes.
    return _THEME_HEIGHT[settings.similarity] / max(settings.granularity, 1) ** 0.5


def _seed(settings: Settings, slot: int) -> list[int]:
    return [settings.seed, slot % 2**64]


def _without_rare_terms(corpus: Corpus, copies: np.ndarray, min_count: int) -> Corpus:
    seen = np.bincount(corpus.tokens, np.repeat(copies, corpus.lengths), len(corpus.vocabulary))
    # A window too small to have any common term is modelled whole.
    return corpus.masked((seen >= min(min_count, seen.max(initial=0)))[corpus.tokens])


def _fitted_documents(corpus: Corpus) -> Corpus:
    corpus = corpus.select(np.flatnonzero(corpus.lengths))
    affordable = len(corpus) * MAX_FITTED_TOKENS // max(len(corpus.tokens), 1)
    return text.sample(corpus, min(MAX_FITTED_DOCUMENTS, affordable))
