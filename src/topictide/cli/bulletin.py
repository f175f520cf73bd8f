"""What `watch` prints while it runs."""

import sys
from sqlite3 import Connection

import polars as pl

from topictide.archive import Archive
from topictide.cli.json_output import write_line
from topictide.cli.pages import front
from topictide.cli.terminal import Terminal
from topictide.records import Skipped
from topictide.settings import Settings
from topictide.sources import NOT_A_POST
from topictide.store import tables

_SKIPS_SHOWN = 10


class Bulletin:
    """Prints a page of the `top` stories for each slot, or, without `top`, events as JSON."""

    def __init__(self, name: str, top: int | None) -> None:
        self._name, self._top = name, top
        self._skips = 0
        self.messages = Terminal(stderr=True)

    def started(self, settings: Settings) -> None:
        self.messages.say(f"Settings: {settings}")
        self.messages.say("Watching. A slot is printed once a later post closes it. Ctrl-C stops.")

    def skipped(self, record: Skipped) -> None:
        if self._skips < _SKIPS_SHOWN and not record.reason.startswith(NOT_A_POST):
            self._skips += 1
            self.messages.say(f"Skipped {record.source}, row {record.row}: {record.reason}")

    def closed(self, connection: Connection, start: int, end: int) -> None:
        is_new = pl.col("slot").cast(pl.Int64).is_between(start, end, closed="left")
        if self._top is None:
            _print_events(connection, tables.read(connection, "slots").filter(is_new))
        else:
            archive, out = Archive(connection, self._name), Terminal()
            for place in archive.slots.filter(is_new)["place"]:
                front.slot_stories(out, archive, place, self._top)
        sys.stdout.flush()


def _print_events(connection: Connection, slots: pl.DataFrame) -> None:
    for start, slot in zip(slots["slot"].cast(pl.Int64), slots.to_dicts(), strict=True):
        times = {name: slot[name].isoformat() for name in ("slot", "slot_end")}
        stories = tables.read(connection, "timeline", slot=start).to_dicts()
        for story in stories:
            write_line({"event": story["event"]} | story | {"slot": times["slot"]})
        counts = {"posts": slot["posts"], "texts": slot["texts"], "chains": len(stories)}
        write_line({"event": "closed"} | times | counts)
