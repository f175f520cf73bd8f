"""Keywords, headlines and typical posts."""

from topictide.pipeline.describe.rows import bic_rows, slot_rows
from topictide.pipeline.describe.window import earlier_chains

__all__ = ["bic_rows", "earlier_chains", "slot_rows"]
