"""Keywords, headlines and typical posts."""

from topictide.pipeline.describe.rows import bic_rows, slot_rows
from topictide.pipeline.describe.window import RecentSlots

__all__ = ["RecentSlots", "bic_rows", "slot_rows"]
