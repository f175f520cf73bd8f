"""Which texts are about a focus without using its words, by the run's embeddings."""

import logging
from functools import cached_property

import numpy as np

from topictide import text
from topictide.errors import TopictideError
from topictide.settings import has_model
from topictide.store.session import Session

_OTHER_WORDS = 300
# Cosines differ from model to model. So a text is measured by how much nearer it is to the focus
# than to the run's other words, in standard deviations: from the first it matches, at the second
# as well as by the word itself.
_NEAR, _NEAREST = 3.0, 5.0


class Meaning:
    def __init__(self, session: Session, focus: list[str]) -> None:
        self._session, self._focus = session, focus

    def __bool__(self) -> bool:
        return self._words is not None

    def closeness(self, texts: list[str]) -> np.ndarray:
        """Say from 0 to 1 how well each text matches the focus."""
        if self._words is None or not texts:
            return np.zeros(len(texts))
        cosines = text.embed(texts, self._session.settings) @ self._words.T
        wanted, others = np.split(cosines, [len(self._focus)], axis=1)
        lead = (wanted.max(axis=1) - others.mean(axis=1)) / np.maximum(others.std(axis=1), 1e-6)
        return np.where(lead >= _NEAR, np.minimum(lead / _NEAREST, 1), 0)

    @cached_property
    def _words(self) -> np.ndarray | None:
        settings = self._session.settings
        if not has_model(settings) or not self._focus:
            return None
        others = self._session.summaries.some_terms(_OTHER_WORDS)
        try:
            return text.embed(self._focus + others, settings) if others else None
        except TopictideError as error:
            logging.getLogger("topictide").warning(f"the focus matches by its words alone: {error}")
            return None
