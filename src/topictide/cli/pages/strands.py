"""Lists of a story's strands."""

from math import ceil

from rich.text import Text

from topictide.cli.pages.layout import heading, justified, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import command_line, counted
from topictide.results.stories import Stories, Story
from topictide.results.strands import Strand, Strands

# A story with this share of the posts would hide most of the news behind one line.
_MUCH = 0.2


def within_entry(
    out: Terminal, stories: Stories, story: Story, top: int, place: int | None = None
) -> None:
    """List a story's largest strands if it holds much of the run, or of the slot at `place`."""
    share = story.course[place]["share"] if place is not None else story.posts / stories.posts
    if share < _MUCH:
        return
    strands = Strands(stories)
    sizes = strands.sizes(story.id, place)
    if len(sizes) < 2:
        return
    listed = list(sizes)[: max(min(ceil(2 * share * top), top), 2)]
    for strand in strands.several(listed):
        _line(out, "    - ", strand, counted(sizes[strand.id], "post"))
        paragraph(out, strand.headline if place is None else strand.course[place]["headline"], 6)
    if len(sizes) > len(listed):
        more = command_line("show", stories.name, "--story", story.id)
        out.say(f"    {_smaller(sizes, listed)}: {more}", "dim")


def in_time_order(out: Terminal, stories: Stories, story: Story, top: int) -> None:
    """List a story's `top` strands, with the posts and dates that each has in it."""
    strands = Strands(stories)
    sizes = strands.sizes(story.id)
    if not sizes:
        return
    listed = list(sizes)[:top]
    heading(out, "Strands", f"{len(listed)} of {len(sizes):,}, in time order")
    found = strands.several(listed)
    places = strands.places(story.id)
    for strand in sorted(found, key=lambda strand: places[strand.id][0]):
        own = places[strand.id]
        _line(out, "  ", strand, counted(sizes[strand.id], "post"))
        paragraph(out, strand.headline, 4)
        facts = [stories.span(own[0], own[-1])]
        if len(own) < len(strand.course):
            facts.append(f"{counted(strand.posts, 'post')} with those in other stories")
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
