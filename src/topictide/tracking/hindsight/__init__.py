"""Chains for a finished archive: one HMM over the whole run, with its size chosen by BIC."""

from topictide.tracking.hindsight.baum_welch import Score
from topictide.tracking.hindsight.ddtm import TopicLinker

__all__ = ["Score", "TopicLinker"]
