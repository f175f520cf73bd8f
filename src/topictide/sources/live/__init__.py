"""Sources that never end: pipes, growing files, polled feeds and Bluesky's Jetstream."""

from topictide.sources.live import inbox
from topictide.sources.live.arrivals import Arrival, Context
from topictide.sources.live.choosing import choose
from topictide.sources.live.reader import FORMATS, latest_credible_time

__all__ = ["FORMATS", "Arrival", "Context", "choose", "inbox", "latest_credible_time"]
