"""The parts that pages are made of."""

from bisect import bisect_left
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
_MARKS = {
    "born": (" NEW", "bold green"),
    "back": (" BACK", "bold yellow"),
    "surge": (" SURGE", "bold red"),
}


def width(out: Terminal) -> int:
    return max(min(out.width, _WIDEST), 50)


def sparkline(
    out: Terminal, group: Course, places: Sequence[int], cells: int, first_partial: int
) -> Text:
    """Draw a group's posts in these slots. A cell that covers several slots shows their mean.

    The cells of partial slots stand in brackets, since they may yet rise.
    """
    values = [group.course[place]["posts"] if place in group.course else 0 for place in places]
    n_closed = bisect_left(places, first_partial)
    if n_closed == len(places):
        return Text(_bars(out, _means(values, cells)), "cyan")
    open_cells = min(len(places) - n_closed, 2)
    closed = _means(values[:n_closed], cells - open_cells - 2)
    bars = _bars(out, closed + _means(values[n_closed:], open_cells))
    return Text.assemble((bars[: len(closed)], "cyan"), (f"[{bars[len(closed) :]}]", "dim cyan"))


def _means(values: list[int], cells: int) -> list[float]:
    cells = min(cells, len(values))
    edges = [cell * len(values) // max(cells, 1) for cell in range(cells + 1)]
    return [sum(values[start:end]) / (end - start) for start, end in pairwise(edges)]


def _bars(out: Terminal, means: list[float]) -> str:
    bars, highest = _BARS if out.encoding.startswith("utf") else _ASCII_BARS, max(means) or 1
    return "".join(bars[ceil(mean / highest * (len(bars) - 1))] for mean in means)


def heading(out: Terminal, title: str, note: str = "") -> None:
    out.say()
    out.print(Text.assemble((plain(title), "bold"), (note and f"  {note}", "dim")), soft_wrap=True)


def paragraph(
    out: Terminal, text: str, indent: int = 0, style: str | None = None, hanging: int = 0
) -> None:
    for number, line in enumerate(Text(plain(text)).wrap(out, width(out) - indent - hanging)):
        out.say(" " * (indent + hanging * bool(number)) + line.plain.rstrip(), style)


def entry(
    out: Terminal,
    stories: Stories,
    rank: int,
    story: Story,
    *,
    figure: str,
    places: Sequence[int],
    mark: str = "",
) -> None:
    """Print a story's first line in a list: what it is on the left, how big on the right."""
    line = sparkline(out, story, places, _SPARKLINE, stories.first_partial)
    tail = Text.assemble((f" #{story.id}", "dim"), _MARKS.get(mark, ""))
    justified(out, f"{rank:>2}. ", story.label, tail, Text.assemble(f" {figure} ", line))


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
        line = f"{counted(len(slots), 'slot')} of {settings.slot}, {span} ({settings.timezone})"
        if stories.first_partial < len(slots):
            line += f"; [ ] is partial, from {stories.when(stories.first_partial)}"
        out.say(line)
    notes = {
        "Made with hindsight: later posts shaped the stories of earlier slots.": settings.hindsight,
        "Unfinished: it is being written, or the command was stopped. Give it again to finish.": (
            stories.unfinished
        ),
        f"{counted(stories.unfiled, 'late post')} in no count yet: the next append files them.": (
            stories.unfiled
        ),
    }
    for note, applies in notes.items():
        if applies:
            out.say(note, "yellow")
