"""Summaries: a story's course in paragraphs, and a slot's briefing."""

from datetime import datetime
from itertools import groupby

from topictide.cli.pages.layout import heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import counted
from topictide.results.courses import Row
from topictide.results.stories import Stories, Story

_SECTIONS = {"born": "New", "back": "Back", "continuing": "Continuing", "fading": "Fading"}
_SOURCES = {
    "extractive": "Quoted from",
    "abstractive": "Written by {model} from",
    "fallback": "Extractive, as the model failed. Quoted from",
}


def course(out: Terminal, stories: Stories, story: Story, rows: list[Row]) -> None:
    size = f"{counted(story.posts, 'post')} in {counted(len(story.episodes), 'episode')}"
    _title(out, f"#{story.id} {story.label}: {size}", rows)
    for row in rows:
        first = stories.place_of(row["slot"])
        last = stories.slots["slot_end"].search_sorted(row["slot_end"])
        partial = ", partial" if stories.slots["partial"][last] else ""
        note = f"{row['event']}, {counted(row['posts'], 'post')}{partial}"
        heading(out, stories.span(first, last), note)
        _text(out, row, 2)


def briefing(out: Terminal, stories: Stories, place: int, rows: list[Row]) -> None:
    slot = stories.slots.row(place, named=True)
    partial = ", partial (open to more posts)" if slot["partial"] else ""
    _title(out, f"Briefing {stories.when(place)}: {counted(slot['posts'], 'post')}{partial}", rows)
    for event, section in groupby(rows, lambda row: row["event"]):
        heading(out, _SECTIONS[event])
        for row in section:
            paragraph(out, _story_line(stories, row, slot["slot"]), 2, "bold")
            _text(out, row, 4)


def _story_line(stories: Stories, row: Row, slot: datetime) -> str:
    so_far = stories.timeline.filter(stories.timeline["slot"] <= slot, story=row["chain"])
    size = counted(row["posts"], "post")
    before = so_far.filter(so_far["slot"] < slot)["posts"]
    if row["event"] == "fading" and len(before):
        size += f", down from {before[-1]:,}"
    return f"#{row['chain']} {stories.label(row['chain'])}: {size}"


def _title(out: Terminal, title: str, rows: list[Row]) -> None:
    out.say(title, "bold")
    if not rows:
        out.say("There is no story to tell.")
    for option in ("focus", "without"):
        if rows and rows[0][option]:
            out.say(f"{option.capitalize()}: {', '.join(rows[0][option])}", "dim")


def _text(out: Terminal, row: Row, indent: int) -> None:
    paragraph(out, row["text"], indent)
    posts = f"{'posts' if len(row['post_ids']) > 1 else 'post'} {', '.join(row['post_ids'])}"
    paragraph(out, f"{_SOURCES[row['method']].format(model=row['model'])} {posts}", indent, "dim")
