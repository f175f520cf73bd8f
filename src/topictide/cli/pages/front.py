"""Ranked lists of stories: over the whole run, and in one slot."""

import polars as pl

from topictide.cli.pages import strands
from topictide.cli.pages.layout import entry, heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import command_line, counted
from topictide.records import SENTIMENTS
from topictide.results.courses import Row
from topictide.results.stories import Stories

_RECENT_SLOTS = 12
_NEWCOMERS = 3
_KEYWORDS = 6
_SEGMENTS = 3
_LONGEST_SEGMENT = 70


def front_page(out: Terminal, stories: Stories, top: int) -> None:
    if not len(stories.slots):
        return
    top_stories(out, stories, top)
    if len(stories.slots) > 1:
        slot_stories(out, stories, len(stories.slots) - 1, (top + 1) // 2, "Latest slot")
    if ranking := stories.ranking():
        out.say()
        follow = command_line("show", stories.name, "--story", ranking[0])
        out.say(f"Follow a story by its #: {follow}", "dim")


def top_stories(out: Terminal, stories: Stories, top: int) -> None:
    ranking = stories.ranking()
    if ranking:
        span = stories.span(0, len(stories.slots) - 1)
        title = "Top stories by burst" if stories.by_burst else "Top stories"
        heading(out, title, f"{min(top, len(ranking))} of {len(ranking):,}, {span}")
        story_list(out, stories, ranking[:top], top)
    else:
        heading(out, "No stories yet", "too few posts share their words")
    _boilerplate(out, stories.session.tables.read("boilerplate"))


def _boilerplate(out: Terminal, segments: pl.DataFrame) -> None:
    if segments.is_empty():
        return
    note = f"{min(_SEGMENTS, len(segments))} of {counted(len(segments), 'repeated phrase')}"
    heading(out, "Left out of the model as boilerplate", note)
    for segment, posts in segments.head(_SEGMENTS).rows():
        line = " ".join(segment.split())
        line = line if len(line) <= _LONGEST_SEGMENT else line[: _LONGEST_SEGMENT - 1] + "…"
        paragraph(out, f'"{line}" in {counted(posts, "post")}', 4, "dim")


def story_list(
    out: Terminal, stories: Stories, ids: list[int], top: int, first_rank: int = 1
) -> None:
    places = range(len(stories.slots))
    for rank, story in enumerate(stories.several(ids), first_rank):
        entry(out, rank, story, figure=counted(story.posts, "post"), places=places)
        paragraph(out, story.headline, 4)
        facts = [stories.span(min(story.course), max(story.course))]
        if len(story.course) > 1:
            facts.append(f"peak {stories.when(story.peak['place'])}")
        paragraph(out, ", ".join([*facts, story.state]), 4, "dim")
        strands.within_entry(out, stories, story, top)


def slot_stories(
    out: Terminal, stories: Stories, place: int, top: int, title: str = "Slot"
) -> None:
    slot = stories.slots.row(place, named=True)
    rows = stories.timeline.filter(pl.col("place") == place).to_dicts()
    note = f"{counted(slot['posts'], 'post')}, {counted(len(rows), 'story', 'stories')}"
    if stories.by_burst:
        note += ", by burst"
    if slot["partial"]:
        note += ", partial (open to more posts)"
    heading(out, f"{title} {stories.when(place)}", note)
    # What has just begun is news even while it is small.
    listed = rows[:top] + [row for row in rows[top:] if row["event"] == "born"][:_NEWCOMERS]
    for row, story in zip(listed, stories.several([row["story"] for row in listed]), strict=True):
        share = f"{row['share']:.0%}" if row["share"] >= 0.01 else "<1%"
        entry(
            out,
            row["rank"],
            story,
            figure=f"{counted(row['posts'], 'post')} {share:>4}",
            places=range(max(place + 1 - _RECENT_SLOTS, 0), place + 1),
            event=row["event"],
        )
        paragraph(out, row["headline"], 4)
        paragraph(out, ", ".join(row["keywords"][:_KEYWORDS]), 4, "dim")
        _details(out, stories, row)
        strands.within_entry(out, stories, story, top, place)
    if len(rows) > len(listed):
        more = command_line("show", stories.name, "--slot", stories.when(place), "--top", len(rows))
        more += " --rank burst" if stories.by_burst else ""
        out.say(f"    {len(rows) - len(listed):,} more: {more}", "dim")


def _details(out: Terminal, stories: Stories, row: Row) -> None:
    if stories.settings.sentiment:
        paragraph(out, ", ".join(f"{row[name]:.0%} {name}" for name in SENTIMENTS), 4, "dim")
    if title := stories.session.previews.title(row["link"]):
        paragraph(out, f"Linked page: {title}", 4, "dim")
    if row["link"]:
        out.say(f"    {row['link']}", "dim")
