"""Keywords, headlines and typical posts."""

from topictide.describe.rows import bic_rows, slot_rows
from topictide.describe.stories import chain_keywords

__all__ = ["bic_rows", "chain_keywords", "slot_rows"]
