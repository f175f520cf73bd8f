"""Ranked lists of stories: over the whole run, and in one slot."""

import polars as pl

from topictide.cli.pages import strands
from topictide.cli.pages.layout import entry, heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import command_line, counted
from topictide.records import SENTIMENTS
from topictide.results import silence
from topictide.results.courses import Row
from topictide.results.during import by_size, stories_during
from topictide.results.kinds import ROUTINE, STANDING
from topictide.results.periods import Period
from topictide.results.stories import Stories, Story

_RECENT_SLOTS = 12
_NEWCOMERS = 3
_KEYWORDS = 6
_SEGMENTS = 3
_LONGEST_SEGMENT = 70
_ROUTINE_NAMED = 3
_STANDING_PART = 3  # a list has a standing subject for every so many of the `top`


def front_page(out: Terminal, stories: Stories, top: int, as_news: bool = True) -> None:
    """Without `as_news` the order is that of `--rank`, and no story is folded away."""
    if not len(stories.slots):
        return
    listed = top_stories(out, stories, top, as_news)
    if len(stories.slots) > 1:
        slot_stories(out, stories, stories.latest, (top + 1) // 2, "Latest slot", as_news)
    if listed:
        out.say()
        follow = command_line("show", stories.name, "--story", listed[0])
        out.say(f"Follow a story by its #: {follow}", "dim")


def top_stories(
    out: Terminal, stories: Stories, top: int, as_news: bool = True, period: Period = None
) -> list[int]:
    """Print the first stories of the whole run or of a period, and return them."""
    desk = stories.desk
    ids, routine = desk.top(top, period) if as_news else (by_size(stories, period)[:top], [])
    if not ids:
        ids, routine = routine[:top], []
    elif as_news:
        ids = list(dict.fromkeys(ids + desk.top_standing(top // _STANDING_PART, period).stories))
    if ids:
        named = routine[:_ROUTINE_NAMED]
        labels = stories.labels(ids + named, period)  # all in one pass over the run
        found = stories_during(stories, ids, period, labels)
        events = [story for story in found if story.kind != STANDING or not as_news] or found
        title = "Top stories by burst" if stories.by_burst else "Top stories"
        first, last = period or (0, len(stories.slots) - 1)
        total = stories.counts.filter(pl.col("place").is_between(first, last))["story"].n_unique()
        heading(out, title, f"{len(events)} of {total:,}, {stories.span(first, last)}")
        story_list(out, stories, events, top, period=period)
        if others := [story for story in found if story not in events]:
            heading(out, "Standing subjects")
            story_list(out, stories, others, top, len(events) + 1, period=period)
        _fold(out, {id: labels[id] for id in named}, len(routine), *_arguments(stories, period))
        ids = [story.id for story in events + others]
    else:
        heading(out, "No stories" if period else "No stories yet", silence.reason(stories, period))
    if period is None:
        _boilerplate(out, stories.session.tables.read("boilerplate"))
    return ids


def _arguments(stories: Stories, period: Period) -> list[str]:
    if period is None:
        return [stories.name]
    until = ["--until", stories.when(period[1] + 1)] if period[1] + 1 < len(stories.slots) else []
    return [stories.name, "--since", stories.when(period[0]), *until]


def _fold(out: Terminal, labels: dict[int, str], count: int, *arguments: object) -> None:
    if count:
        heading(out, f"{counted(count, 'routine story', 'routine stories')} passed over")
        named = "; ".join(f"#{id} {label}" for id, label in labels.items())
        paragraph(out, named + "; ..." * (count > len(labels)), 4, "dim")
        out.say(f"    All by size: {command_line('show', *arguments, '--rank', 'share')}", "dim")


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
    out: Terminal,
    stories: Stories,
    listed: list[Story],
    top: int,
    first_rank: int = 1,
    notes: dict[int, str] | None = None,
    period: Period = None,
) -> None:
    places = range(len(stories.slots)) if period is None else range(period[0], period[1] + 1)
    for rank, story in enumerate(listed, first_rank):
        entry(out, stories, rank, story, figure=counted(story.posts, "post"), places=places)
        paragraph(out, story.headline, 4)
        facts = [stories.span(min(story.course), max(story.course))]
        if len(story.course) > 1:
            facts.append(f"peak {stories.when(story.peak['place'])}")
        facts += [story.state, *[ROUTINE] * (story.kind == ROUTINE)]
        paragraph(out, ", ".join(facts), 4, "dim")
        if notes:
            paragraph(out, notes[story.id], 4, "dim")
        else:
            strands.within_entry(out, stories, story, top, period)


def slot_stories(
    out: Terminal, stories: Stories, place: int, top: int, title: str = "Slot", as_news: bool = True
) -> None:
    slot, when = stories.slots.row(place, named=True), stories.when(place)
    marks = {row["story"]: row["mark"] for row in stories.desk.slot(place)}
    note = f"{counted(slot['posts'], 'post')}, {counted(len(marks), 'story', 'stories')}"
    if stories.by_burst:
        note += ", by burst"
    if slot["partial"]:
        note += ", partial (open to more posts)"
    heading(out, f"{title} {when}", note)
    if not marks:
        paragraph(out, f"No story: {silence.reason(stories, place)}.", 4)
        return
    ranks, routine = _news(stories, place, top) if as_news else _by_rank(stories, place, top)
    labels = stories.labels([*ranks, *routine[:_ROUTINE_NAMED]], (place, place))
    for story in stories.several(list(ranks), labels):
        row = story.course[place]
        share = f"{row['share']:.0%}" if row["share"] >= 0.01 else "<1%"
        entry(
            out,
            stories,
            ranks[story.id],
            story,
            figure=f"{counted(row['posts'], 'post')} {share:>4}",
            places=range(max(place + 1 - _RECENT_SLOTS, 0), place + 1),
            mark=marks[story.id],
        )
        paragraph(out, row["headline"], 4)
        paragraph(out, ", ".join(row["keywords"][:_KEYWORDS]), 4, "dim")
        _details(out, stories, row)
        strands.within_entry(out, stories, story, top, (place, place))
    if left := len(marks.keys() - stories.hidden) - len(ranks) - len(routine):
        more = command_line("show", stories.name, "--slot", when, "--top", len(marks))
        out.say(f"    {left:,} more: {more}{'' if as_news else f' --rank {stories.rank}'}", "dim")
    named = {id: labels[id] for id in routine[:_ROUTINE_NAMED]}
    _fold(out, named, len(routine), stories.name, "--slot", when)


def _news(stories: Stories, place: int, top: int) -> tuple[dict[int, int], list[int]]:
    """Return the number of each story to list, and the routine ones that were passed over."""
    ids, routine = stories.desk.top_of_slot(top, place)
    if not ids:
        ids, routine = routine[:top], []
    return {id: rank for rank, id in enumerate(ids, 1)}, routine


def _by_rank(stories: Stories, place: int, top: int) -> tuple[dict[int, int], list[int]]:
    rows = stories.shown(stories.counts.filter(place=place)).to_dicts()
    # What has just begun is news even while it is small.
    listed = rows[:top] + [row for row in rows[top:] if row["event"] == "born"][:_NEWCOMERS]
    return {row["story"]: row["rank"] for row in listed}, []


def _details(out: Terminal, stories: Stories, row: Row) -> None:
    if stories.settings.sentiment:
        paragraph(out, ", ".join(f"{row[name]:.0%} {name}" for name in SENTIMENTS), 4, "dim")
    if title := stories.session.previews.title(row["link"]):
        paragraph(out, f"Linked page: {title}", 4, "dim")
    if row["link"]:
        out.say(f"    {row['link']}", "dim")
