"""Posts to terms."""

from topictide.text.counts import count_terms, distinct, join, sample
from topictide.text.documents import by_sentiment, document_texts, slot_terms
from topictide.text.embeddings import embed, with_embeddings
from topictide.text.lexicon import stems
from topictide.text.words import terms_of

__all__ = [
    "by_sentiment",
    "count_terms",
    "distinct",
    "document_texts",
    "embed",
    "join",
    "sample",
    "slot_terms",
    "stems",
    "terms_of",
    "with_embeddings",
]
