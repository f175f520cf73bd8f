"""Keywords, headlines and typical posts."""

from topictide.describe.rows import bic_rows, slot_rows

__all__ = ["bic_rows", "slot_rows"]
