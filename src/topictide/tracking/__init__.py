"""Terms to strands and chains."""

from topictide.tracking.parameters import Parameters, parameters_for
from topictide.tracking.state import TrackerState
from topictide.tracking.tracker import SlotChains, replay_slot, track_slot

__all__ = [
    "Parameters",
    "SlotChains",
    "TrackerState",
    "parameters_for",
    "replay_slot",
    "track_slot",
]
