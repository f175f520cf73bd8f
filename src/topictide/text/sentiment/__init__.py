"""What is added to posts before LDA: their sentiment, and the hashtags that they lack."""

from topictide.topics.hashtags import predict_tags, with_tags
from topictide.text.slot_terms import by_sentiment, slot_terms

__all__ = ["by_sentiment", "predict_tags", "slot_terms", "with_tags"]
