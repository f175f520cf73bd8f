"""How good and how quick sentiment and hashtag completion are."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import topictide
from benchmarks.snow.cases import CASES, Row, Window, posts_of, windows
from topictide.matrices import group_sums
from topictide.settings import BUILT_IN, Settings
from topictide.text.corpus import Corpus
from topictide.text.sentiment import classifier as sentiment
from topictide.text.sentiment import labelled, naive_bayes
from topictide.topics import hashtags

_VADER_THRESHOLD = 0.05  # as its authors advise
_HIDDEN_ONE_IN = 5
_LARGE_WINDOW = 100_000


def sentiment_recall(corpora: Path) -> Iterator[Row]:
    posts, _ = labelled.collect(posts_of(corpora / "airline_sentiment.jsonl.gz", True), "label")
    is_latest = np.arange(len(posts.texts)) >= 0.8 * len(posts.texts)
    training, test = posts.select(~is_latest), posts.select(is_latest)
    analyser = SentimentIntensityAnalyzer()

    def vader(texts: list[str]) -> np.ndarray:
        scores = np.array([analyser.polarity_scores(text)["compound"] for text in texts])
        return 1 + (scores >= _VADER_THRESHOLD) - 1 * (scores <= -_VADER_THRESHOLD)

    classifiers = {
        "VADER": vader,
        "topictide, untrained": sentiment.classifier(BUILT_IN).classify,
        "topictide, trained": sentiment.Classifier(naive_bayes.train(*training)).classify,
    }
    for name, classify in classifiers.items():
        recalls = labelled.recalls(test.labels, classify(test.texts))
        speed = len(test.texts) / _seconds(partial(classify, test.texts))
        yield {"classifier": name, **recalls, "posts a CPU second": round(speed, -2)}


def tag_accuracy(corpora: Path) -> Iterator[Row]:
    for name, case in CASES.items():
        some = list(windows(corpora, case, Settings()))
        for method, as_published in {"default": False, "snow2014": True}.items():
            trials = [_guesses(window, as_published) for window in some]
            top, commonest, is_added, added_right = np.concatenate(trials).T
            fitting = np.concatenate([_of_the_event(window, as_published) for window in some])
            yield {
                "corpus": name,
                "method": method,
                "texts hidden": len(top),
                "top-1": top.mean(),
                "commonest tag": commonest.mean(),
                "given a tag": is_added.mean(),
                "on those: top-1": added_right[is_added].mean(),
                "on those: commonest tag": commonest[is_added].mean(),
                "untagged texts: tag of their event": fitting.mean() if case.labelled else None,
            }


def _of_the_event(window: Window, as_published: bool) -> np.ndarray:
    """Say of each tag added to a text that never had one if its event uses that tag most."""
    events = np.zeros(len(window.corpus), int)
    events[window.document_of_post] = window.labels + 1
    uses = group_sums(window.tags.counts().sign(), events, events.max() + 1).toarray()
    rng = np.random.default_rng(0)
    added = hashtags.predict_tags(window.corpus, window.tags, rng, as_published=as_published)
    documents = np.repeat(np.arange(len(added)), added.lengths)
    tags = np.searchsorted(window.tags.vocabulary, added.vocabulary)[added.tokens]
    return (uses.argmax(axis=0)[tags] == events[documents])[window.tags.lengths[documents] == 0]


def _guesses(window: Window, as_published: bool) -> np.ndarray:
    """Hide some documents' hashtags, from their words too, and say which guesses were right."""
    rng = np.random.default_rng(0)
    tagged = np.flatnonzero(window.tags.lengths)
    hidden = rng.choice(tagged, len(tagged) // _HIDDEN_ONE_IN, replace=False).tolist()
    real = {document: set(_words(window.tags, document)) for document in hidden}
    corpus, tags = _without(window.corpus, real), _without(window.tags, real)
    commonest = tags.vocabulary[tags.counts().sign().sum(axis=0).argmax()]
    votes = hashtags.tag_votes(corpus, tags, np.random.default_rng(0), as_published=as_published)
    voted = Corpus(tags.vocabulary, votes.indices, votes.indptr)
    added = hashtags.predict_tags(corpus, tags, np.random.default_rng(0), as_published=as_published)
    return np.array(
        [
            [
                bool(truth.intersection(_words(voted, document)[:1])),
                commonest in truth,
                bool(_words(added, document)),
                bool(truth.intersection(_words(added, document)[:1])),
            ]
            for document, truth in real.items()
        ]
    )


def _words(corpus: Corpus, document: int) -> list[str]:
    tokens = corpus.tokens[corpus.offsets[document] : corpus.offsets[document + 1]]
    return [corpus.vocabulary[token] for token in tokens]


def _without(corpus: Corpus, unwanted: dict[int, set[str]]) -> Corpus:
    keep = [
        word not in unwanted.get(document, ())
        for document in range(len(corpus))
        for word in _words(corpus, document)
    ]
    return corpus.masked(np.array(keep, bool))


def run_times(corpora: Path) -> Iterator[Row]:
    sources = {name: (corpora / case.file, case.slot) for name, case in CASES.items()}
    files = "crisislex_t6.jsonl.gz", "health_tweets.jsonl.gz"
    texts = list(dict.fromkeys(post.text for file in files for post in posts_of(corpora / file)))
    large = [{"time": "2020-01-01", "text": text} for text in texts[:_LARGE_WINDOW]]
    sources[f"one window of {len(large):,} texts"] = large, "1d"
    for name, (source, slot) in sources.items():
        run = partial(topictide.track, source, slot=slot, workers=1)
        plain, tags, moods = (
            _seconds(partial(run, **options))
            for options in ({}, {"complete_tags": True}, {"sentiment": True})
        )
        yield {
            "corpus": name,
            "CPU s": plain,
            "times, --complete-tags": tags / plain,
            "times, --sentiment": moods / plain,
        }


def _seconds(call: Callable[[], object]) -> float:
    """Return the CPU time of the quicker of two calls, which leaves out loading the kernels."""
    seconds = []
    for _ in range(2):
        start = time.process_time()
        call()
        seconds.append(time.process_time() - start)
    return min(seconds)
