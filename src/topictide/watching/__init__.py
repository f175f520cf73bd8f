"""Follow a live source: store its posts as they come, and model each slot as it closes."""

from topictide.watching.loop import Audience, watch

__all__ = ["Audience", "watch"]
