"""What `watch` prints while it runs."""

import sys

import topictide
from topictide.cli.json_output import write_line
from topictide.cli.pages import front
from topictide.cli.terminal import Terminal
from topictide.records import Skipped
from topictide.settings import Settings
from topictide.sources import NOT_A_POST

_SKIPS_SHOWN = 10


class LiveOutput:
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
        run = topictide.open(self._name)
        for time in run.query("slots_between", start, end)[1]:
            if self._top is None:
                for event in run.query("events", time)[1]:
                    write_line(event)
            else:
                front.slot_stories(Terminal(), *run.query("slot", time, self._top))
        sys.stdout.flush()
