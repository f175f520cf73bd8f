"""Sentences to choose from, and the choice: by topical weight, without repeats."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from topictide.analysis.summaries import sentences as splitting
from topictide.analysis.summaries.steering import Steering, Weights, by_stem
from topictide.text import count_terms, stems

TYPICAL = 0.25  # against 1 for being on the focus
LEAD = 0.4  # is added to the merit of a document's first sentence
_SHORT_SENTENCE = 4  # terms added to each length, so that the shortest don't win on density
_FULL_SENTENCE = 50  # characters
_LEFT_ONCE_SAID = 0.5  # of a word's weight
_STRAY = 0.25
_MEANT = 0.5  # against 1 for having the focus words
_REPEAT = 0.6  # the share of the shorter sentence's words that the other holds


class Material:
    """`bonus` is added to a sentence's merit, from 0 to 1, and `quality` multiplies the sum."""

    def __init__(
        self, sentences: Sequence[str], bonus: Sequence[float], quality: Sequence[float]
    ) -> None:
        self.sentences, self._bonus, self._quality = sentences, np.array(bonus), np.array(quality)
        counted = count_terms(sentences)
        names = stems(pl.Series(counted.corpus.vocabulary, dtype=pl.String)).to_list()
        self._columns = {stem: column for column, stem in enumerate(dict.fromkeys(names))}
        self._stems = list(self._columns)
        pooling = sparse.csr_array(
            (np.ones(len(names)), [self._columns[n] for n in names], np.arange(len(names) + 1)),
            (len(names), len(self._columns)),
        )
        self._holds = (counted.corpus.counts() @ pooling)[counted.document_of_post].sign()
        self._sizes = self._holds.sum(axis=1)
        self.meant = np.zeros(len(sentences))  # from 0 to 1: on the focus, in other words
        self._typical = np.log(self._holds.sum(axis=0)) + 0.1

    @classmethod
    def of_document(cls, text: str) -> "Material":
        found = splitting.split(text)
        return cls(found, [lead(place) for place in range(len(found))], [*map(prose, found)])

    def holding(self, weights: Weights) -> np.ndarray:
        return self._holds @ self._vector(weights)

    def keep_to(self, subject: Weights) -> None:
        """Mark down the sentences without the subject's main terms: every story has strays."""
        held = self.holding(by_stem(subject)) / (sum(sorted(subject.values())[-2:]) or 1)
        self._quality = self._quality * (_STRAY + (1 - _STRAY) * np.minimum(held, 1))

    def suits(self, steering: Steering) -> bool:
        """Say if a sentence is left to quote, and with a focus if one of those is about it."""
        about = self.holding(steering.focus_stems) + self.meant if steering.focus else 1
        return bool((self._allowed(steering) * about).any())

    def stems_in(self, sentence: int) -> Weights:
        return {self._stems[column]: 1.0 for column in self._holds[[sentence]].indices}

    def ranked(self, steering: Steering, said: Sequence[Weights] = ()) -> Iterator[int]:
        """Yield the sentence that adds most to those `said`, then the next, and so on."""
        allowed = self._allowed(steering)
        lengths = np.sqrt(self._sizes + _SHORT_SENTENCE)
        weights = np.zeros(len(self._columns))
        for share, part in (TYPICAL, self._typical), (1, self._vector(steering.focus_stems)):
            weights += share * part / ((self._holds @ part / lengths).max(initial=0) or 1)
        while True:
            for words in said:
                held = self._vector(words)
                weights *= np.where(held, _LEFT_ONCE_SAID, 1)
                allowed[self._holds @ held >= _REPEAT * np.minimum(self._sizes, len(words))] = 0
            if not allowed.any():
                return
            merit = allowed * (self._holds @ weights / lengths + self._bonus + _MEANT * self.meant)
            best = int(np.where(allowed > 0, merit, -1).argmax())
            yield best
            said = [self.stems_in(best)]

    def _allowed(self, steering: Steering) -> np.ndarray:
        return self._quality * np.maximum(1 - self.holding(steering.without_stems), 0)

    def _vector(self, weights: Weights) -> np.ndarray:
        vector = np.zeros(len(self._columns))
        for stem in weights.keys() & self._columns.keys():
            vector[self._columns[stem]] = weights[stem]
        return vector


def lead(place: int) -> float:
    """Reports begin with what matters most."""
    return LEAD / (1 + place) ** 0.5


def prose(sentence: str) -> float:
    """Say from 0 to 1 how well a document's sentence stands by itself."""
    quoted = sentence[0] in "\"'“‘" or sentence.count('"') % 2
    return min(len(sentence) / _FULL_SENTENCE, 1) * (0.7 if quoted or "?" in sentence else 1)
