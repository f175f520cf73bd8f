"""The parts that pages are made of."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import ceil

from rich.text import Text

from topictide.answers import Course, Header, Story
from topictide.cli.terminal import Terminal
from topictide.wording import command_line, counted, plain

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
        return Text(bars(out, _means(values, cells)), "cyan")
    open_cells = min(len(places) - n_closed, 2)
    closed = _means(values[:n_closed], cells - open_cells - 2)
    line = bars(out, closed + _means(values[n_closed:], open_cells))
    return Text.assemble((line[: len(closed)], "cyan"), (f"[{line[len(closed) :]}]", "dim cyan"))


def _means(values: list[int], cells: int) -> list[float]:
    cells = min(cells, len(values))
    edges = [cell * len(values) // max(cells, 1) for cell in range(cells + 1)]
    return [sum(values[start:end]) / (end - start) for start, end in pairwise(edges)]


def bars(out: Terminal, means: list[float]) -> str:
    steps, highest = _BARS if out.encoding.startswith("utf") else _ASCII_BARS, max(means) or 1
    return "".join(steps[ceil(mean / highest * (len(steps) - 1))] for mean in means)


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
    header: Header,
    rank: int,
    story: Story,
    *,
    figure: str,
    places: Sequence[int],
    mark: str = "",
) -> None:
    """Print a story's first line in a list: what it is on the left, how big on the right."""
    line = sparkline(out, story, places, _SPARKLINE, header.first_partial)
    line = Text() if header.is_undated else line
    tail = Text.assemble((f" #{story.id}", "dim"), _MARKS.get(mark, ""))
    justified(out, f"{rank:>2}. ", story.label, tail, Text.assemble(f" {figure} ", line))


def justified(out: Terminal, lead: str, label: str, tail: Text, right: Text) -> None:
    """Print a line of the full width, cutting the label if it has no room."""
    room = max(width(out) - len(lead) - right.cell_len - tail.cell_len, 12)
    name = Text(plain(label), "bold")
    name.truncate(room, overflow="ellipsis")
    gap = " " * (room - name.cell_len)
    out.print(Text.assemble(lead, name, tail, gap, right), soft_wrap=True)


def run_heading(out: Terminal, header: Header) -> None:
    slots, settings = header.slots, header.settings
    size = f"{counted(header.posts, 'post')}, {counted(header.stories, 'story', 'stories')}"
    out.say(f"{header.name}: {size}", "bold")
    if header.is_undated:
        out.say("The posts have no times, so there is no timeline.")
    elif slots:
        span = header.span(0, len(slots) - 1)
        line = f"{counted(len(slots), 'slot')} of {settings.slot}, {span} ({settings.timezone})"
        if header.first_partial < len(slots):
            line += f"; [ ] is partial, from {slots[header.first_partial]}"
        out.say(line)
    if header.where:
        out.say(f"Only the posts with {', '.join(header.where)}")
    say = partial(out.say, style="yellow")
    if settings.hindsight:
        say("Made with hindsight: later posts shaped the stories of earlier slots.")
    if header.is_unfinished:
        say("Unfinished: it is being written, or the command was stopped. Give it again to finish.")
    if header.unfiled:
        say(f"{counted(header.unfiled, 'late post')} in no count yet: the next append files them.")
    if header.is_older:
        refresh = command_line("refresh", header.name)
        say(f"Made by an earlier release, so it is slow to read. To mend that: {refresh}")
