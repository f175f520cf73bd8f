"""Measure a run's topics and chains, without changing it."""

from topictide.evaluate.whole import evaluate

__all__ = ["evaluate"]
