"""Keywords, headlines and typical posts."""

from topictide.pipeline.describe.rows import bic_rows, slot_rows

__all__ = ["bic_rows", "slot_rows"]
