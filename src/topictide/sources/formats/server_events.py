"""Server-sent events, which is how Mastodon streams over HTTP."""

import re
from collections.abc import Iterable, Iterator

from topictide.sources.faults import quoted
from topictide.sources.record import Record

recognises = re.compile(r"(?:\s*:.*\n)*+\s*event: ?[\w.]+ *$", re.MULTILINE).match


def records_of(lines: Iterable[str]) -> Iterator[Record]:
    """Each event in the shape of a WebSocket frame. A line that starts with ":" is a heartbeat."""
    event = ""
    for row, line in enumerate(lines, 1):
        name, _, value = line.strip().partition(":")
        if name == "event":
            event = value.strip()
        elif name == "data":
            yield row, {"event": event, "payload": value.strip()}
        elif name not in ("", "id", "retry"):
            yield row, f"not an event: {quoted(line)}"
