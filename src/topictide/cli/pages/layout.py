"""The parts that pages are made of."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from rich.text import Text

from topictide.cli.terminal import Terminal
from topictide.cli.wording import counted, plain
from topictide.results.courses import Course
from topictide.results.stories import Stories, Story

_BARS, _ASCII_BARS = "·▁▂▃▄▅▆▇█", "._-=+*%#@"
_WIDEST = 110
_SPARKLINE = 20
_MARKS = {"born": (" NEW", "bold green"), "back": (" BACK", "bold yellow")}


def width(out: Terminal) -> int:
    return max(min(out.width, _WIDEST), 50)


def sparkline(out: Terminal, group: Course, places: Sequence[int], cells: int) -> Text:
    """Draw a group's posts in these slots. A cell that covers several slots shows their mean."""
    values = [group.course[place]["posts"] if place in group.course else 0 for place in places]
    cells = min(cells, len(values))
    edges = [cell * len(values) // cells for cell in range(cells + 1)]
    means = [sum(values[start:end]) / (end - start) for start, end in pairwise(edges)]
    bars, highest = _BARS if out.encoding.startswith("utf") else _ASCII_BARS, max(means) or 1
    return Text("".join(bars[ceil(mean / highest * (len(bars) - 1))] for mean in means), "cyan")


def heading(out: Terminal, title: str, note: str = "") -> None:
    out.say()
    out.print(Text.assemble((plain(title), "bold"), (note and f"  {note}", "dim")), soft_wrap=True)


def paragraph(out: Terminal, text: str, indent: int = 0, style: str | None = None) -> None:
    for line in Text(plain(text)).wrap(out, width(out) - indent):
        out.say(" " * indent + line.plain.rstrip(), style)


def entry(
    out: Terminal,
    rank: int,
    story: Story,
    *,
    figure: str,
    places: Sequence[int],
    event: str = "",
) -> None:
    """Print a story's first line in a list: what it is on the left, how big on the right."""
    right = Text.assemble(f" {figure} ", sparkline(out, story, places, _SPARKLINE))
    tail = Text.assemble((f" #{story.id}", "dim"), _MARKS.get(event, ""))
    justified(out, f"{rank:>2}. ", story.label, tail, right)


def justified(out: Terminal, lead: str, label: str, tail: Text, right: Text) -> None:
    """Print a line of the full width, cutting the label if it has no room."""
    room = max(width(out) - len(lead) - right.cell_len - tail.cell_len, 12)
    name = Text(plain(label), "bold")
    name.truncate(room, overflow="ellipsis")
    gap = " " * (room - name.cell_len)
    out.print(Text.assemble(lead, name, tail, gap, right), soft_wrap=True)


def masthead(out: Terminal, stories: Stories) -> None:
    slots, settings, posts = stories.slots, stories.settings, stories.posts
    out.say(
        f"{stories.name}: {counted(posts, 'post')}, {counted(len(stories), 'story', 'stories')}",
        "bold",
    )
    if len(slots):
        span = stories.span(0, len(slots) - 1)
        out.say(f"{counted(len(slots), 'slot')} of {settings.slot}, {span} ({settings.timezone})")
    notes = {
        "Made with hindsight: later posts shaped the stories of earlier slots.": settings.hindsight,
        "Unfinished: it is being written, or the command was stopped. Give it again to finish.": (
            stories.unfinished
        ),
        f"{counted(stories.late, 'late post')} left out; `topictide rebuild` includes them.": (
            stories.late
        ),
    }
    for note, applies in notes.items():
        if applies:
            out.say(note, "yellow")
