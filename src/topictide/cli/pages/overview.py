"""The first screen: stories where there are events, and else subjects."""

from topictide.answers import Header, Overview, Row
from topictide.cli.pages import front, subjects
from topictide.cli.terminal import Terminal
from topictide.wording import command_line

_BESIDE_STORIES = 5  # subjects


def page(
    out: Terminal, header: Header, overview: Overview, rank: str | None, changes: list[Row]
) -> None:
    """`rank` is that of `--rank`, if it was given."""
    if not header.slots:
        return
    found, period = overview.subjects, overview.top.period
    if overview.subjects_lead:
        subjects.listing(out, header, found, len(found), period, changes)
    front.top_stories(out, header, overview, rank)
    is_going_on = header.first_partial < len(header.slots)
    if overview.latest and not header.is_undated and (is_going_on or not overview.subjects_lead):
        front.slot_stories(out, header, overview.latest, rank, "Latest slot")
    if found and not overview.subjects_lead and rank is None:
        subjects.listing(out, header, found[:_BESIDE_STORIES], len(found), period, [])
    if overview.top.entries and period is None:
        out.say()
        follow = command_line("show", header.name, "--story", overview.top.entries[0].story.id)
        out.say(f"Follow a story by its #: {follow}", "dim")
