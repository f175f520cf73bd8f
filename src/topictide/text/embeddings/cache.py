"""Run the network once for each distinct text, and remember the latest vectors."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from hashlib import blake2b
from typing import NamedTuple, Protocol

import numpy as np

from topictide.text.counts import numbered
from topictide.vectors import narrowed, widened

_CACHE_BYTES = 64_000_000
_BYTES_OF_AN_ENTRY = 200  # besides its vector

# Told the texts embedded so far, and how many have been asked for.
Progress = Callable[[int, int], None]


class Network(Protocol):
    def encode(self, texts: list[str]) -> Iterator[tuple[list[int], np.ndarray]]: ...


class Model(NamedTuple):
    network: Network
    excerpts: Callable[[str], list[str]]
    dimensions: int


class Embedder:
    """Threads may share one. It loads its model only when it meets a text."""

    def __init__(self, load: Callable[[], Model]) -> None:
        self._load, self._loading = load, threading.Lock()
        self._model: Model | None = None
        self._known: OrderedDict[bytes, bytes] = OrderedDict()  # by a digest of the text
        self._lock = threading.Lock()
        self._progress: Progress | None = None
        self._done = self._asked = 0

    def model(self) -> Model:
        with self._loading:
            self._model = self._model or self._load()
            return self._model

    @contextmanager
    def reporting(self, progress: Progress) -> Iterator[None]:
        self._progress, self._done, self._asked = progress, 0, 0
        try:
            yield
        finally:
            self._progress = None

    def embed(self, texts: list[str], stop: threading.Event | None = None) -> np.ndarray:
        """Return a row for each text, of zeros for "". They are as exact as a run stores them."""
        places, place_of_text = numbered(texts)
        distinct = list(places)
        keys = [blake2b(text.encode(), digest_size=16).digest() for text in distinct]
        rows = np.zeros((len(distinct), self.model().dimensions), np.int8)
        missing = []
        with self._lock:
            for place, key in enumerate(keys):
                if key in self._known:
                    rows[place] = np.frombuffer(self._known[key], np.int8)
                    self._known.move_to_end(key)
                elif distinct[place]:
                    missing.append(place)
            self._asked += len(missing)
        for among_missing, vector in self._vectors([distinct[at] for at in missing], stop):
            rows[place := missing[among_missing]] = narrowed(vector[None])
            self._remember(keys[place], rows[place].tobytes())
        return widened(rows)[place_of_text]

    def _vectors(
        self, texts: list[str], stop: threading.Event | None
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each text's place, and the sum of its excerpts' directions."""
        model, waiting = self.model(), dict[int, dict[int, np.ndarray]]()
        excerpts = [model.excerpts(text) for text in texts]
        owners = [place for place, own in enumerate(excerpts) for _ in own]
        for places, found in model.network.encode([each for own in excerpts for each in own]):
            for place, vector in zip(places, found, strict=True):
                length = np.linalg.norm(vector)
                done = waiting.setdefault(owner := owners[place], {})
                done[place] = vector / length if 0 < length < np.inf else np.zeros_like(vector)
                if len(done) == len(excerpts[owner]):
                    yield owner, np.sum([done[at] for at in sorted(waiting.pop(owner))], axis=0)
            if stop is not None and stop.is_set():
                raise CancelledError

    def _remember(self, key: bytes, row: bytes) -> None:
        with self._lock:
            self._known[key] = row
            if len(self._known) > _CACHE_BYTES // (len(row) + _BYTES_OF_AN_ENTRY):
                self._known.popitem(last=False)
            self._done += 1
            if progress := self._progress:
                progress(self._done, self._asked)
