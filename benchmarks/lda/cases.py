"""The benchmark's cases, and the tokens that every library is given."""

import gzip
import json
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

BETA = 0.01
MIN_COUNT = 3
HELD_OUT_ONE_IN = 10

_LINK_OR_MENTION = re.compile(r"https?://\S+|@\w+")
_WORD = re.compile(r"[a-z]{2,}")


@dataclass(frozen=True)
class Case:
    corpus: str
    n_topics: int
    alpha: float
    rivals: tuple[str, ...] = ()  # The peers that came close to being fastest in a full run.

    @property
    def title(self) -> str:
        return f"{self.corpus}, {self.n_topics:,} topics"


CASES = {
    "tweets-1000": Case("health_tweets", 1000, 0.005, ("topica-sparse",)),
    "tweets-100": Case("health_tweets", 100, 0.05, ("mallet", "topica-sparse", "tomotopy")),
    "news-30": Case("news_articles_2017", 30, 0.1, ("tomotopy", "mallet")),
}


class Documents(NamedTuple):
    tokens: np.ndarray
    offsets: np.ndarray
    n_terms: int

    def as_words(self) -> list[list[str]]:
        """Return each document as strings, a term being named by its number."""
        names = [str(term) for term in range(self.n_terms)]
        return [[names[term] for term in doc] for doc in np.split(self.tokens, self.offsets[1:-1])]

    def as_counts(self) -> csr_matrix:
        shape = (len(self.offsets) - 1, self.n_terms)
        counts = csr_matrix(
            (np.ones(len(self.tokens)), self.tokens, self.offsets), shape=shape, copy=True
        )
        counts.sum_duplicates()
        return counts


def load(folder: Path, corpus: str, limit: int | None = None) -> tuple[Documents, Documents]:
    """Return training and held-out documents from the last `limit` posts of a corpus."""
    # Imported here so that it does not count towards the memory of the timed processes.
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    with gzip.open(folder / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    training: list[list[str]] = []
    held_out: list[list[str]] = []
    for text in texts[-limit:] if limit else texts:
        found = _WORD.findall(_LINK_OR_MENTION.sub(" ", text).lower())
        words = [word for word in found if word not in ENGLISH_STOP_WORDS and word != "rt"]
        # Split by content, so that copies of a text fall on one side.
        is_held_out = zlib.crc32(" ".join(words).encode()) % HELD_OUT_ONE_IN == 0
        (held_out if is_held_out else training).append(words)
    counts = Counter(word for words in training for word in words)
    vocabulary = sorted(word for word, count in counts.items() if count >= MIN_COUNT)
    numbers = {word: number for number, word in enumerate(vocabulary)}
    return _encode(training, numbers), _encode(held_out, numbers)


def _encode(texts: list[list[str]], numbers: dict[str, int]) -> Documents:
    encoded = ([numbers[word] for word in words if word in numbers] for words in texts)
    docs = [doc for doc in encoded if doc]
    tokens = np.array([term for doc in docs for term in doc], np.int32)
    return Documents(tokens, np.cumsum([0, *map(len, docs)], dtype=np.int64), len(numbers))
