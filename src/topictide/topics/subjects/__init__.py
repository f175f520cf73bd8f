"""The broad subjects of a whole run, found without regard to time."""

from topictide.topics.subjects.fitting import Code, fit
from topictide.topics.subjects.model import Model, Shares
from topictide.topics.subjects.space import Passages

__all__ = ["Code", "Model", "Passages", "Shares", "fit"]
