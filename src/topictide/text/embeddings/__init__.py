"""Texts to vectors, by the pretrained model that a run's settings name."""

from topictide.text.embeddings.loading import embedder, pinned
from topictide.text.embeddings.vectors import embed, with_embeddings

__all__ = ["embed", "embedder", "pinned", "with_embeddings"]
