"""Ranked lists of stories: over the whole run, and in one slot."""

import polars as pl

from topictide.results.stories import Archive, Row
from topictide.cli.pages.layout import entry, heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import command_line, counted
from topictide.records import SENTIMENTS

_RECENT_SLOTS = 12
_NEWCOMERS = 3


def front_page(out: Terminal, archive: Archive, top: int) -> None:
    if not len(archive.slots):
        return
    top_stories(out, archive, top)
    if len(archive.slots) > 1:
        slot_stories(out, archive, len(archive.slots) - 1, (top + 1) // 2, "Latest slot")
    if ranking := archive.ranking():
        out.say()
        follow = command_line("show", archive.name, "--chain", ranking[0])
        out.say(f"Follow a story by its #: {follow}", "dim")


def top_stories(out: Terminal, archive: Archive, top: int) -> None:
    ranking = archive.ranking()
    if not ranking:
        heading(out, "No stories yet", "too few posts share their words")
        return
    span = archive.span(0, len(archive.slots) - 1)
    title = "Top stories by burst" if archive.by_burst else "Top stories"
    heading(out, title, f"{min(top, len(ranking))} of {len(ranking):,}, {span}")
    story_list(out, archive, ranking[:top])


def story_list(out: Terminal, archive: Archive, chains: list[int], first_rank: int = 1) -> None:
    places = range(len(archive.slots))
    for rank, chain in enumerate(chains, first_rank):
        story = archive.story(chain)
        label = archive.label(chain, story.chain["keywords"] or [])
        entry(out, rank, story, label=label, figure=counted(story.posts, "post"), places=places)
        paragraph(out, story.chain["headline"], 4)
        facts = [archive.span(min(story.course), max(story.course))]
        if len(story.course) > 1:
            facts.append(f"peak {archive.when(story.peak['place'])}")
        paragraph(out, ", ".join([*facts, story.chain["state"]]), 4, "dim")


def slot_stories(
    out: Terminal, archive: Archive, place: int, top: int, title: str = "Slot"
) -> None:
    slot = archive.slots.row(place, named=True)
    rows = archive.timeline.filter(pl.col("place") == place).to_dicts()
    note = f"{counted(slot['posts'], 'post')}, {counted(len(rows), 'story', 'stories')}"
    if archive.by_burst:
        note += ", by burst"
    if slot["partial"]:
        note += ", partial (open to more posts)"
    heading(out, f"{title} {archive.when(place)}", note)
    # What has just begun is news even while it is small.
    listed = rows[:top] + [row for row in rows[top:] if row["event"] == "born"][:_NEWCOMERS]
    for row in listed:
        share = f"{row['share']:.0%}" if row["share"] >= 0.01 else "<1%"
        entry(
            out,
            row["rank"],
            archive.story(row["chain"]),
            label=archive.label(row["chain"], row["keywords"]),
            figure=f"{counted(row['posts'], 'post')} {share:>4}",
            places=range(max(place + 1 - _RECENT_SLOTS, 0), place + 1),
            event=row["event"],
        )
        paragraph(out, row["headline"], 4)
        _details(out, archive, row)
    if len(rows) > len(listed):
        more = command_line("show", archive.name, "--slot", archive.when(place), "--top", len(rows))
        more += " --rank burst" if archive.by_burst else ""
        out.say(f"    {len(rows) - len(listed):,} more: {more}", "dim")


def _details(out: Terminal, archive: Archive, row: Row) -> None:
    if archive.settings.sentiment:
        paragraph(out, ", ".join(f"{row[name]:.0%} {name}" for name in SENTIMENTS), 4, "dim")
    if title := archive.page_titles.get(row["link"]):
        paragraph(out, f"Linked page: {title}", 4, "dim")
    if row["link"]:
        out.say(f"    {row['link']}", "dim")
