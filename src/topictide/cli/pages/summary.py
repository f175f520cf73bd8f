"""Summaries: a story's course in paragraphs, and a slot's briefing."""

from itertools import groupby

from topictide.answers import Header, Row, Story
from topictide.cli.pages.layout import heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.wording import counted, tag

_SECTIONS = {"born": "New", "back": "Back", "continuing": "Continuing", "fading": "Fading"}
_SOURCES = {
    "extractive": "Quoted from",
    "abstractive": "Written by {model} from",
    "fallback": "Extractive, as the model failed. Quoted from",
}


def course(out: Terminal, header: Header, story: Story, rows: list[Row]) -> None:
    size = f"{counted(story.posts, 'post')} in {counted(len(story.episodes), 'episode')}"
    _title(out, f"{tag(story.id)} {story.label}: {size}", rows)
    for row in rows:
        partial = ", partial" if row["last"] >= header.first_partial else ""
        note = f"{row['event']}, {counted(row['posts'], 'post')}{partial}"
        if not header.is_undated:
            heading(out, header.span(row["first"], row["last"]), note)
        _text(out, row, 2)


def briefing(out: Terminal, header: Header, slot: Row, rows: list[Row]) -> None:
    partial = ", partial (open to more posts)" if slot["place"] >= header.first_partial else ""
    size = counted(slot["posts"], "post")
    _title(out, f"Briefing {header.slots[slot['place']]}: {size}{partial}", rows)
    if slot["why_none"]:
        out.say(f"{slot['why_none'].capitalize()}.")
    for event, section in groupby(rows, lambda row: row["event"]):
        heading(out, _SECTIONS[event])
        for row in section:
            paragraph(out, f"#{row['chain']} {row['label']}: {_size(row)}", 2, "bold")
            _text(out, row, 4)


def _size(row: Row) -> str:
    size = counted(row["posts"], "post")
    if row["before"]:
        return f"{size}, down from {row['before']:,}"
    return f"{size}, a surge" if row["mark"] == "surge" else size


def _title(out: Terminal, title: str, rows: list[Row]) -> None:
    out.say(title, "bold")
    if not rows:
        out.say("There is no story to tell.")
    for option in ("focus", "without"):
        if rows and rows[0][option]:
            out.say(f"{option.capitalize()}: {', '.join(rows[0][option])}", "dim")


def _text(out: Terminal, row: Row, indent: int) -> None:
    for line in row["text"].split("\n"):
        paragraph(out, line, indent, hanging=2 * (row["subject"] == "chain"))
    ids = row["post_ids"]
    posts = f"{'posts' if len(ids) > 1 else 'post'} {', '.join(ids)}"
    paragraph(out, f"{_SOURCES[row['method']].format(model=row['model'])} {posts}", indent, "dim")
