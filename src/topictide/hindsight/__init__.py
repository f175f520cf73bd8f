"""Chains for a finished archive: one HMM over the whole run, with its size chosen by BIC."""

from topictide.hindsight.baum_welch import Score
from topictide.hindsight.ddtm import TopicLinker
from topictide.hindsight.revision import Reviser

__all__ = ["Reviser", "Score", "TopicLinker"]
