"""Posts to term counts."""

from topictide.text.counts import count_terms, distinct, join, sample
from topictide.text.features import stems
from topictide.text.words import terms_of

__all__ = ["count_terms", "distinct", "join", "sample", "stems", "terms_of"]
