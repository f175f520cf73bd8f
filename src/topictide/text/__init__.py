"""Posts to terms.

Counting brings SciPy, which a command that only reads has no time for, so it is imported on use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topictide.text.lexicon import stems
from topictide.text.words import terms_of

if TYPE_CHECKING:
    from topictide.text.counts import count_terms, distinct, join, sample
    from topictide.text.documents import by_sentiment, document_texts, slot_terms, terms_of_slots
    from topictide.text.embeddings import embed, vectors_to_store, with_embeddings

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
    "terms_of_slots",
    "vectors_to_store",
    "with_embeddings",
]


def __getattr__(name: str) -> Any:
    for module in ("counts", "documents", "embeddings") if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
