"""Measure a run's topics and chains, without changing it."""

from topictide.analysis.evaluate.evaluation import evaluate

__all__ = ["evaluate"]
