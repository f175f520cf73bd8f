"""Terms to strands and chains."""

import topictide.topics.caching  # noqa: F401  (before any kernel is defined)
from topictide.tracking.parameters import Parameters, parameters_for
from topictide.tracking.prediction import Precedents, Prediction, predict
from topictide.tracking.state import TrackerState
from topictide.tracking.tracker import SlotChains, replay_slot, track_slot

__all__ = [
    "Parameters",
    "Precedents",
    "Prediction",
    "SlotChains",
    "TrackerState",
    "parameters_for",
    "predict",
    "replay_slot",
    "track_slot",
]
