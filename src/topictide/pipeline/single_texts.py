"""Texts that come without a slot around them, as the tracker takes them."""

from collections.abc import Sequence

import numpy as np

from topictide import text
from topictide.settings import NO_EMBEDDINGS, Settings
from topictide.text.corpus import SlotTerms
from topictide.text.standalone import standalone_terms


def single_terms(texts: list[str], settings: Settings, boilerplate: Sequence[str]) -> SlotTerms:
    terms = standalone_terms(texts, settings.stopwords, boilerplate)
    if settings.embeddings == NO_EMBEDDINGS:
        return terms
    # Texts with the same terms can differ in meaning, so each is a document of its own.
    corpus = terms.corpus.select(terms.document_of_post)
    worded = [own if size else "" for own, size in zip(texts, corpus.lengths, strict=True)]
    places = np.arange(len(texts))
    vectors = text.embed(worded, settings)
    return SlotTerms(corpus, terms.features, places, places, embeddings=vectors)
