"""Keywords, headlines and typical posts."""

from topictide.describe.rows import slot_rows
from topictide.describe.stories import chain_keywords

__all__ = ["chain_keywords", "slot_rows"]
