"""The words of each slot, kept from modelling for settling."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topictide.records import SlotPosts
from topictide.text.corpus import SlotTerms
from topictide.tracking.documents import Documents


class Slot(NamedTuple):
    documents: Documents  # with their own chains
    posts: np.ndarray  # the stored keys
    document_of_post: np.ndarray


class Spool:
    """Slots in a temporary file, so that no text is read twice and memory follows the window."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[int, int] = {}
        self.words: dict[int, int] = {}  # by slot

    def close(self) -> None:
        self._file.close()

    def add(self, posts: SlotPosts, terms: SlotTerms, chains: np.ndarray) -> None:
        documents = Documents.of(posts.start, terms, chains)
        self._places[posts.start] = self._file.seek(0, 2)
        self.words[posts.start] = len(documents.words.columns)
        pickle.dump(Slot(documents, np.array(posts.keys), terms.document_of_post), self._file)

    def between(self, start: int, end: int) -> Iterator[Slot]:
        for slot in sorted(slot for slot in self._places if start <= slot < end):
            self._file.seek(self._places[slot])
            yield pickle.load(self._file)
