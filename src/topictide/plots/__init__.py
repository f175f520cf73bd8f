"""Plotly figures of a run, one module each."""

from topictide.plots.course import chain
from topictide.plots.lanes import timeline
from topictide.plots.tree import dendrogram

__all__ = ["chain", "dendrogram", "timeline"]
