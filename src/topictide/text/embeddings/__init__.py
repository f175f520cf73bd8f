"""Texts to vectors, by the pretrained model that a run's settings name."""

from topictide.text.embeddings.loading import embedder, pinned
from topictide.text.embeddings.vectors import (
    embed,
    stored_vectors,
    vectors_to_store,
    with_embeddings,
)

__all__ = ["embed", "embedder", "pinned", "stored_vectors", "vectors_to_store", "with_embeddings"]
