"""The vectors of any texts, or of a slot's documents."""

import dataclasses
from collections.abc import Sequence
from threading import Event

import numpy as np

from topictide.records import SlotPosts
from topictide.settings import NO_EMBEDDINGS, Settings
from topictide.text.corpus import SlotTerms
from topictide.text.counts import MAX_CHARACTERS_PER_POST
from topictide.text.documents import document_texts
from topictide.text.embeddings.loading import embedder
from topictide.text.words import prose

_MAX_CHARACTERS = 5_000  # most transformers read less still


def embed(texts: Sequence[str], settings: Settings, stop: Event | None = None) -> np.ndarray:
    """Return a float32 row of length one for each text, or of zeros if it has no word."""
    cleaned = prose([text[:MAX_CHARACTERS_PER_POST] for text in texts])
    return embedder(settings).embed([text[:_MAX_CHARACTERS] for text in cleaned], stop)


def with_embeddings(
    posts: SlotPosts, slot: SlotTerms, settings: Settings, stop: Event | None = None
) -> SlotTerms:
    """Add each document's vector, if the settings name a model. Setting `stop` cancels the work."""
    if settings.embeddings == NO_EMBEDDINGS:
        return slot
    # All posts without a term are one document, so none of them can speak for it.
    pairs = zip(document_texts(posts, slot), slot.corpus.lengths, strict=True)
    texts = [text if n_terms else "" for text, n_terms in pairs]
    return dataclasses.replace(slot, embeddings=embed(texts, settings, stop))
