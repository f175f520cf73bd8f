"""Label texts negative, neutral or positive."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from topictide.records import SENTIMENTS, SentimentModel
from topictide.settings import BUILT_IN
from topictide.text.sentiment.cues import cues
from topictide.text.sentiment.lexicon import valences

# Without labels, valences stand in for log odds against neutral. Mild positive words ("please",
# "like") are common in posts of any kind, so praise needs more evidence than blame.
_LEXICON_BASE = (-0.2, 0.0, -1.0)
_BLAME = 1.5
_BATCH = 20_000


class Classifier:
    def __init__(self, model: SentimentModel) -> None:
        self._base = np.array(model.base)
        names = sorted(model.features)
        self._features = pl.Series(names, dtype=pl.String)
        self._scores = np.array([model.features[name] for name in names]).reshape(-1, 3)
        self._pairs = any(" " in name for name in names)

    def classify(self, texts: Sequence[str]) -> np.ndarray:
        """Return each text's place in `SENTIMENTS`. It depends on no other text."""
        labels = np.empty(len(texts), np.int8)
        for start in range(0, len(texts), _BATCH):
            labels[start : start + _BATCH] = self._best(texts[start : start + _BATCH])
        return labels

    def _best(self, texts: Sequence[str]) -> np.ndarray:
        known = self._features.to_frame("feature").with_row_index("row")
        found = cues(texts, pairs=self._pairs).join(known, on="feature", maintain_order="left")
        posts, scores = found["post"].to_numpy(), self._scores[found["row"].to_numpy()]
        sums = [np.bincount(posts, scores[:, at], len(texts)) for at in range(len(SENTIMENTS))]
        return (np.column_stack(sums) + self._base).argmax(axis=1)


@lru_cache(maxsize=2)
def classifier(setting: str) -> Classifier:
    """Return the classifier that `Settings.sentiment_model` describes."""
    if setting != BUILT_IN:
        return Classifier(SentimentModel.from_json(setting))
    odds = {name: rating * (_BLAME if rating < 0 else 1) for name, rating in valences().items()}
    features = {name: (-value, 0.0, value) for name, value in odds.items()}
    return Classifier(SentimentModel(1, _LEXICON_BASE, features))
