"""Figures of the topic models, from fitting some of the run's windows again."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from topictide import text
from topictide.analysis.evaluate import likelihood, topics
from topictide.analysis.evaluate.figures import Figure, Row, missing
from topictide.analysis.evaluate.seeds import other_seed
from topictide.records import SlotPosts
from topictide.settings import Settings
from topictide.slots import Calendar
from topictide.store.session import Session
from topictide.text.corpus import Corpus, SlotTerms
from topictide.topics.lda import TopicModel
from topictide.topics.window import fit_lda, window_corpus
from topictide.wording import counted

NAMES = ("perplexity", "next_slot_likelihood", "npmi", "diversity", "topic_agreement")
_MAX_WINDOWS = 50
_MAX_CHARACTERS = 10_000_000  # in all the windows together

_Slots = list[tuple[int, int, int]]  # start, end, texts


def window_rows(
    session: Session, settings: Settings, sizes: Sequence[int | str], n_windows: int | None
) -> tuple[list[Row], list[Row]]:
    """Return the means over the windows for each number of topics, and each window's figures."""
    slots = session.evaluation.slot_sizes()
    n_windows = min(n_windows or _affordable(session, settings, slots), len(slots))
    # The middles of equal stretches, since the ends of a stream are seldom typical of it.
    chosen = [(2 * step + 1) * len(slots) // (2 * n_windows) for step in range(n_windows)]
    rows = []
    found: dict[tuple[int | str, str], list[Figure]] = defaultdict(list)
    for slot, corpus, later in _windows(session, settings, slots, chosen):
        for size in sizes:
            n_topics, figures = _measure(corpus, later, slot, settings.updated({"topics": size}))
            for name, figure in zip(NAMES, figures, strict=True):
                found[size, name].append(figure)
                rows.append(Row(name, _as_shown(name, figure), slot, n_topics))
    means = [
        Row(name, _as_shown(name, _mean(found[size, name], len(slots))), None, _number(size))
        for name in NAMES
        for size in sizes
    ]
    return means, rows


def _affordable(session: Session, settings: Settings, slots: _Slots) -> int:
    characters = sum(texts for *_, texts in slots) * session.evaluation.typical_length()
    in_all_windows = max(characters * min(settings.window, len(slots)), 1)
    return int(np.clip(len(slots) * _MAX_CHARACTERS / in_all_windows, 1, _MAX_WINDOWS))


def _windows(
    session: Session, settings: Settings, slots: _Slots, chosen: list[int]
) -> Iterator[tuple[int, Corpus, Corpus | None]]:
    """Yield each chosen slot, its window's documents, and those of the next slot with posts."""
    calendar = Calendar(settings.slot, settings.timezone)
    starts = [slot[0] for slot in slots]

    def window(place: int) -> range:
        first = np.searchsorted(starts, calendar.before(starts[place], settings.window - 1))
        return range(first, place + 1)

    @lru_cache(settings.window + 1)
    def posts(place: int) -> SlotPosts:
        return session.posts.of_slot(*slots[place][:2])

    @lru_cache(settings.window + 1)
    def terms(place: int) -> SlotTerms:
        *earlier, own = map(posts, window(place))
        return text.slot_terms(own, settings, earlier)

    for place in chosen:
        corpus = window_corpus([terms(at) for at in window(place)], settings)[0]
        yield starts[place], corpus, terms(place + 1).corpus if place + 1 < len(slots) else None


def _measure(
    corpus: Corpus, later: Corpus | None, slot: int, settings: Settings
) -> tuple[int | None, list[Figure]]:
    """Return the number of topics, and the figures in the order of `NAMES`."""
    if not len(corpus.tokens):
        return _number(settings.topics), [missing("the window has no usable term")] * len(NAMES)
    model = fit_lda(corpus, slot, settings)
    # `auto` would give the training part fewer topics than the run has.
    settings = dataclasses.replace(settings, topics=model.topic_term.shape[0])
    reseeded = fit_lda(corpus, slot, dataclasses.replace(settings, seed=other_seed(settings)))
    return model.topic_term.shape[0], [
        _held_out(corpus, slot, settings),
        _next_slot(model, corpus, later),
        topics.npmi(model.topic_term, corpus.counts()),
        topics.diversity(model.topic_term),
        topics.agreement(model.topic_term, reseeded.topic_term),
    ]


def _held_out(corpus: Corpus, slot: int, settings: Settings) -> Figure:
    training, held_out = likelihood.split(corpus)
    if not len(held_out):
        return missing(f"under {likelihood.HELD_OUT_ONE_IN} different texts with two terms")
    return _per_token(fit_lda(training, slot, settings), held_out, "held-out text")


def _next_slot(model: TopicModel, corpus: Corpus, later: Corpus | None) -> Figure:
    if later is None:
        return missing("no slot follows")
    return _per_token(model, likelihood.unseen(later, corpus), "new text in the next slot")


def _per_token(model: TopicModel, documents: Corpus, what: str) -> Figure:
    total, n_tokens = likelihood.complete(model, documents)
    if not n_tokens:
        return missing(f"no {what} has two terms that the model knows")
    return Figure(total / n_tokens, f"{counted(n_tokens, 'token')} scored", n_tokens)


def _mean(figures: list[Figure], n_slots: int) -> Figure:
    known = [(figure.value, figure.weight) for figure in figures if figure.value is not None]
    if not known:
        reasons = dict.fromkeys(figure.note for figure in figures)
        return missing("; ".join(reasons) or "no slot has been modelled yet")
    values, weights = zip(*known, strict=True)
    note = f"over {len(known):,} of {counted(n_slots, 'window')}"
    if len(figures) < n_slots:
        note += ", evenly spaced"
    return Figure(float(np.average(values, weights=weights)), note)


def _as_shown(name: str, figure: Figure) -> Figure:
    """Perplexity is kept as a log-likelihood until here, because that is what can be averaged."""
    if name == "perplexity" and figure.value is not None:
        return figure._replace(value=math.exp(-figure.value))
    return figure


def _number(size: int | str) -> int | None:
    return size if isinstance(size, int) else None
