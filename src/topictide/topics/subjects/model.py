"""Subjects as profiles of words, and the shares that they give a passage."""

import dataclasses
from typing import NamedTuple

import numpy as np

from topictide.matrices import row_of_entries, with_values
from topictide.topics.subjects.space import Passages, lengths, unit

_MOST = 3  # subjects of one passage
_FLOOR = 0.05  # cosine that a passage needs with its subject
_RIVAL = 0.4  # of the best score is needed for another subject
_CLAIM = 0.5  # of a word's highest weight, and a subject accounts for it


class Shares(NamedTuple):
    """A row for each passage and subject that it has a share of."""

    passage: np.ndarray
    subject: np.ndarray  # a place in the model
    share: np.ndarray
    fit: np.ndarray  # a cosine


@dataclasses.dataclass(frozen=True)
class Model:
    keys: np.ndarray  # of stems, sorted
    weights: np.ndarray  # by key
    profiles: np.ndarray  # keys x subjects, of length one
    mean: np.ndarray  # of the embeddings; empty without them
    centroids: np.ndarray  # their dimensions x subjects, scaled against the profiles

    def shares(self, passages: Passages) -> Shares:
        """Take the best subject, and then any that is the best for the words which are left."""
        words, profiles = passages.tf_idf(self.keys, self.weights), self.profiles.astype(float)
        everyone, rows = np.arange(words.shape[0]), row_of_entries(words)
        if not profiles.shape[1]:
            return Shares(everyone[:0], everyone[:0], np.empty(0), np.empty(0))
        claims = profiles >= _CLAIM * profiles.max(axis=1, keepdims=True)
        scores = by_words = words @ profiles
        if passages.embeddings is not None and len(self.mean):
            meaning = unit(unit(passages.embeddings) - self.mean.astype(float)) @ self.centroids
            scores = scores + meaning * lengths(passages.embeddings)
        subjects, fits = np.zeros((_MOST, len(everyone)), int), np.zeros((_MOST, len(everyone)))
        for turn in range(_MOST):
            scores[everyone, subjects[:turn]] = 0
            subjects[turn] = (scores := scores.round(6)).argmax(axis=1)
            fits[turn] = scores[everyone, subjects[turn]]
            words = with_values(words, words.data * ~claims[words.indices, subjects[turn][rows]])
            scores = words @ profiles
        # Only words can be set against words.
        weights = np.minimum(fits, by_words.max(axis=1).round(6).clip(_FLOOR))
        weights *= (weights >= np.maximum(_RIVAL * weights[0], _FLOOR)) & (fits[0] >= _FLOOR)
        passage, turn = weights.T.nonzero()
        shares = weights[turn, passage] / weights.sum(axis=0)[passage]
        return Shares(passage, subjects[turn, passage], shares, fits[turn, passage])
