"""Measure a run's topics and chains, without changing it."""

from topictide.results.evaluate.evaluation import evaluate

__all__ = ["evaluate"]
