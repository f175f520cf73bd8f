"""What is added to posts before LDA: their sentiment, and the hashtags that they lack."""

from topictide.enrich.hashtags import predict_tags, with_tags
from topictide.enrich.slot import by_sentiment, slot_terms

__all__ = ["by_sentiment", "predict_tags", "slot_terms", "with_tags"]
