"""What `watch` prints while it runs."""

import sys

import topictide
from topictide.cli.json_output import write_line
from topictide.cli.pages import front
from topictide.cli.terminal import Terminal
from topictide.records import Skipped
from topictide.results.slot_view import SlotView
from topictide.settings import Settings
from topictide.slots import to_datetime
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
        with topictide.open(self._name)._database.reading() as session:
            stories = SlotView(session, self._name, start, end)
            for place in stories.places:
                if self._top is None:
                    _print_events(stories, place)
                else:
                    front.slot_stories(Terminal(), stories, place, self._top)
        sys.stdout.flush()


def _print_events(stories: SlotView, place: int) -> None:
    slot, zone = stories.slots.row(place, named=True), stories.settings.timezone
    start, end = (to_datetime(time, zone).isoformat() for time in stories.bounds(place, place))
    rows = stories.read("timeline", None, (place, place)).to_dicts()
    marks = {row["story"]: row["mark"] for row in stories.desk.slot(place)}
    ids = list(dict.fromkeys(row["story"] for row in rows if row["story"] in marks))
    labels, kinds = stories.labels(ids, (place, place)), stories.desk.kinds(ids)
    for row in rows:
        # The analyst may have split all of a chain's posts off.
        id = row["story"] if row["story"] in marks else 0
        more = {"story": id or None, "label": labels.get(id), "kind": kinds.get(id)}
        more |= {"mark": marks.get(id), "hidden": id in stories.hidden, "slot": start}
        write_line({"event": row["event"]} | row | more)
    counts = {"posts": slot["posts"], "texts": slot["texts"], "chains": len(rows)}
    write_line({"event": "closed", "slot": start, "slot_end": end} | counts)
