"""Summaries: a story's course in paragraphs, and a slot's briefing."""

from itertools import groupby

from topictide.cli.pages.layout import heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import counted
from topictide.results import silence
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
        _text(out, stories, row, 2)


def briefing(out: Terminal, stories: Stories, place: int, rows: list[Row]) -> None:
    slot = stories.slots.row(place, named=True)
    partial = ", partial (open to more posts)" if slot["partial"] else ""
    _title(out, f"Briefing {stories.when(place)}: {counted(slot['posts'], 'post')}{partial}", rows)
    if not stories.desk.slot(place):
        out.say(f"{silence.reason(stories, place).capitalize()}.")
    labels = stories.labels([row["chain"] for row in rows], (place, place))
    fading = [row["chain"] for row in rows if row["event"] == "fading"]
    labels |= stories.labels(fading, (max(place - 1, 0), place))
    for event, section in groupby(rows, lambda row: row["event"]):
        heading(out, _SECTIONS[event])
        for row in section:
            name = f"#{row['chain']} {labels[row['chain']]}"
            paragraph(out, f"{name}: {_size(stories, row, place)}", 2, "bold")
            _text(out, stories, row, 4)


def _size(stories: Stories, row: Row, place: int) -> str:
    size = counted(row["posts"], "post")
    before = stories.counts.filter(story=row["chain"], place=place - 1)["posts"]
    if row["event"] == "fading" and len(before):
        return f"{size}, down from {before[0]:,}"
    marks = stories.desk.marks.filter(story=row["chain"], place=place)["mark"]
    return f"{size}, a surge" if "surge" in marks else size


def _title(out: Terminal, title: str, rows: list[Row]) -> None:
    out.say(title, "bold")
    if not rows:
        out.say("There is no story to tell.")
    for option in ("focus", "without"):
        if rows and rows[0][option]:
            out.say(f"{option.capitalize()}: {', '.join(rows[0][option])}", "dim")


def _text(out: Terminal, stories: Stories, row: Row, indent: int) -> None:
    for line in row["text"].split("\n"):
        paragraph(out, line, indent, hanging=2 * (row["subject"] == "chain"))
    names = stories.session.texts.without_folders(row["post_ids"])
    ids = [names.get(id, id) for id in row["post_ids"]]
    posts = f"{'posts' if len(ids) > 1 else 'post'} {', '.join(ids)}"
    paragraph(out, f"{_SOURCES[row['method']].format(model=row['model'])} {posts}", indent, "dim")
