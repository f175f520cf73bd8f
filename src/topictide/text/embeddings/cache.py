"""Run the network once for each distinct text, and remember the latest vectors."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from hashlib import blake2b
from typing import TYPE_CHECKING

import numpy as np

from topictide.text.counts import numbered

if TYPE_CHECKING:
    from topictide.text.embeddings.network import Network

_CACHE_BYTES = 64_000_000
_BYTES_OF_AN_ENTRY = 200  # besides its vector

# Told the texts embedded so far, and how many have been asked for.
Progress = Callable[[int, int], None]


class Embedder:
    """Threads may share one."""

    def __init__(self, network: "Network") -> None:
        self._network = network
        self._known: OrderedDict[bytes, bytes] = OrderedDict()  # by a digest of the text
        self._capacity = _CACHE_BYTES // (4 * network.dimensions + _BYTES_OF_AN_ENTRY)
        self._lock = threading.Lock()
        self._progress: Progress | None = None
        self._done = self._asked = 0

    @contextmanager
    def reporting(self, progress: Progress) -> Iterator[None]:
        self._progress, self._done, self._asked = progress, 0, 0
        try:
            yield
        finally:
            self._progress = None

    def embed(self, texts: list[str], stop: threading.Event | None = None) -> np.ndarray:
        """Return a row for each text, of zeros for ""."""
        places, place_of_text = numbered(texts)
        distinct = list(places)
        keys = [blake2b(text.encode(), digest_size=16).digest() for text in distinct]
        vectors = np.zeros((len(distinct), self._network.dimensions), np.float32)
        missing = []
        with self._lock:
            for place, key in enumerate(keys):
                if key in self._known:
                    vectors[place] = np.frombuffer(self._known[key], np.float32)
                    self._known.move_to_end(key)
                elif distinct[place]:
                    missing.append(place)
            self._asked += len(missing)
        for among_missing, found in self._network.encode([distinct[at] for at in missing]):
            batch = [missing[at] for at in among_missing]
            vectors[batch] = found
            self._remember({keys[place]: vectors[place].tobytes() for place in batch})
            if stop is not None and stop.is_set():
                raise CancelledError
        return vectors if len(distinct) == len(texts) else vectors[place_of_text]

    def _remember(self, found: dict[bytes, bytes]) -> None:
        with self._lock:
            self._known.update(found)
            while len(self._known) > self._capacity:
                self._known.popitem(last=False)
            self._done += len(found)
            if progress := self._progress:
                progress(self._done, self._asked)
