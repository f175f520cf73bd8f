"""Texts that come without a slot around them, as the tracker takes them."""

from collections.abc import Sequence

import numpy as np

from topictide.settings import Settings
from topictide.text.corpus import SlotTerms
from topictide.text.standalone import standalone_terms


def single_terms(
    texts: list[str], settings: Settings, boilerplate: Sequence[str], vectors: np.ndarray | None
) -> SlotTerms:
    terms = standalone_terms(texts, settings.stopwords, boilerplate)
    if vectors is None:
        return terms
    # Texts with the same terms can differ in meaning, so each is a document of its own.
    corpus, places = terms.corpus.select(terms.document_of_post), np.arange(len(texts))
    vectors = vectors * (corpus.lengths > 0)[:, None]
    return SlotTerms(corpus, terms.features, places, places, embeddings=vectors)
