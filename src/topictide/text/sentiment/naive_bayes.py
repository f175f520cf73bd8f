"""Naive Bayes with Kullback-Leibler feature weights (Lee, Gutierrez and Dou, 2011)."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.special import entr, rel_entr

from topictide.records import SENTIMENTS, SentimentModel
from topictide.text.sentiment.cues import cues
from topictide.text.sentiment.lexicon import valences

MAX_FEATURES = 100_000
_FEWEST_POSTS = 2
_SMOOTHING = 0.3
_POSTS_PER_VALENCE = 0.5  # a lexicon word rated 4 counts as seen in two posts of its class
_NEVER = -1e9  # the score of a class without labelled posts
_BATCH = 50_000


def train(texts: Sequence[str], labels: np.ndarray) -> SentimentModel:
    """Fit to texts, their places in `SENTIMENTS`, and the lexicon.

    A feature is present or absent. Classes count equally, whatever their sizes: the mix of the
    labelled posts says nothing of the stream's.
    """
    classes, sizes = np.unique(labels, return_counts=True)
    names, counts = _counts(texts, labels)
    lexicon = valences()
    valence = np.array([lexicon.get(name, 0.0) for name in names])
    rated = np.maximum(np.outer(valence, [-1, 0, 1]), 0)[:, classes] * _POSTS_PER_VALENCE
    seen = counts[:, classes] * (sizes.mean() / sizes) + _SMOOTHING
    total = sizes.mean() + 2 * _SMOOTHING + rated.max()

    present = (seen + rated) / total
    weights = kl_weights(present)[:, None]
    # The lexicon says what a word means when it is there, and nothing when it is not.
    absent = weights * np.log1p(-seen / total)
    base, scores = np.full(len(SENTIMENTS), _NEVER), np.zeros((len(names), len(SENTIMENTS)))
    base[classes] = _centred(absent.sum(axis=0))
    scores[:, classes] = _centred(weights * np.log(present) - absent)
    features = dict(zip(names, zip(*scores.T.tolist(), strict=True), strict=True))
    return SentimentModel(1, tuple(base.tolist()), features)


def kl_weights(present: np.ndarray) -> np.ndarray:
    """Weigh features, given P(present | class) as features x equally likely classes.

    A weight is the expected divergence of P(class | value) from the prior, over the entropy of
    the feature's values. The weights average 1.
    """
    likelihoods = np.stack([present, 1 - present])
    p_value = likelihoods.mean(axis=2)
    posteriors = likelihoods / likelihoods.sum(axis=2, keepdims=True)
    divergences = rel_entr(posteriors, 1 / present.shape[1]).sum(axis=2)
    weights = (p_value * divergences).sum(axis=0) / entr(p_value).sum(axis=0)
    return weights / weights.mean()


def _counts(texts: Sequence[str], labels: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the lexicon's features and the texts' common ones, and their posts in each class."""
    batches = []
    for start in range(0, len(texts), _BATCH):
        found = cues(texts[start : start + _BATCH], pairs=True)
        label = labels[start + found["post"].to_numpy()]
        marks = {name: (label == at).astype(int) for at, name in enumerate(SENTIMENTS)}
        batches.append(found.select("feature").with_columns(**marks).group_by("feature").sum())
    posts, lexicon = pl.sum_horizontal(SENTIMENTS), pl.DataFrame({"feature": list(valences())})
    common = (
        pl.concat(batches)
        .group_by("feature")
        .sum()
        .filter(posts >= _FEWEST_POSTS)
        .sort(posts, "feature", descending=True)
        .head(MAX_FEATURES)
    )
    table = common.join(lexicon, on="feature", how="full", coalesce=True).sort("feature")
    return table["feature"].to_list(), table.select(SENTIMENTS).fill_null(0).to_numpy()


def _centred(scores: np.ndarray) -> np.ndarray:
    """Only the differences between classes matter, and small numbers make a small file."""
    return (scores - scores.mean(axis=-1, keepdims=True)).round(4)
