"""Terms and themes to chains."""

from topictide.tracking.tracker import SlotChains, track_slot

__all__ = ["SlotChains", "track_slot"]
