"""What `watch` prints while it runs."""

import sys

import polars as pl

import topictide
from topictide.cli.json_output import write_line
from topictide.cli.pages import front
from topictide.cli.terminal import Terminal
from topictide.records import Skipped
from topictide.results.courses import Row
from topictide.results.stories import Stories
from topictide.settings import Settings
from topictide.sources import NOT_A_POST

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

    def closed(self, start: int, end: int) -> None:
        is_new = pl.col("slot").cast(pl.Int64).is_between(start, end, closed="left")
        with topictide.open(self._name)._view() as stories:
            for slot in stories.slots.filter(is_new).to_dicts():
                if self._top is None:
                    _print_events(stories, slot)
                else:
                    front.slot_stories(Terminal(), stories, slot["place"], self._top)
        sys.stdout.flush()


def _print_events(stories: Stories, slot: Row) -> None:
    times = {name: slot[name].isoformat() for name in ("slot", "slot_end")}
    rows = stories.read("timeline", None, (slot["place"], slot["place"])).to_dicts()
    ids = list(dict.fromkeys(row["story"] for row in rows))
    labels, kinds = stories.labels(ids), stories.desk.kinds(ids)
    marks = {row["story"]: row["mark"] for row in stories.desk.slot(slot["place"])}
    for row in rows:
        id = row["story"]
        more = {"slot": times["slot"], "label": labels[id], "kind": kinds[id], "mark": marks[id]}
        write_line({"event": row["event"]} | row | more)
    counts = {"posts": slot["posts"], "texts": slot["texts"], "chains": len(rows)}
    write_line({"event": "closed"} | times | counts)
