"""Plotly figures of a run, one module each."""

from topictide.analysis.plots.course import story
from topictide.analysis.plots.forest import trends
from topictide.analysis.plots.lanes import timeline
from topictide.analysis.plots.tree import dendrogram

__all__ = ["dendrogram", "story", "timeline", "trends"]
