"""Lists of a story's strands."""

from rich.text import Text

from topictide.answers import Entry, Header, StoryPage, StrandEntry, Strands
from topictide.cli.pages.layout import heading, justified, paragraph
from topictide.cli.terminal import Terminal
from topictide.wording import command_line, counted


def within_entry(out: Terminal, header: Header, listed: Entry) -> None:
    if not (strands := listed.strands):
        return
    for one in strands.listed:
        _lines(out, "    - ", one, 6)
    if strands.total > len(strands.listed):
        more = command_line("show", header.name, "--story", listed.story.id)
        out.say(f"    {_smaller(strands)}: {more}", "dim")


def in_time_order(out: Terminal, header: Header, page: StoryPage) -> None:
    """List a story's largest strands, with the posts and dates that each has in it."""
    story, strands = page.story, page.strands
    if not strands.listed:
        return
    order = ", in time order" * (not header.is_undated)
    heading(out, "Strands", f"{len(strands.listed)} of {strands.total:,}{order}")
    for one in sorted(strands.listed, key=lambda one: one.places[0]):
        _lines(out, "  ", one, 4)
        facts = [header.span(one.places[0], one.places[-1])]
        if len(one.places) < len(one.strand.course):
            others = "at other times" if page.period else "in other stories"
            facts.append(f"{counted(one.strand.posts, 'post')} with those {others}")
        elif len(one.places) > 1:
            facts.append(f"peak {header.slots[one.strand.peak['place']]}")
        if not header.is_undated:
            paragraph(out, ", ".join(facts), 4, "dim")
    if strands.total > len(strands.listed):
        more = command_line("show", header.name, "--story", story.id, "--top", strands.total)
        out.say(f"  {_smaller(strands)}: {more}", "dim")
    if loose := story.posts - strands.posts:
        out.say(f"  {counted(loose, 'post')} in no strand", "dim")
    follow = command_line("show", header.name, "--strand", strands.listed[0].strand.id)
    out.say(f"  Follow a strand by its number: {follow}", "dim")


def _lines(out: Terminal, lead: str, one: StrandEntry, indent: int) -> None:
    number, size = Text(f" (strand {one.strand.id})", "dim"), counted(one.posts, "post")
    justified(out, lead, one.strand.label, number, Text(f" {size}"))
    paragraph(out, one.headline, indent)


def _smaller(strands: Strands) -> str:
    count = counted(strands.total - len(strands.listed), "smaller strand")
    return f"{count} with {counted(strands.posts - sum(x.posts for x in strands.listed), 'post')}"
