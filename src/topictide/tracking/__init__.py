"""Terms to strands and chains."""

from topictide.tracking.parameters import Parameters, parameters_for
from topictide.tracking.prediction import Precedents, Prediction, file, is_native, predict
from topictide.tracking.state import TrackerState
from topictide.tracking.tracker import SlotChains, replay_slot, track_slot

__all__ = [
    "Parameters",
    "Precedents",
    "Prediction",
    "SlotChains",
    "TrackerState",
    "file",
    "is_native",
    "parameters_for",
    "predict",
    "replay_slot",
    "track_slot",
]
