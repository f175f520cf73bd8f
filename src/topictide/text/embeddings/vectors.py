"""The vectors of any texts, or of a slot's documents."""

import dataclasses
from collections.abc import Sequence
from hashlib import blake2b
from threading import Event

import numpy as np

from topictide.records import SlotPosts
from topictide.settings import Settings, has_model, split_revision
from topictide.text.corpus import SlotTerms
from topictide.text.counts import MAX_CHARACTERS_PER_POST
from topictide.text.documents import document_texts
from topictide.text.embeddings.loading import embedder
from topictide.text.words import prose
from topictide.vectors import MARK_BYTES, packed, unpacked


def embed(texts: Sequence[str], settings: Settings, stop: Event | None = None) -> np.ndarray:
    """Return a float32 row of length one for each text, or of zeros if it has no word."""
    cleaned = prose([text[:MAX_CHARACTERS_PER_POST] for text in texts])
    return embedder(settings).embed(cleaned, stop)


def stored_vectors(
    texts: list[str], stored: Sequence[bytes | None], settings: Settings, stop: Event | None = None
) -> list[bytes]:
    """Return the texts' vectors as a run stores them. Only those not among `stored` are made."""
    known = {vector[:MARK_BYTES]: vector for vector in stored if vector}
    marks = [_mark(text, settings) for text in texts]
    if new := {mark: text for mark, text in zip(marks, texts, strict=True) if mark not in known}:
        found = embed([*new.values()], settings, stop)
        known |= {mark: packed(mark, vector) for mark, vector in zip(new, found, strict=True)}
    return [known[mark] for mark in marks]


def with_embeddings(
    posts: SlotPosts, slot: SlotTerms, settings: Settings, stop: Event | None = None
) -> SlotTerms:
    """Add each document's vector: a stored one, or a new one. Setting `stop` cancels the work."""
    stored: list[bytes | None] = [None] * len(slot.corpus)
    if has_model(settings):
        stored = [*stored_vectors(_texts(posts, slot), posts.vectors, settings, stop)]
    else:
        for document, vector in zip(slot.document_of_post.tolist(), posts.vectors, strict=False):
            if slot.corpus.offsets[document] < slot.corpus.offsets[document + 1]:
                stored[document] = stored[document] or vector
    return dataclasses.replace(slot, embeddings=unpacked(stored))


def vectors_to_store(
    posts: SlotPosts, slot: SlotTerms, settings: Settings
) -> list[tuple[bytes, int]]:
    """Return each post's vector with its key, unless the run has that already."""
    if slot.embeddings is None or not has_model(settings):
        return []
    pairs = zip(_texts(posts, slot), slot.embeddings, strict=True)
    vectors = [packed(_mark(text, settings), vector) for text, vector in pairs]
    rows = zip(slot.document_of_post.tolist(), posts.keys, posts.vectors, strict=True)
    return [(vectors[document], key) for document, key, old in rows if old != vectors[document]]


def _texts(posts: SlotPosts, slot: SlotTerms) -> list[str]:
    """All posts without a term are one document, so none of them can speak for it."""
    pairs = zip(document_texts(posts, slot), slot.corpus.lengths, strict=True)
    return [text if n_terms else "" for text, n_terms in pairs]


def _mark(text: str, settings: Settings) -> bytes:
    """What counts as boilerplate can change while a slot is open, and the text with it."""
    revision = split_revision(settings.embeddings)[1].encode()
    return blake2b(text.encode(), digest_size=MARK_BYTES, key=revision).digest()
