"""Plotly figures of a run, one module each."""

from topictide.results.plots.course import story
from topictide.results.plots.lanes import timeline
from topictide.results.plots.tree import dendrogram

__all__ = ["dendrogram", "story", "timeline"]
