"""Themes to chains."""

from topictide.chains.tracker import SlotChains, track_slot

__all__ = ["SlotChains", "track_slot"]
