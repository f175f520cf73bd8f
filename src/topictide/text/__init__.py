"""Posts to term counts."""

from topictide.text.counts import count_terms, distinct, join, sample

__all__ = ["count_terms", "distinct", "join", "sample"]
