"""Lists of a story's strands."""

from math import ceil

import polars as pl
from rich.text import Text

from topictide.cli.pages.layout import heading, justified, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import command_line, counted
from topictide.results.during import cut_to
from topictide.results.periods import Period
from topictide.results.stories import Stories, Story
from topictide.results.strands import Strand, Strands

# A story with this share of the posts would hide most of the news behind one line.
_MUCH = 0.2


def within_entry(out: Terminal, stories: Stories, story: Story, top: int, period: Period) -> None:
    """List a story's largest strands if it holds much of the run or of the period."""
    first, last = period or (0, len(stories.slots) - 1)
    posts = sum(row["posts"] for place, row in story.course.items() if first <= place <= last)
    share = posts / int(stories.slots["posts"][first : last + 1].sum())
    if share < _MUCH:
        return
    sizes = _sizes(stories, story, period)
    if len(sizes) < 2:
        return
    listed = list(sizes)[: max(min(ceil(2 * share * top), top), 2)]
    for strand in Strands(stories).several(listed):
        _line(out, "    - ", strand, counted(sizes[strand.id], "post"))
        paragraph(out, _headline(stories, strand, period), 6)
    if len(sizes) > len(listed):
        more = command_line("show", stories.name, "--story", story.id)
        out.say(f"    {_smaller(sizes, listed)}: {more}", "dim")


def _sizes(stories: Stories, story: Story, period: Period) -> dict[int, int]:
    totals = (
        stories.read("story_strands", [story.id], period).group_by("strand").agg(pl.sum("posts"))
    )
    return dict(totals.sort("posts", "strand", descending=[True, False]).rows())


def _headline(stories: Stories, strand: Strand, period: Period) -> str:
    return cut_to(stories, strand, period).peak["headline"] if period else strand.headline


def in_time_order(out: Terminal, stories: Stories, story: Story, top: int, period: Period) -> None:
    """List a story's `top` strands, with the posts and dates that each has in it."""
    strands, sizes = Strands(stories), _sizes(stories, story, period)
    if not sizes:
        return
    listed = list(sizes)[:top]
    heading(out, "Strands", f"{len(listed)} of {len(sizes):,}, in time order")
    found = strands.several(listed)
    places = strands.places(story.id)
    for strand in sorted(found, key=lambda strand: places[strand.id][0]):
        own = [place for place in places[strand.id] if place in story.course]
        _line(out, "  ", strand, counted(sizes[strand.id], "post"))
        paragraph(out, _headline(stories, strand, period), 4)
        facts = [stories.span(own[0], own[-1])]
        if len(own) < len(strand.course):
            others = "at other times" if period else "in other stories"
            facts.append(f"{counted(strand.posts, 'post')} with those {others}")
        elif len(own) > 1:
            facts.append(f"peak {stories.when(strand.peak['place'])}")
        paragraph(out, ", ".join(facts), 4, "dim")
    if len(sizes) > len(listed):
        more = command_line("show", stories.name, "--story", story.id, "--top", len(sizes))
        out.say(f"  {_smaller(sizes, listed)}: {more}", "dim")
    if loose := story.posts - sum(sizes.values()):
        out.say(f"  {counted(loose, 'post')} in no strand", "dim")
    follow = command_line("show", stories.name, "--strand", listed[0])
    out.say(f"  Follow a strand by its number: {follow}", "dim")


def _line(out: Terminal, lead: str, strand: Strand, figure: str) -> None:
    justified(out, lead, strand.label, Text(f" (strand {strand.id})", "dim"), Text(f" {figure}"))


def _smaller(sizes: dict[int, int], listed: list[int]) -> str:
    posts = sum(sizes.values()) - sum(sizes[strand] for strand in listed)
    return f"{counted(len(sizes) - len(listed), 'smaller strand')} with {counted(posts, 'post')}"
